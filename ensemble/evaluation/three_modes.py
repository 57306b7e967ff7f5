"""Lemma, part of speech and full tag on MyStem-style tags, judged leniently."""

from functools import lru_cache

import pandas as pd

from ensemble.adapters.reconcile import reconcile
from ensemble.evaluation.alignment import Corpus, paired
from ensemble.evaluation.rates import percent, with_f1
from ensemble.formats.gold import in_shared_tags
from ensemble.tagsets import Analysis, Tag, fold, mystem

_SAME = {"ANUM": "NUM", "SPRO": "PRO", "APRO": "PRO", "ADVPRO": "PRO", "парт": "род"}
_IGNORED = frozenset("од неод пе нп имя фам отч гео сокр вводн прдк полн притяж".split()) | {""}


@lru_cache(20_000)
def lenient(tag: Tag) -> tuple[str, frozenset[str]]:
    """The part of speech and the grammemes that count."""
    spelled = mystem.encode(tag).replace("=", ",").replace("наст", "непрош").split(",")
    pos, *grammemes = (_SAME.get(name, name) for name in spelled)
    return pos, frozenset(grammemes) - _IGNORED


def _lemma(word: str, analysis: Analysis) -> str:
    """One convention for participles and aspect pairs: the dictionary's."""
    return fold(reconcile(word, *analysis, pairs_aspects=True).lemma or analysis.lemma)


def score(gold: Corpus, predicted: Corpus) -> pd.DataFrame:
    """Precision is right among answered, and recall answered among all, over the words of gold."""
    pairs = paired(*(list(map(in_shared_tags, side)) for side in (gold, predicted)))
    marks: dict[str, list[bool]] = {"lemma": [], "pos": [], "full tag": []}
    words = 0
    for token, answer in pairs:
        wanted, guess = token.readings, answer.analysis
        if not wanted or lenient(wanted[0].tag)[0] in ("PUNCT", "NONLEX"):
            continue
        words += 1
        if guess and guess.lemma:
            marks["lemma"].append(
                _lemma(token.word, guess) in {_lemma(token.word, w) for w in wanted}
            )
        if guess and guess.upos != "X":
            pos, grammemes = lenient(guess.tag)
            tags = [lenient(each.tag) for each in wanted]
            marks["pos"].append(any(pos == its for its, _ in tags))
            marks["full tag"].append(
                any(pos == its and needed <= grammemes for its, needed in tags)
            )
    rows = {
        mode: with_f1(percent(sum(each), len(each)), percent(len(each), words))
        for mode, each in marks.items()
    }
    return pd.DataFrame(rows).T
