"""The tracks of RU-EVAL 2010: six parts of speech, with and without disambiguation."""

from functools import lru_cache

import pandas as pd

from ensemble.evaluation.alignment import Corpus, Place, paired
from ensemble.evaluation.rates import percent
from ensemble.formats.gold import in_shared_tags
from ensemble.members.vocabulary import load_vocabulary
from ensemble.tagsets import Analysis, Tag, fold, ud

_CLASSES = {
    **dict.fromkeys(["NOUN", "PROPN"], "S"),
    **dict.fromkeys(["VERB", "AUX"], "V"),
    **dict.fromkeys(["CCONJ", "SCONJ"], "CONJ"),
    **dict.fromkeys(["ADV", "PART", "INTJ"], "ADV"),
    "ADJ": "A",
    "ADP": "PR",
}


@lru_cache(20_000)
def simplified(tag: Tag) -> tuple[str | None, frozenset[tuple[str, str]]]:
    """No class for pronouns and numerals, which the contest left out."""
    feats = tag.feats
    pos = None if "PronType" in feats or "NumType" in feats else _CLASSES.get(tag.upos)
    if pos == "V" and "VerbForm" not in feats:
        pos = "ADV"
    kept = dict(zip(ud.CORE, ud.core(tag)[1:], strict=True))
    kept["Tense"] = kept["Tense"].replace("Fut", "Pres")
    kept["Case"] = "Nom" if "Variant" in feats else kept["Case"]
    kept["Voice"] = feats.get("Voice", "") if kept["VerbForm"] == "Part" else ""
    kept["Degree"] = feats.get("Degree", "").replace("Pos", "")
    return pos, frozenset(pair for pair in kept.items() if pair[1] and pos in ("S", "V", "A"))


def _marks(wanted: list[Analysis], guesses: list[Analysis]) -> dict[str, bool]:
    tags = [(simplified(a.tag), simplified(b.tag)) for a in wanted for b in guesses]
    return {
        "lemma": any(fold(a.lemma) == fold(b.lemma) for a in wanted for b in guesses),
        "pos": any(a[0] == b[0] for a, b in tags),
        "morphology": any(a[0] == b[0] and a[1] <= b[1] for a, b in tags),
    }


def _track(pairs: list[tuple[Place, Place]], readings: int | None) -> dict[str, float]:
    answers = [answer.readings[:readings] for _, answer in pairs]
    marks = [_marks(token.readings, each) for (token, _), each in zip(pairs, answers, strict=True)]
    measures = ("lemma", "pos", "morphology")
    scores = {name: percent(sum(each[name] for each in marks), len(marks)) for name in measures}
    per_token = percent(sum(map(len, answers)), len(answers)) / 100
    return scores | {"readings per token": per_token, "tokens": len(pairs)}


def score(gold: Corpus, predicted: Corpus) -> pd.DataFrame:
    word = load_vocabulary().word
    pairs = [
        (token, answer)
        for token, answer in paired(
            *(list(map(in_shared_tags, side)) for side in (gold, predicted))
        )
        if token.analysis
        and simplified(token.analysis.tag)[0]
        and word(token.word).shape.is_russian
    ]
    rare = [(token, answer) for token, answer in pairs if not word(token.word).known]
    rows = {
        "without disambiguation": _track(pairs, None),
        "with disambiguation": _track(pairs, 1),
        "rare words": _track(rare, None),
    }
    return pd.DataFrame.from_dict(rows, orient="index")
