"""OpenCorpora, the tagset of pymorphy: "NOUN,inan,femn sing,gent"."""

import re

from ensemble.tagsets.analysis import PARENTHETICAL, PREDICATIVE, Tag
from ensemble.tagsets.grammemes import Grammemes

_DROPPED = """
    POST ANim GNdr NMbr CAse ASpc TRns PErs TEns MOod INvl VOic Adjx Af-p Anph Arch Cmp2 Coun Dist
    Dmns Erro Fimp Hypo Impe Impx Infr Inmx Litr Ms-f Mult Prdx Qual Ques Refl Slng Subx Vpre
    V-be V-bi V-ej V-en V-ey V-ie V-oy V-sh
"""

TABLE = Grammemes(
    "OpenCorpora",
    {
        "NOUN": "NOUN",
        "ADJF": "ADJ",
        "ADJS": "ADJ Variant=Short",
        "COMP": "ADJ Degree=Cmp",
        "VERB": "VERB VerbForm=Fin",
        "INFN": "VERB VerbForm=Inf",
        "PRTF": "VERB VerbForm=Part",
        "PRTS": "VERB VerbForm=Part Variant=Short",
        "GRND": "VERB VerbForm=Conv",
        "NUMR": "NUM",
        "ADVB": "ADV",
        "NPRO": "PRON",
        "PRED": "VERB predicative",
        "PREP": "ADP",
        "CONJ": "CCONJ",
        "PRCL": "PART",
        "INTJ": "INTJ",
        "PNCT": "PUNCT",
        "SYMB": "SYM",
        "NUMB": "NUM NumForm=Digit",
        "intg": "NumType=Card",
        "real": "NumType=Frac",
        "TIME": "NUM NumForm=Digit",
        "DATE": "NUM NumForm=Digit",
        "ROMN": "ADJ NumForm=Roman NumType=Ord",
        "LATN": "X Foreign=Yes",
        "GREK": "X Foreign=Yes",
        "HANI": "X Foreign=Yes",
        "UNKN": "X",
        "anim": "Animacy=Anim",
        "inan": "Animacy=Inan",
        "masc": "Gender=Masc",
        "femn": "Gender=Fem",
        "neut": "Gender=Neut",
        "ms-f": "Gender=Masc/Fem",
        "sing": "Number=Sing",
        "plur": "Number=Plur",
        "Sgtm": "singular-only",
        "Pltm": "plural-only",
        "Fixd": "InflClass=Ind",
        "nomn": "Case=Nom",
        "gent": "Case=Gen",
        "gen1": "Case=Gen",
        "gen2": "Case=Par",
        "datv": "Case=Dat",
        "accs": "Case=Acc",
        "acc2": "Case=Acc",
        "ablt": "Case=Ins",
        "loct": "Case=Loc",
        "loc1": "Case=Loc",
        "loc2": "Case=Loc",
        "voct": "Case=Voc",
        "Abbr": "Abbr=Yes",
        "Init": "Abbr=Yes",
        "Name": "PROPN NameType=Giv",
        "Surn": "PROPN NameType=Sur",
        "Patr": "PROPN NameType=Pat",
        "Geox": "PROPN NameType=Geo",
        "Orgn": "PROPN NameType=Com",
        "Trad": "PROPN NameType=Pro",
        "Supr": "Degree=Sup",
        "Apro": "DET",
        "Anum": "NumType=Ord",
        "Coll": "NumType=Sets",
        "Poss": "Poss=Yes",
        "Prnt": "parenthetical",
        "perf": "Aspect=Perf",
        "impf": "Aspect=Imp",
        "tran": "transitive",
        "intr": "intransitive",
        "1per": "Person=1",
        "2per": "Person=2",
        "3per": "Person=3",
        "incl": "Person=1 Number=Plur",
        "excl": "Person=2",
        "pres": "Tense=Pres",
        "past": "Tense=Past",
        "futr": "Tense=Fut",
        "indc": "Mood=Ind",
        "impr": "Mood=Imp",
        "actv": "Voice=Act",
        "pssv": "Voice=Pass",
        **dict.fromkeys(_DROPPED.split(), ""),
    },
)

_CLASSES = {
    "NOUN": "NOUN",
    "PROPN": "NOUN",
    "PRON": "NPRO",
    "ADP": "PREP",
    "CCONJ": "CONJ",
    "SCONJ": "CONJ",
    "PART": "PRCL",
    "INTJ": "INTJ",
    "PUNCT": "PNCT",
    "SYM": "SYMB",
}
_VERB_FORMS = {"Fin": "VERB", "Inf": "INFN", "Part": "PRTF", "Conv": "GRND"}
_CASES = "nomn gent gen2 datv accs ablt loct voct"


def decode(text: str) -> list[Tag]:
    grammemes = re.split(r"[, ]+", text.strip())
    return [_repaired(tag, grammemes[0]) for tag in TABLE.decode(grammemes)]


def _repaired(tag: Tag, word_class: str) -> Tag:
    """Undo what a grammeme means only with another part of speech."""
    if word_class in ("ADJF", "ADJS") and tag.upos == "PROPN":
        return tag.but("ADJ", NameType=None)
    if word_class == "CONJ" and PARENTHETICAL in tag.marks:
        return tag.but("ADV")
    if PREDICATIVE in tag.marks:
        return tag.only([])
    if word_class == "VERB" and "Person" not in tag.feats and tag.feats.get("Tense") != "Past":
        return tag.but(Person="3")  # impersonal: хочется
    return tag


def encode(tag: Tag) -> str:
    word_class = _word_class(tag)
    if word_class in ("NUMB", "ROMN", "LATN", "UNKN", "PRCL"):
        return word_class
    lexical = "Abbr Fixd Name Surn Patr Geox Orgn Trad Sgtm Pltm Prnt perf impf tran intr"
    inflection = f"sing plur {_CASES}"
    if tag.upos in ("NOUN", "PROPN"):
        lexical = f"anim inan masc femn neut {lexical}"
    else:
        inflection = f"anim inan masc femn neut {inflection}"
    if word_class == "ADJF":
        lexical += " Supr Anum" + " Poss" * (tag.upos == "ADJ")
    if word_class in ("PRTF", "PRTS"):
        lexical += " pres past actv pssv"
    elif tag.feats.get("Mood") == "Imp":
        inflection += " impr incl excl"
    else:
        inflection += " 1per 2per 3per pres past futr indc"
    left = [word_class, *["Apro"] * (tag.upos == "DET"), *TABLE.spell(tag, lexical)]
    return f"{','.join(left)} {','.join(TABLE.spell(tag, inflection))}".strip()


def _word_class(tag: Tag) -> str:
    feats = tag.feats
    short = "Variant" in feats
    if feats.get("NumForm") in ("Digit", "Roman"):
        return "NUMB" if feats["NumForm"] == "Digit" else "ROMN"
    match tag.upos:
        case "VERB" | "AUX" if "VerbForm" in feats:
            return "PRTS" if short else _VERB_FORMS[feats["VerbForm"]]
        case "VERB" | "AUX":
            return "PRCL" if feats.get("Mood") == "Cnd" else "PRED"
        case "ADJ" | "ADV" if feats.get("Degree") == "Cmp" and "Case" not in feats:
            return "COMP"
        case "ADJ" | "DET":
            return "ADJS" if short else "ADJF"
        case "ADV":
            return "ADVB"
        case "NUM":
            return "NUMR"
    return _CLASSES.get(tag.upos, "LATN" if "Foreign" in feats else "UNKN")
