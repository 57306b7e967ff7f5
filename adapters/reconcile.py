"""Remove differences of convention from a tagger's answer, and leave its real errors."""

from collections.abc import Iterable
from functools import lru_cache

from ensemble.adapters.protocol import Reading
from ensemble.adapters.pymorphy import CACHED_WORDS, CONVERTED, Entry, load_pymorphy
from ensemble.tagsets import Analysis, Tag, conventions, fold, ud


def readings(
    word: str, lemma: str, tags: Iterable[Tag], *, pairs_aspects: bool = False
) -> list[Reading]:
    """Equally likely readings for a lemma and its possible tags."""
    found = dict.fromkeys(reconcile(word, lemma, tag, pairs_aspects) for tag in tags)
    return [Reading(*analysis, 1 / len(found)) for analysis in found]


@lru_cache(CACHED_WORDS)
def reconcile(word: str, lemma: str, tag: Tag, pairs_aspects: bool = False) -> Analysis:
    """`pairs_aspects` is for taggers that give a perfective verb its imperfective's lemma."""
    tag = ud.restrict(tag)
    if not any(map(str.isalnum, word)):
        return Analysis(word, tag if tag.upos == "SYM" else Tag("PUNCT"))
    entries = load_pymorphy().readings(word)
    same = [entry for entry in entries if fold(entry.lemma) == fold(lemma)]
    verbs = [entry for entry in entries if "VerbForm" in entry.tag.feats]
    if lemma and pairs_aspects and tag.feats.get("Aspect") == "Perf":
        perfective = [entry for entry in verbs if entry.tag.feats.get("Aspect") == "Perf"]
        if not any(entry in same for entry in verbs):
            known = load_pymorphy().knows(word.lower())
            lemma = _closest(perfective, tag).lemma if perfective and known else ""
    elif tag.feats.get("VerbForm") == "Part" and verbs and same and same[0].origin == CONVERTED:
        lemma = _closest(verbs, tag).lemma  # it was the participle's own masculine
    elif lemma and tag.feats.get("Degree") == "Sup" and not same:
        superlatives = (entry for entry in entries if entry.tag.feats.get("Degree") == "Sup")
        lemma = next((entry.lemma for entry in superlatives), lemma)
    if tag.upos == "PROPN" and lemma.islower():
        lemma = word if word.lower() == lemma and word.isupper() else lemma.capitalize()
    return conventions.nearest(lemma, tag)


@lru_cache(CACHED_WORDS)
def with_lemma(word: str, tag: Tag) -> Analysis:
    """For a tagger that gives tags alone: the lemma of the nearest dictionary reading."""
    entries = load_pymorphy().readings(word)
    related = [entry for entry in entries if ud.core(entry.tag)[0] == ud.core(tag)[0]]
    lemma = _closest(related or entries, tag).lemma if entries else word
    return conventions.nearest(lemma.capitalize() if tag.upos == "PROPN" else lemma, tag)


def _closest(entries: Iterable[Entry], tag: Tag) -> Entry:
    core = ud.core(tag)
    return max(
        entries,
        key=lambda entry: (
            2 * sum(map(str.__eq__, ud.core(entry.tag), core)) + (entry.tag.upos == tag.upos)
        ),
    )
