"""Rules of grammar for readings too rare for the network to learn from the gold that there is."""

import numpy as np

from ensemble.adapters.pymorphy import PLAIN
from ensemble.members import codes
from ensemble.members.batch import Batch, Flags, Indices
from ensemble.members.network import Floats
from ensemble.members.shapes import Shape
from ensemble.selector.candidates import Candidates, Groups
from ensemble.selector.context import INSIDE_PHRASE, PREDICATE, PREPOSITION
from ensemble.selector.rows import CASE, FACT, GENDER, NUMBER, POS, lemma_hash
from ensemble.tagsets import Tag, ud

_RULED_OUT = -6.0  # in log probability
_TITLE = int(Shape.TITLE)
_FRIEND, _I = lemma_hash("друг"), lemma_hash("я")
_SURNAME = Tag.parse("PROPN Animacy=Anim|Gender=Fem|NameType=Sur|Number=Sing")


def _have(candidates: Candidates, **values: str) -> Flags:
    """Which candidates have all these values of the features that `codes` lists."""
    wanted = [codes.code(name, value) for name, value in values.items()]
    columns = [codes.COLUMN[name] for name in values]
    return np.asarray((candidates.column("codes").take(columns, 1) == wanted).all(1))


def surnames(batch: Batch, leaders: Candidates) -> list[tuple[int, Tag]]:
    """A capitalised adjective that agrees with a woman's name before it: Ольгу Заречную.

    The treebanks keep a man's, as in Иван Грозный, an adjective.
    """
    is_title = batch.shapes == _TITLE
    tokens = (is_title[1:] & is_title[:-1]).nonzero()[0] + 1
    if not len(tokens):
        return []
    tokens = tokens[_have(leaders.subset(tokens), Class="ADJ", Degree="Pos", Gender="Fem")]
    if not len(tokens):
        return []
    names, words = leaders.subset(tokens - 1), leaders.subset(tokens)
    inflection = [CASE, GENDER, NUMBER]
    agree = (names.column("core")[:, inflection] == words.column("core")[:, inflection]).all(1)
    agree &= batch.sentence_of[tokens] == batch.sentence_of[tokens - 1]
    is_name = _have(names, NameType="Giv") | _have(names, NameType="Pat")
    tokens = tokens[agree & is_name]
    tags = leaders.subset(tokens).analyses()[1]
    return [
        (at, _SURNAME.but(Case=tag.feats.get("Case"))) for at, tag in zip(tokens.tolist(), tags)
    ]


def penalties(
    batch: Batch,
    candidates: Candidates,
    priors: Floats,
    leaders: Candidates,
    named: list[tuple[int, Tag]],
) -> Floats:
    """`leaders` are the tokens' best readings so far, and `named` what `surnames` found."""
    found = np.zeros(len(candidates), np.float32)
    if named:
        at = np.isin(candidates.tokens, [token for token, _ in named]).nonzero()[0]
        _promote(
            found,
            at,
            _have(candidates.subset(at), NameType="Sur", Gender="Fem"),
            candidates,
            priors,
        )
    if len(subjects := (leaders.column("lemma") == _I).nonzero()[0]):
        at = _in_need_of_a_verb(batch, leaders, subjects)[candidates.tokens].nonzero()[0]
        is_verb = _have(candidates.subset(at), Class="VERB Fin", Person="1", Number="Sing")
        is_verb &= candidates.subset(at).column("facts")[:, FACT["origin"]] == PLAIN
        _promote(found, at, is_verb, candidates, priors)
    if len(at := (candidates.column("lemma") == _FRIEND).nonzero()[0]):
        found[at] = _RULED_OUT * _misread_friends(batch, candidates.subset(at))
    return found


def _promote(
    found: Floats, at: Indices, wanted: Flags, candidates: Candidates, priors: Floats
) -> None:
    """Where a token has wanted candidates, its others fall far behind the best of them."""
    if not np.count_nonzero(wanted):
        return
    groups = Groups(candidates.tokens[at])
    best = groups.max(np.where(wanted, priors[at], -np.inf))[groups.owner]
    behind = ~wanted & np.isfinite(best)
    found[at[behind]] = (best + _RULED_OUT - priors[at])[behind].clip(max=0)


def _in_need_of_a_verb(batch: Batch, leaders: Candidates, subjects: Indices) -> Flags:
    """The tokens of sentences that have я and no other verb, but for those after a preposition.

    So мою is the verb in Я мою посуду, and берегу is not in Я на берегу.
    """
    classes, sentence = leaders.classes(), batch.sentence_of
    has_i = np.zeros(len(batch.lengths), np.bool_)
    has_i[sentence[subjects[_have(leaders.subset(subjects), Case="Nom")]]] = True
    is_alone = np.bincount(sentence, PREDICATE[classes])[sentence] == PREDICATE[classes]
    opener = np.maximum.accumulate(leaders.tokens * ~INSIDE_PHRASE[classes])[leaders.tokens - 1]
    is_inside = (opener < leaders.tokens) & (sentence[opener] == sentence)
    is_governed = PREPOSITION[classes[opener]] & is_inside
    return np.asarray(has_i[sentence] & is_alone & batch.known & ~is_governed)


def _misread_friends(batch: Batch, rivals: Candidates) -> Flags:
    """друг is a pronoun in друг друга and друг с другом, and a noun everywhere else."""
    tokens = rivals.tokens[Groups(rivals.tokens).starts]
    opens = [word.spelling == "друг" for word in batch.words_at(tokens[:-1])]
    pairs = np.array(opens, np.bool_) & (np.diff(tokens) <= 2)
    pairs &= np.diff(batch.sentence_of[tokens]) == 0
    is_paired = np.isin(rivals.tokens, [tokens[:-1][pairs], tokens[1:][pairs]])
    return np.asarray(is_paired != (rivals.column("core")[:, POS] == ud.UPOS.index("PRON")))
