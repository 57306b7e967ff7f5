"""The official UD measures, with tokens aligned by their place in the text."""

from collections.abc import Callable
from functools import lru_cache

import pandas as pd

from ensemble.evaluation.alignment import Corpus, Place, check_same_text, places, spans
from ensemble.evaluation.rates import percent, with_f1
from ensemble.formats.gold import in_shared_tags
from ensemble.tagsets import Feats

_UNIVERSAL = frozenset(
    """
    PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree VerbForm
    Mood Tense Aspect Voice Evident Polarity Person Polite
    """.split()
)


@lru_cache(20_000)
def _universal(feats: Feats) -> dict[str, str]:
    return {name: value for name, value in feats.items() if name in _UNIVERSAL}


def _columns(token: Place) -> tuple[str, dict[str, str], str]:
    analysis = token.analysis
    return (
        (analysis.upos, _universal(analysis.feats), analysis.lemma) if analysis else ("_", {}, "_")
    )


def score(gold: Corpus, predicted: Corpus) -> pd.DataFrame:
    ours, theirs = (places(list(map(in_shared_tags, side))) for side in (gold, predicted))
    check_same_text(ours, theirs)
    gold_at = {span: number for number, span in enumerate(spans(ours))}
    match = {number: gold_at[span] for number, span in enumerate(spans(theirs)) if span in gold_at}
    pairs = [(ours[there], theirs[here]) for here, there in match.items()]

    def attached(wanted: Place, guess: Place) -> bool:
        return guess.head is not None and wanted.head == (
            -1 if guess.head < 0 else match.get(guess.head, -2)
        )

    tests: dict[str, Callable[[Place, Place], bool]] = {
        "Tokens": lambda *_: True,
        "UPOS": lambda wanted, guess: _columns(wanted)[0] == _columns(guess)[0],
        "UFeats": lambda wanted, guess: _columns(wanted)[1] == _columns(guess)[1],
        "Lemmas": lambda wanted, guess: _columns(wanted)[2] in ("_", _columns(guess)[2]),
    }
    if all(any(token.head is not None for token in side) for side in (ours, theirs)):
        tests["UAS"] = attached
        tests["LAS"] = lambda wanted, guess: (
            attached(wanted, guess) and wanted.deprel == guess.deprel
        )
    same = len(_sentence_spans(ours) & _sentence_spans(theirs))
    rows = {"Sentences": with_f1(percent(same, len(predicted)), percent(same, len(gold)))}
    for name, test in tests.items():
        right = sum(test(*pair) for pair in pairs)
        rows[name] = with_f1(percent(right, len(theirs)), percent(right, len(ours)))
    return pd.DataFrame(rows).T


def _sentence_spans(tokens: list[Place]) -> set[tuple[int, int]]:
    offsets = spans(tokens)
    return {
        (offsets[token.first][0], offsets[token.first + len(token.sentence.words) - 1][1])
        for token in tokens
        if token.position == 0
    }
