"""Ask a member about some sentences, and count its readings as votes for candidates."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters import Member, MemberError, Reading, Tree
from ensemble.adapters.protocol import ParsingMember
from ensemble.members import codes
from ensemble.members.batch import Batch, Flags, Indices, ranges
from ensemble.members.network import Floats
from ensemble.selector import rows
from ensemble.selector.candidates import Candidates, Groups
from ensemble.tagsets import ud

VOTES = ("analysis", "tag", "lemma", "upos")
NO_ANSWER = -1.0


class Answers(NamedTuple):
    """A member's readings, in the order of their tokens."""

    readings: list[Reading]
    tokens: Indices
    core: NDArray[np.uint8]
    upos: NDArray[np.uint8]
    lemmas: NDArray[np.uint32]  # 0 where withheld
    scores: Floats


def ask(member: Member, batch: Batch, shown: Flags, wanted: Flags) -> Answers:
    """The member's readings of the `wanted` tokens, when it sees the `shown` ones."""
    tokens = shown.nonzero()[0]
    texts = [word.text for word in batch.words_at(tokens)]
    # A gap or the end of a sentence starts a new run.
    cuts = Groups(tokens - np.arange(len(tokens)) + batch.sentence_of[tokens]).starts.tolist()
    runs = [texts[start:stop] for start, stop in zip(cuts, [*cuts[1:], len(texts)])]
    answer = checked_answer(member, runs, "vote") if runs else []
    by_token = list(chain.from_iterable(answer))
    kept = [by_token[index] for index in wanted[tokens].nonzero()[0].tolist()]
    readings = list(chain.from_iterable(kept))
    columns = b"".join([rows.core_columns(reading.tag) for reading in readings])
    lemmas = [rows.lemma_hash(reading.lemma) for reading in readings]
    return Answers(
        readings,
        tokens[wanted[tokens]].repeat(np.fromiter(map(len, kept), np.intp, len(kept))),
        np.frombuffer(columns, np.uint8).reshape(-1, 1 + len(ud.CORE)),
        np.array([ud.UPOS.index(ud.restrict(each.tag).upos) for each in readings], np.uint8),
        np.array(lemmas, np.uint32),
        np.array([reading.score for reading in readings], np.float32),
    )


def checked_answer(
    member: Member, sentences: list[list[str]], method: str = "tag"
) -> list[list[list[Reading]]]:
    """Call a member, which may be anyone's code, so that a failure names it."""
    tag = getattr(member, method, member.tag)
    try:
        answer = [[list(each or ()) for each in tokens] for tokens in tag(sentences)]
    except MemberError:
        raise
    except Exception as error:
        raise MemberError(f"{member.name}: failed: {error!r}") from error
    if list(map(len, answer)) != list(map(len, sentences)):
        raise MemberError(f"{member.name}: must answer for every token of every sentence")
    for reading in chain.from_iterable(chain.from_iterable(answer)):
        if not isinstance(reading, Reading):
            raise MemberError(f"{member.name}: gave {reading!r} where a Reading belongs")
    return answer


def checked_trees(member: Member, sentences: list[list[str]]) -> list[Tree] | None:
    """The member's trees, if it parses."""
    try:
        trees = member.parse(sentences) if isinstance(member, ParsingMember) else None
    except MemberError:
        raise
    except Exception as error:
        raise MemberError(f"{member.name}: failed to parse: {error!r}") from error
    if trees is not None and [len(tree.heads) for tree in trees] != list(map(len, sentences)):
        raise MemberError(f"{member.name}: must give every token a head")
    return trees


def count(answers: Answers, candidates: Candidates) -> tuple[Floats, Indices]:
    """Each candidate's VOTES, and the readings that no candidate matches."""
    first = candidates.tokens.searchsorted(answers.tokens)
    sizes = candidates.tokens.searchsorted(answers.tokens, side="right") - first
    paired = ranges(first, sizes)
    reading = np.arange(len(sizes)).repeat(sizes)
    rivals = candidates.subset(paired)
    theirs, ours = answers.core[reading], rivals.column("core")
    # A feature that either side leaves out is no disagreement.
    same_tag = ((theirs == ours) | (theirs == 0) | (ours == 0)).all(1)
    same_tag &= theirs[:, rows.POS] == ours[:, rows.POS]
    same_lemma = answers.lemmas[reading] == rivals.column("lemma")
    whole = same_tag & (same_lemma | (answers.lemmas[reading] == 0))
    same_upos = answers.upos[reading] == codes.UPOS_OF_CLASS[rivals.column("codes")[:, 0]]
    votes = np.full((len(candidates), len(VOTES)), NO_ANSWER, np.float32)
    for column, agrees in enumerate((whole, same_tag, same_lemma, same_upos)):
        np.maximum.at(votes[:, column], paired, agrees * answers.scores[reading])
    return votes, (np.bincount(reading, whole, len(sizes)) == 0).nonzero()[0]
