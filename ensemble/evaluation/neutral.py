"""The convention-neutral measure: what treebanks and taggers all agree on."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ensemble.evaluation.alignment import Corpus, paired
from ensemble.evaluation.rates import percent
from ensemble.formats.gold import in_shared_tags
from ensemble.formats.labelled import LabelledSentence
from ensemble.tagsets import Analysis, Tag, fold, ud

if TYPE_CHECKING:
    import pandas as pd

Arc = tuple[int | None, str | None]  # a head and a relation

MEASURES = ("pos", "tag", "lemma", "full", "upos", "ufeats", "lemmas")
NO_ANSWER = Analysis("", Tag("_"))
INFLECTING = frozenset(["NOUN", "PROPN", "ADJ", "VERB", "AUX", "PRON", "DET", "NUM"])
DISPUTED = frozenset("весь все это этот то тот один другой сам самый многий друг бы б".split())

_CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)


def is_counted(word: str, gold: Analysis) -> bool:
    """Russian inflecting words, less abbreviations and the words whose class is disputed."""
    abbreviated = word.endswith(".") or gold.feats.get("Abbr") == "Yes"
    settled = gold.upos in INFLECTING and fold(gold.lemma) not in DISPUTED
    return settled and not abbreviated and bool(_CYRILLIC.search(word))


def same_pos(gold: Tag, guess: Tag) -> bool:
    return ud.core(gold)[0] == ud.core(guess)[0]


@lru_cache(200_000)
def same_tag(gold: Tag, guess: Tag) -> bool:
    """The class, and each core feature that gold gives."""
    if gold.feats.get("Variant") == "Short":  # only GSD gives short forms a case
        gold = gold.but(Case=None)
    return all(wanted in ("", given) for wanted, given in zip(ud.core(gold), ud.core(guess)))


def same_lemma(gold: str, guess: str) -> bool:
    return fold(gold) == fold(guess)


def same_analysis(gold: Analysis, guess: Analysis) -> bool:
    """The `full` measure."""
    return same_tag(gold.tag, guess.tag) and same_lemma(gold.lemma, guess.lemma)


def judge(word: str, gold: Analysis, guess: Analysis) -> dict[str, bool]:
    """The measures that a token counts for, and whether the guess is right on each."""
    verdict = {}
    if is_counted(word, gold):
        tag, lemma = same_tag(gold.tag, guess.tag), same_lemma(gold.lemma, guess.lemma)
        pos = same_pos(gold.tag, guess.tag)
        verdict = {"pos": pos, "tag": tag, "lemma": lemma, "full": tag and lemma}
    return verdict | {
        "upos": gold.upos == guess.upos,
        "ufeats": gold.feats == guess.feats,
        "lemmas": gold.lemma == guess.lemma,
    }


def accuracy(
    gold: Iterable[LabelledSentence], guesses: Iterable[Analysis | None]
) -> dict[str, float]:
    """Per cent right on each measure, for a guess or None for each token of the gold."""
    right: Counter[str] = Counter()
    counted: Counter[str] = Counter()
    tokens = (pair for sentence in gold for pair in zip(sentence.words, sentence.analyses))
    for (word, analysis), guess in zip(tokens, guesses, strict=True):
        if analysis:
            verdict = judge(word, analysis, guess or NO_ANSWER)
            counted.update(verdict.keys())
            right.update(name for name, is_right in verdict.items() if is_right)
    return {name: percent(right[name], counted[name]) for name in MEASURES}


def attachment(arcs: Sequence[tuple[Arc, Arc]]) -> dict[str, float]:
    """UAS and LAS, from each token's gold arc and its guess."""
    return {
        "uas": percent(sum(wanted[0] == guess[0] for wanted, guess in arcs), len(arcs)),
        "las": percent(sum(wanted == guess for wanted, guess in arcs), len(arcs)),
    }


def score(gold: Corpus, predicted: Corpus) -> "pd.DataFrame":
    import pandas as pd

    gold = list(map(in_shared_tags, gold))
    pairs = paired(gold, list(map(in_shared_tags, predicted)))
    scores = accuracy(gold, (guess.analysis for _, guess in pairs))
    arcs = [(wanted, guess) for wanted, guess in pairs if wanted.head is not None]
    if any(guess.head is not None for _, guess in arcs):
        scores |= attachment([((a.head, a.deprel), (b.head, b.deprel)) for a, b in arcs])
    return pd.DataFrame({"accuracy": scores})
