"""The shared tagset: Universal Dependencies as the Taiga treebank 2.16 uses it."""

from collections.abc import Iterable
from functools import lru_cache

from ensemble.tagsets.analysis import Feats, Tag
from ensemble.tagsets.errors import TagError

UPOS = tuple(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)

FEATURES = {
    name: tuple(values.split())
    for name, values in {
        "Abbr": "Yes",
        "Animacy": "Anim Inan",
        "Aspect": "Imp Perf",
        "Case": "Nom Gen Dat Acc Ins Loc Par Voc",
        "Degree": "Pos Cmp Sup",
        "ExtPos": "ADJ ADP ADV CCONJ DET NOUN PART PRON SCONJ",
        "Foreign": "Yes",
        "Gender": "Masc Fem Neut",
        "InflClass": "Ind",
        "Mood": "Ind Imp Cnd",
        "NameType": "Com Geo Giv Oth Pat Pro Prs Sur Zoo",
        "Number": "Sing Plur",
        "NumForm": "Word Digit Combi Roman",
        "NumType": "Card Frac Ord Sets",
        "Person": "1 2 3",
        "Polarity": "Neg",
        "Poss": "Yes",
        "PronType": "Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot",
        "Reflex": "Yes",
        "Tense": "Past Pres Fut",
        "Typo": "Yes",
        "Variant": "Short",
        "VerbForm": "Fin Inf Part Conv",
        "Voice": "Act Mid Pass",
    }.items()
}

# What every convention agrees on, and so what the `full` measure compares.
CORE = ("Case", "Gender", "Number", "Person", "Tense", "Mood", "VerbForm")
SAME_POS = {"PROPN": "NOUN", "AUX": "VERB", "DET": "PRON"}
SAME_VALUE = {"Par": "Gen", "Voc": "Nom", "Ptan": "Plur", "Coll": "Sing"}

# Other releases' and taggers' spellings of shared values.
_RESPELLED = {"Ptan": "Plur", "Coll": "Sing", "First": "1", "Second": "2", "Third": "3"}
_RENAMED = {"StyleVariant": "Variant"}  # spaCy's


@lru_cache(20_000)
def restrict(tag: Tag) -> Tag:
    """Any UD tag, less the features and values that the shared tagset lacks."""
    feats = {
        _RENAMED.get(name, name): _RESPELLED.get(value, value) for name, value in tag.feats.items()
    }
    known = {name: value for name, value in feats.items() if value in FEATURES.get(name, ())}
    upos = "CCONJ" if tag.upos == "CONJ" else tag.upos
    return Tag(upos if upos in UPOS else "X", Feats(known), tag.marks)


@lru_cache(20_000)
def core(tag: Tag) -> tuple[str, ...]:
    """The part of a tag that does not depend on convention: its class, then each of CORE."""
    values = (tag.feats.get(name, "") for name in CORE)
    return (SAME_POS.get(tag.upos, tag.upos), *(SAME_VALUE.get(value, value) for value in values))


def decode(text: str) -> list[Tag]:
    """Read "NOUN Case=Gen|Number=Sing", refusing what the shared tagset lacks."""
    if not text.strip():
        raise TagError("the tag is empty")
    tag = Tag.parse(text)
    if tag.upos not in UPOS:
        raise TagError(f"unknown part of speech {tag.upos!r}; use one of {' '.join(UPOS)}")
    for name, value in tag.feats.items():
        if value not in FEATURES.get(name, ()):
            choices = " ".join(FEATURES.get(name) or FEATURES)
            raise TagError(f"unknown feature {name}={value}; use one of {choices}")
    return [tag]


def encode(tag: Tag) -> str:
    return f"{tag.upos} {tag.feats}"


def chosen_upos(names: str | Iterable[str] | None) -> frozenset[str]:
    """A user's choice of parts of speech, such as "NOUN,VERB"; all of them for None."""
    listed = UPOS if names is None else names.split(",") if isinstance(names, str) else names
    chosen = frozenset(name.strip().upper() for name in listed)
    if unknown := chosen - set(UPOS):
        raise TagError(f"unknown part of speech {min(unknown)!r}; use one of {' '.join(UPOS)}")
    return chosen
