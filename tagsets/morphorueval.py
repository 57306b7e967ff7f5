"""The tagset of MorphoRuEval-2017: "VERB Mood=Ind|Number=Sing|Tense=Notpast|VerbForm=Fin"."""

from ensemble.tagsets import ud
from ensemble.tagsets.analysis import PARENTHETICAL, Analysis, Tag, fold
from ensemble.tagsets.grammemes import Grammemes
from ensemble.tagsets.mystem import resolve_non_past

_FEATURES = (
    "Animacy Aspect Case Degree Gender Mood Number NumForm Person Tense Variant VerbForm Voice"
).split()

TABLE = Grammemes(
    "MorphoRuEval",
    {upos: upos for upos in ud.UPOS}
    | {f"{name}={value}": f"{name}={value}" for name in _FEATURES for value in ud.FEATURES[name]}
    | {
        "CONJ": "CCONJ",
        "H": "ADV parenthetical",
        "Tense=Notpast": "Tense=Pres/Fut",
        "Variant=Brev": "Variant=Short",
        "Variant=Full": "",
        "Form=Digit": "NumForm=Digit",
        "Number=Ptan": "Number=Plur plural-only",
        "Number=Coll": "Number=Sing singular-only",
    },
)

_CLASSES = {"CCONJ": "CONJ", "SCONJ": "CONJ", "AUX": "VERB", "SYM": "X"}
_NOT_DETERMINERS = {"сам": "ADJ", "самый": "ADJ", "остальной": "ADJ", "один": "NUM"}
_ADJECTIVE = ("Case", "Gender", "Number", "Animacy", "Variant", "Degree")
_SHORT_NEUTER = Tag.parse("ADJ Degree=Pos|Gender=Neut|Number=Sing|Variant=Short")


def decode(text: str) -> list[Tag]:
    tags = TABLE.decode(piece for piece in text.replace("|", " ").split() if piece != "_")
    if len(tags) > 1 and "Aspect" in tags[0].feats:
        return [resolve_non_past(tags[0])]
    return tags


def encode(tag: Tag) -> str:
    return ud.encode(convert(Analysis("", tag)))


def convert(analysis: Analysis) -> Tag:
    """The task's tag for a shared analysis. The lemma settles the closed classes."""
    lemma, tag = fold(analysis.lemma), analysis.tag
    feats = tag.feats
    tag = tag.but(Case=ud.SAME_VALUE.get(feats.get("Case", ""), feats.get("Case")))
    if feats.get("NumForm") in ("Digit", "Roman"):
        return Tag("NUM").but(NumForm="Digit")
    if tag.upos in ("VERB", "AUX") and "VerbForm" not in feats:
        return _uninflected_verb(lemma, tag)
    if tag.upos == "DET" and lemma in _NOT_DETERMINERS:
        tag = tag.but(_NOT_DETERMINERS[lemma])
    if tag.upos == "ADJ" or feats.get("VerbForm") == "Part":
        degree = "Cmp" if feats.get("Degree") == "Cmp" else "Pos"
        return Tag("ADJ", tag.only(_ADJECTIVE).but(Degree=degree).feats)
    if tag.upos == "ADV" and PARENTHETICAL in tag.marks and "Degree" not in feats:
        return Tag("H")
    tense = "Notpast" if feats.get("Tense") in ("Pres", "Fut") else feats.get("Tense")
    degree = "Cmp" if feats.get("Degree") == "Cmp" else "Pos"
    changes = {"Tense": tense, "NumForm": None, "Degree": degree if tag.upos == "ADV" else None}
    return Tag(_CLASSES.get(tag.upos, tag.upos), tag.only(_FEATURES).but(**changes).feats)


def _uninflected_verb(lemma: str, tag: Tag) -> Tag:
    if tag.upos == "AUX":
        return Tag("PART")
    if lemma in ("нет", "нету"):
        return Tag.parse("VERB Mood=Ind|Number=Sing|Person=3|Tense=Notpast|VerbForm=Fin")
    return _SHORT_NEUTER if lemma.endswith("но") else Tag.parse("ADV Degree=Pos")
