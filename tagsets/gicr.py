"""The output profile of the General Internet Corpus of Russian (GICR)."""

from functools import lru_cache

from ensemble.tagsets import analysis
from ensemble.tagsets.analysis import Analysis, Tag

_FOREIGN = Tag.parse("X Foreign=Yes")
_MARKS = {
    analysis.TRANSITIVE: {"Subcat": "Tran"},
    analysis.INTRANSITIVE: {"Subcat": "Intr"},
    analysis.PREDICATIVE: {"Predic": "Yes"},
    analysis.PLURAL_ONLY: {"NumberOnly": "Ptan"},
    analysis.SINGULAR_ONLY: {"NumberOnly": "Stan"},
}


def convert(shared: Analysis) -> Analysis:
    return Analysis(shared.lemma, _convert(shared.tag, shared.lemma.endswith(("ся", "сь"))))


@lru_cache(20_000)
def _convert(tag: Tag, reflexive: bool) -> Tag:
    if "Foreign" in tag.feats:
        return _FOREIGN
    if tag.upos == "AUX" and "VerbForm" not in tag.feats:
        return Tag("PART")
    form = tag.feats.get("VerbForm")
    # On a finite verb or an infinitive, only -ся makes a passive.
    if form and form != "Part" and (reflexive or tag.feats.get("Voice") == "Pass"):
        tag = tag.but(Voice="Mid")
    if tag.upos == "VERB" and not form and "Abbr" not in tag.feats:
        tag = tag.but(Predic="Yes")
    for mark in tag.marks:
        tag = tag.but(**_MARKS.get(mark, {}))
    return tag.but("NOUN") if tag.upos == "PROPN" else tag
