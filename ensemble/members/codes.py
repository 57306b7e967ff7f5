"""Tags as rows of small numbers, one per category, so that a batch is handled as arrays.

Trained models depend on this numbering: a change needs a new model format.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ensemble.tagsets import Tag, ud

NONE = ""
WORD_CLASSES = (
    *ud.UPOS,
    *(f"{upos} {form}" for upos in ("VERB", "AUX") for form in ud.FEATURES["VerbForm"]),
    *("VERB Short", "ADJ Short", "DET Short", "ADJ Cmp", "ADV Cmp"),
)

# The word class says whether these apply, so their absence is not predicted a second time.
CONDITIONAL = tuple("Case Number Gender Animacy Person Tense Mood Aspect Voice NameType".split())
_OPTIONAL = (
    "Degree PronType NumForm NumType Poss Reflex Polarity Abbr Foreign InflClass Typo ExtPos"
)

VALUES = {"Class": WORD_CLASSES} | {
    name: (NONE, *ud.FEATURES[name]) for name in (*CONDITIONAL, *_OPTIONAL.split())
}
COLUMN = {name: column for column, name in enumerate(VALUES)}
FIRST = dict(zip(VALUES, accumulate(map(len, VALUES.values()), initial=0)))
SPAN = {name: slice(FIRST[name], FIRST[name] + len(VALUES[name])) for name in VALUES}
CODES = sum(map(len, VALUES.values()))
UPOS_OF_CLASS = np.array([ud.UPOS.index(name.split()[0]) for name in WORD_CLASSES], np.uint8)

Codes = NDArray[np.uint8]


def code(name: str, value: str) -> int:
    return FIRST[name] + VALUES[name].index(value)


def class_table(*prefixes: str) -> NDArray[np.bool_]:
    """For each word class, whether it is one of these: "VERB" covers "VERB Fin"."""
    return np.array([name in prefixes or name.split()[0] in prefixes for name in WORD_CLASSES])


def word_class(tag: Tag) -> str:
    feats = tag.feats
    comparative = feats.get("Degree") == "Cmp" and "Case" not in feats
    kind = feats.get("Variant") or feats.get("VerbForm") or ("Cmp" if comparative else "")
    return f"{tag.upos} {kind}" if f"{tag.upos} {kind}" in WORD_CLASSES else tag.upos


@lru_cache(50_000)
def encode(tag: Tag) -> bytes:
    tag = ud.restrict(tag)
    row = bytearray(FIRST.values())  # every category but the class starts with NONE
    for name, value in (("Class", word_class(tag)), *tag.feats.items()):
        if name in COLUMN:
            row[COLUMN[name]] = code(name, value)
    return bytes(row)


def encode_all(tags: Iterable[Tag]) -> Codes:
    return np.frombuffer(b"".join(map(encode, tags)), np.uint8).reshape(-1, len(VALUES))
