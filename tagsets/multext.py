"""MULTEXT-East Russian, as TreeTagger writes it: "Ncfsgn"."""

from ensemble.tagsets.analysis import Tag
from ensemble.tagsets.positional import Positional, dropped, values

_GENDER = values("Gender", "m:Masc f:Fem n:Neut c:Masc/Fem")
_NUMBER = values("Number", "s:Sing p:Plur c")
_CASE = values("Case", "n:Nom g:Gen d:Dat a:Acc v:Voc l:Loc i:Ins")
_ANIMACY = values("Animacy", "n:Inan y:Anim")
_PERSON = values("Person", "1:1 2:2 3:3")
_SHORT = values("Variant", "s:Short f")
_DEGREE = values("Degree", "p:Pos c:Cmp s:Sup")
_VERB_FORM = {
    "i": "VerbForm=Fin Mood=Ind",
    "m": "VerbForm=Fin Mood=Imp",
    "c": "VerbForm=Fin Mood=Cnd",
    **values("VerbForm", "n:Inf p:Part g:Conv"),
}

SCHEME = Positional(
    "MULTEXT-East",
    "-",
    {
        "N": (
            "NOUN",
            [
                {"c": "NOUN", "p": "PROPN"},
                _GENDER,
                _NUMBER,
                _CASE,
                _ANIMACY,
                values("Case", "p:Par l:Loc"),
            ],
        ),
        "V": (
            "VERB",
            [
                {"m": "VERB", "a": "AUX"},
                _VERB_FORM,
                values("Tense", "p:Pres f:Fut s:Past"),
                _PERSON,
                _NUMBER,
                _GENDER,
                values("Voice", "a:Act p:Pass m:Mid"),
                _SHORT,
                values("Aspect", "e:Imp p:Perf b"),  # TreeTagger reverses the specification
                _CASE,
            ],
        ),
        "A": ("ADJ", [values("Poss", "s:Yes f"), _DEGREE, _GENDER, _NUMBER, _CASE, _SHORT]),
        "P": (
            "PRON",
            [
                dropped("pdisqrxzn"),
                _PERSON,
                _GENDER,
                _NUMBER,
                _CASE,
                {"n": "PRON", "a": "DET", "r": "ADV"},
                _ANIMACY,
            ],
        ),
        "R": ("ADV", [_DEGREE]),
        "S": ("ADP", [dropped("p"), dropped("sc"), dropped("ngdali")]),
        "C": ("CCONJ", [{"c": "CCONJ", "s": "SCONJ"}, dropped("sc"), dropped("pw"), dropped("zp")]),
        "M": (
            "NUM",
            [
                {"c": "NumType=Card", "o": "ADJ NumType=Ord", "l": "NumType=Sets", "m": ""},
                _GENDER,
                _NUMBER,
                _CASE | {"d": "Case=Dat"},
                values("NumForm", "d:Digit r:Roman l"),
                _ANIMACY,
            ],
        ),
        "Q": ("PART", [dropped("sc")]),
        "I": ("INTJ", [dropped("sc")]),
        "Y": ("NOUN Abbr=Yes", [{"n": "NOUN", "r": "ADV"}, _GENDER, _NUMBER, _CASE]),
        "X": ("X", []),
        "Z": ("PUNCT", []),
    },
)
TABLE = SCHEME.table

# The category, and the letters that only the part of speech decides.
_CATEGORIES = {
    "NOUN": ("N", {1: "c"}),
    "PROPN": ("N", {1: "p"}),
    "VERB": ("V", {1: "m"}),
    "AUX": ("V", {1: "a"}),
    "PRON": ("P", {6: "n"}),
    "DET": ("P", {6: "a"}),
    "ADV": ("R", {}),
    "ADP": ("S", {1: "p"}),
    "CCONJ": ("C", {}),
    "SCONJ": ("C", {}),
    "NUM": ("M", {}),
    "PART": ("Q", {}),
    "INTJ": ("I", {}),
    "PUNCT": ("Z", {}),
}


def decode(text: str) -> list[Tag]:
    if text in ("SENT", ",", "-"):
        return [Tag("PUNCT")]
    return [_without_filler(tag) for tag in SCHEME.decode(text)]


def _without_filler(tag: Tag) -> Tag:
    if tag.feats.get("Degree") == "Cmp":
        return tag.only(["Degree"])
    if tag.upos != "NOUN" and tag.upos != "PROPN" and tag.feats.get("Number") == "Plur":
        tag = tag.but(Gender=None)
    return tag.but(Case=None) if "Variant" in tag.feats else tag


def encode(tag: Tag) -> str:
    feats = tag.feats
    category, fixed = _CATEGORIES.get(tag.upos, ("X", {}))
    full = {} if "Variant" in feats or "Case" not in feats else {"f"}
    if tag.upos == "ADJ" and feats.get("NumType") == "Ord":
        category = "M"
    elif tag.upos == "ADJ":
        category, fixed = "A", {1: "s" if "Poss" in feats else "f", 6: "f" * bool(full)}
    elif category == "V" and "VerbForm" not in feats:
        category, fixed = "Q" if tag.upos == "AUX" else "R", {}
    elif category == "V":
        fixed = fixed | {8: "f" * bool(full)}
    elif category == "N":
        fixed = fixed | ({4: "n"} if feats.get("Case") == "Par" else {6: "-"})
    elif category == "R":
        fixed = {1: "c" if feats.get("Degree") == "Cmp" else "-"}
    if feats.get("Case") == "Par" and category != "N":
        tag = tag.but(Case="Gen")
    return SCHEME.encode(category, tag, fixed).rstrip("-")
