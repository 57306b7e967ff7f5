"""The measure of MorphoRuEval-2017: tags, lemmas and whole sentences, by genre and overall."""

from collections import Counter, defaultdict
from itertools import groupby

import pandas as pd

from ensemble.adapters.pymorphy import load_pymorphy
from ensemble.evaluation.alignment import Corpus, Place, paired
from ensemble.evaluation.rates import percent
from ensemble.tagsets import Analysis, Tag, fold, morphorueval

_NOMINAL = ("Gender", "Number", "Case")
_CHECKED = {
    "NOUN": _NOMINAL,
    "PRON": _NOMINAL,
    "DET": _NOMINAL,
    "ADJ": (*_NOMINAL, "Variant", "Degree"),
    "VERB": ("Gender", "Number", "VerbForm", "Mood", "Tense"),
    "NUM": ("Gender", "Case", "NumForm"),
    "ADV": ("Degree",),
}
_UNCOUNTED_ADVERBS = frozenset(["как", "когда", "пока", "так", "где"])
_SAME = {"PROPN": "NOUN", "Brev": "Short", "Pres": "Notpast", "Fut": "Notpast", "Ptan": "Plur"}


def in_task_tags(token: Place) -> Analysis | None:
    analysis = token.analysis
    if analysis is None or token.sentence.convention == "morphorueval":
        return analysis
    lemma = analysis.lemma
    if analysis.feats.get("VerbForm") == "Part":  # the task gives it an adjective's lemma
        entries = load_pymorphy().readings(token.word)
        lemma = next((entry.lemma for entry in entries if entry.tag.upos == "ADJ"), lemma)
    return Analysis(lemma, morphorueval.convert(analysis))


def _plain(value: str | None) -> str | None:
    return _SAME.get(value or "", value)


def _same_tag(gold: Tag, guess: Tag) -> bool:
    pos = _plain(gold.upos) or ""
    given = (name for name in _CHECKED[pos] if name in gold.feats)
    same = all(_plain(gold.feats[name]) == _plain(guess.feats.get(name)) for name in given)
    return same and pos == _plain(guess.upos)


def score(gold: Corpus, predicted: Corpus) -> pd.DataFrame:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for _, group in groupby(paired(gold, predicted), key=lambda pair: pair[0].first):
        own: Counter[str] = Counter(sentences=1)
        for token, answer in group:
            wanted, guess = in_task_tags(token), in_task_tags(answer)
            if not wanted or _plain(wanted.upos) not in _CHECKED:
                continue
            if wanted.upos != "ADV" or token.word.lower() not in _UNCOUNTED_ADVERBS:
                own["tokens"] += 1
                if guess and _same_tag(wanted.tag, guess.tag):
                    own.update(tags=1, lemmas=fold(wanted.lemma) == fold(guess.lemma))
        own.update(whole=own["tags"] == own["tokens"], whole_lemmas=own["lemmas"] == own["tokens"])
        counts[token.sentence.genre or "other"] += own
    counts["all"] = sum(counts.values(), Counter())
    rows = {
        genre: {
            "tags": percent(own["tags"], own["tokens"]),
            "lemmas": percent(own["lemmas"], own["tokens"]),
            "sentences": percent(own["whole"], own["sentences"]),
            "sentences with lemmas": percent(own["whole_lemmas"], own["sentences"]),
            "tokens": own["tokens"],
        }
        for genre, own in counts.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")
