"""MyStem and the Russian National Corpus: "S,жен,неод=род,ед" or "S,f,inan=gen,sg"."""

import re
from functools import lru_cache

from ensemble.tagsets.analysis import PARENTHETICAL, PREDICATIVE, Tag
from ensemble.tagsets.errors import TagError
from ensemble.tagsets.grammemes import Grammemes

_CLASSES = {
    "S": "NOUN",
    "A": "ADJ",
    "V": "VERB VerbForm=Fin",
    "ADV": "ADV",
    "SPRO": "PRON",
    "APRO": "DET",
    "ADVPRO": "ADV",
    "NUM": "NUM",
    "ANUM": "ADJ NumType=Ord",
    "PR": "ADP",
    "CONJ": "CCONJ",
    "PART": "PART",
    "INTJ": "INTJ",
    "COM": "X",
    "NONLEX": "X",
    "PUNCT": "PUNCT",
    # The National Corpus's own classes.
    "S-PRO": "PRON",
    "A-PRO": "DET",
    "ADV-PRO": "ADV",
    "A-NUM": "ADJ NumType=Ord",
    "PRAEDIC": "ADV predicative",
    "PRAEDIC-PRO": "PRON",
    "PRAEDICPRO": "PRON",
    "PARENTH": "ADV parenthetical",
    "INIT": "PROPN Abbr=Yes",
}

# Russian name, Latin name, meaning.
_GRAMMEMES = [
    ("наст", "praes", "Tense=Pres"),
    ("непрош", "inpraes", "Tense=Pres/Fut"),
    ("прош", "praet", "Tense=Past"),
    ("им", "nom", "Case=Nom"),
    ("род", "gen", "Case=Gen"),
    ("дат", "dat", "Case=Dat"),
    ("вин", "acc", "Case=Acc"),
    ("твор", "ins", "Case=Ins"),
    ("пр", "abl", "Case=Loc"),
    ("парт", "part", "Case=Par"),
    ("местн", "loc", "Case=Loc"),
    ("зват", "voc", "Case=Voc"),
    ("ед", "sg", "Number=Sing"),
    ("мн", "pl", "Number=Plur"),
    ("деепр", "ger", "VerbForm=Conv"),
    ("инф", "inf", "VerbForm=Inf"),
    ("прич", "partcp", "VerbForm=Part"),
    ("изъяв", "indic", "Mood=Ind"),
    ("пов", "imper", "Mood=Imp"),
    ("кр", "brev", "Variant=Short"),
    ("полн", "plen", ""),
    ("притяж", "poss", "Poss=Yes"),
    ("прев", "supr", "Degree=Sup"),
    ("срав", "comp", "Degree=Cmp"),
    ("1-л", "1p", "Person=1"),
    ("2-л", "2p", "Person=2"),
    ("3-л", "3p", "Person=3"),
    ("муж", "m", "Gender=Masc"),
    ("жен", "f", "Gender=Fem"),
    ("сред", "n", "Gender=Neut"),
    ("мж", "mf", "Gender=Masc/Fem"),
    ("несов", "ipf", "Aspect=Imp"),
    ("сов", "pf", "Aspect=Perf"),
    ("действ", "act", "Voice=Act"),
    ("страд", "pass", "Voice=Pass"),
    ("од", "anim", "Animacy=Anim"),
    ("неод", "inan", "Animacy=Inan"),
    ("пе", "tran", "transitive"),
    ("нп", "intr", "intransitive"),
    ("имя", "persn", "PROPN NameType=Giv"),
    ("фам", "famn", "PROPN NameType=Sur"),
    ("отч", "patrn", "PROPN NameType=Pat"),
    ("гео", "geo", "PROPN NameType=Geo"),
    ("вводн", "parenth", "parenthetical"),
    ("прдк", "praed", "predicative"),
    ("сокр", "abbr", "Abbr=Yes"),
    ("затр", "awkw", ""),
    ("искаж", "dist", ""),
    ("обсц", "obsc", ""),
    ("разг", "inform", ""),
    ("редк", "rare", ""),
    ("устар", "obsol", ""),
]

_NATIONAL_CORPUS = {
    "fut": "Tense=Fut",
    "gen2": "Case=Par",
    "dat2": "Case=Dat",
    "acc2": "Case=Acc",
    "loc2": "Case=Loc",
    "adnum": "Case=Gen",
    "m-f": "Gender=Masc/Fem",
    "med": "Voice=Mid",
    "imper2": "Mood=Imp",
    "comp2": "Degree=Cmp",
    "zoon": "PROPN NameType=Zoo",
    "topon": "PROPN NameType=Geo",
    "0": "InflClass=Ind",
    "ciph": "NumForm=Digit",
    **dict.fromkeys("anom distort norm bastard obsolete".split(), ""),
}

TABLE = Grammemes(
    "MyStem",
    _CLASSES
    | {russian: meaning for russian, _, meaning in _GRAMMEMES}
    | {latin: meaning for _, latin, meaning in _GRAMMEMES}
    | _NATIONAL_CORPUS,
)

_LATIN = {russian: latin for russian, latin, _ in _GRAMMEMES}
_RUSSIAN_NAME = re.compile(r"(?:\d-)?[а-я]+")
_CASE_NUMBER = "им род парт дат вин твор пр зват ед мн"
_GENDER = "муж жен сред"
_UNINFLECTED = {
    "ADP": "PR",
    "CCONJ": "CONJ",
    "SCONJ": "CONJ",
    "PART": "PART",
    "INTJ": "INTJ",
    "PUNCT": "PUNCT",
}


@lru_cache(20_000)
def _decode(text: str) -> tuple[Tag, ...]:
    shared, _, rest = text.strip().removesuffix(")").partition("(")
    tags = []
    for reading in rest.split("|"):
        grammemes = [name for name in re.split(r"[,= ]", f"{shared},{reading}") if name]
        if not grammemes or grammemes[0] not in _CLASSES:
            raise TagError(f"{text!r} does not start with a MyStem part of speech")
        decoded = TABLE.decode(grammemes)
        if grammemes[0] not in ("S", "INIT"):
            upos = TABLE.decode(grammemes[:1])[0].upos
            decoded = [tag.but(upos, NameType=None) for tag in decoded]
        if "непрош" in grammemes or "inpraes" in grammemes:
            decoded = [resolve_non_past(tag) for tag in decoded]
        tags += decoded
    return tuple(dict.fromkeys(tags))


def decode(text: str) -> list[Tag]:
    """Every reading of a tag in either spelling; `(a|b)` and common gender give several."""
    return list(_decode(text))


def resolve_non_past(tag: Tag) -> Tag:
    """Imperfectives, participles and converbs are present; perfectives and будет are future."""
    present = tag.feats.get("Aspect") == "Imp" or tag.feats.get("VerbForm") != "Fin"
    return tag.but(Tense="Pres" if present else "Fut")


@lru_cache(20_000)
def encode(tag: Tag) -> str:
    word_class, lexical, inflection = _layout(tag)
    right = TABLE.spell(tag, inflection.replace("непрош", "").replace("полн", ""))
    if word_class == "V" and tag.feats.get("Tense") in ("Pres", "Fut"):
        present_of_to_be = tag.upos == "AUX" and tag.feats["Tense"] == "Pres"
        right.insert(0, "наст" if present_of_to_be else "непрош")
    if "полн" in inflection and "Case" in tag.feats and "Variant" not in tag.feats:
        right.insert(sum(name in f"непрош прич {_CASE_NUMBER}" for name in right), "полн")
    return ",".join([word_class, *TABLE.spell(tag, lexical)]) + "=" + ",".join(right)


def encode_latin(tag: Tag) -> str:
    return _RUSSIAN_NAME.sub(lambda name: _LATIN[name[0]], encode(tag))


def _layout(tag: Tag) -> tuple[str, str, str]:
    """The part of speech, and the grammemes that may stand left and right of the equals sign."""
    feats = tag.feats
    agreement = f"{_CASE_NUMBER} {_GENDER} од неод"
    match tag.upos:
        case "NOUN" | "PROPN":
            return "S", f"сокр имя фам отч гео {_GENDER} од неод", _CASE_NUMBER
        case "ADJ" if feats.get("NumType") == "Ord":
            return "ANUM", "", agreement
        case "ADJ":
            return "A", "сокр", f"{_CASE_NUMBER} полн кр срав прев притяж {_GENDER} од неод"
        case "VERB" | "AUX" if feats.get("VerbForm") == "Part":
            forms = f"прош {_CASE_NUMBER} прич полн кр {_GENDER} действ страд од неод"
            return "V", "несов сов пе нп", forms
        case "VERB" | "AUX" if "VerbForm" in feats:
            forms = f"прош инф деепр ед мн изъяв пов 1-л 2-л 3-л {_GENDER}"
            return "V", "несов сов пе нп", forms
        case "AUX":
            return "PART", "", ""
        case "VERB" if "Abbr" in feats:
            return "V", "сокр", ""
        case "VERB":
            return "ADV,прдк", "", ""
        case "PRON":
            return "SPRO", f"ед мн 1-л 2-л 3-л {_GENDER} од неод", _CASE_NUMBER.split(" ед")[0]
        case "DET":
            return "APRO", "", f"{_CASE_NUMBER} кр {_GENDER} од неод"
        case "NUM":
            return "NUM", "", agreement
        case "ADV":
            plain = tag.marks & {PARENTHETICAL, PREDICATIVE} or "PronType" not in feats
            word_class = "ADV" if plain or feats.get("Degree") == "Cmp" else "ADVPRO"
            return word_class, "вводн прдк сокр", "срав"
    return _UNINFLECTED.get(tag.upos, "NONLEX"), "", ""
