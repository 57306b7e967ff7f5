"""FreeLing's Russian tags as the program writes them, which is not as its tagset.dat says."""

import re

from ensemble.tagsets.analysis import Tag
from ensemble.tagsets.mystem import resolve_non_past
from ensemble.tagsets.positional import Positional, dropped, values

_CASE = values("Case", "N:Nom G:Gen D:Dat F:Acc C:Ins O:Loc P:Par L:Loc V:Voc")
_NUMBER = values("Number", "S:Sing P:Plur")
_GENDER = values("Gender", "M:Masc F:Fem A:Neut N:Neut C:Masc/Fem")
_ANIMACY = values("Animacy", "A:Anim I:Inan")
_AGREEMENT = [_CASE, _NUMBER, _GENDER, _ANIMACY]
_SHORT = values("Variant", "S:Short F")
_DEGREE = values("Degree", "C:Cmp E:Sup P")
_PERSON = values("Person", "1:1 2:2 3:3")
_TENSE = values("Tense", "S:Past F:Fut P:Pres")  # F is any non-past
_OTHER = {"P": "parenthetical", "R": "predicative", "B": "Abbr=Yes", **dropped("DVIAE")}
_USAGE = [_OTHER, dropped("H")]
_VERBAL = [
    values("Aspect", "F:Perf N:Imp"),
    values("Voice", "A:Act S:Pass P:Pass"),
    {"M": "transitive", "A": "intransitive"},
    *_USAGE,
]
_NAME = {
    letter: f"PROPN {meaning}"
    for letter, meaning in values("NameType", "G:Geo N:Giv S:Pat F:Sur").items()
}
_MOOD = {
    "D": "VerbForm=Fin Mood=Ind",
    "M": "VerbForm=Fin Mood=Imp",
    **values("VerbForm", "I:Inf G:Conv"),
}

SCHEME = Positional(
    "FreeLing",
    "0",
    {
        "N": ("NOUN", [{"C": "NOUN", "P": "PROPN"}, *_AGREEMENT, _NAME, *_USAGE, dropped("SGOVP")]),
        "A": ("ADJ", [*_AGREEMENT, _SHORT, _DEGREE, *_USAGE]),
        "V": ("VERB", [_MOOD, _NUMBER, _GENDER, _TENSE, _PERSON, *_VERBAL]),
        "Q": ("VERB VerbForm=Part", [_CASE, _NUMBER, _GENDER, _TENSE, _SHORT, *_VERBAL]),
        "E": ("PRON", [*_AGREEMENT, _PERSON, _OTHER]),
        "R": ("DET", [*_AGREEMENT, _OTHER]),
        "Z": ("NUM", [*_AGREEMENT, _OTHER]),
        "Y": ("ADJ NumType=Ord", _AGREEMENT),
        "D": ("ADV", [_DEGREE, *_USAGE]),
        "P": ("ADV", [_OTHER]),
        "B": ("ADP", [_OTHER]),
        "C": ("CCONJ", [_OTHER]),
        "T": ("PART", [_OTHER]),
        "M": ("X", [_OTHER]),
        "J": ("INTJ", _USAGE),
        "I": ("INTJ", []),
        "W": ("NUM", []),
    },
)
TABLE = SCHEME.table

_PUNCTUATION = re.compile(r"F(?:[pcdxsgehtz]|r[ac]|[ia][ta]|[pcl][at])")
_CATEGORIES = {
    "NOUN": "N",
    "PROPN": "N",
    "PRON": "E",
    "DET": "R",
    "NUM": "Z",
    "ADV": "D",
    "ADP": "B",
    "CCONJ": "C",
    "SCONJ": "C",
    "PART": "T",
    "INTJ": "J",
}


def decode(text: str) -> list[Tag]:
    if _PUNCTUATION.fullmatch(text):
        return [Tag("PUNCT")]
    if text == "JJ":  # given to 25-летний and 5-й
        return [Tag("ADJ")]
    if text.startswith("V") and text[5:6] == "P":  # person takes two letters
        text = text[:5] + text[6:]
    return list(map(_repaired, SCHEME.decode(text)))


def _repaired(tag: Tag) -> Tag:
    if tag.feats.get("Mood") == "Imp" and "Tense" in tag.feats:  # no imperative has a tense
        tag = tag.but(Mood=None, VerbForm="Part")
    return resolve_non_past(tag) if tag.feats.get("Tense") == "Fut" else tag


def encode(tag: Tag) -> str:
    feats = tag.feats
    category = _CATEGORIES.get(tag.upos, "M")
    fixed = {1: "P" if tag.upos == "PROPN" else "C"} if category == "N" else {}
    full = "F" * ("Variant" not in feats and "Case" in feats)
    if tag.upos in ("PUNCT", "SYM"):
        return "Fz"
    if tag.upos == "ADJ":
        category, fixed = ("Y", {}) if feats.get("NumType") == "Ord" else ("A", {5: full})
    elif tag.upos in ("VERB", "AUX"):
        if "VerbForm" not in feats:
            return "T0" if tag.upos == "AUX" else "D0R0"
        category, fixed = ("Q", {5: full}) if feats["VerbForm"] == "Part" else ("V", {})
        fixed |= {4: "F"} if feats.get("Tense") == "Pres" else {}
    text = SCHEME.encode(category, tag, fixed)
    return f"{text[:5]}P{text[5:]}" if category == "V" and "Person" in feats else text
