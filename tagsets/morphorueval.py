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

# The task's closed classes, by its own word lists. Another function word is an adverb there,
# and another determiner an adjective.
_DETERMINERS = frozenset(
    """
    ваш весь всякий всяк другой его ее иной ихний их каждый каков какой кой который любой многий
    мой наш некий некоторый немногий никакой ничей оный прочий свой сей таков такой твой тот чей
    этакий этот
    """.split()
)
_PARENTHETICALS = frozenset(
    """
    вестимо впрочем имхо кажись короче наверно наверное однако пожалуй правда право притом
    разумеется следовательно
    """.split()
)
_FUNCTION_WORDS = frozenset(
    """
    а абы аж аки б бишь благо буде будто бы ведь вон вот вроде да дабы даже дескать едва ежели если
    ж же зато и ибо или иль именно иначе ка кабы как когда коли коль ладно ли либо лишь ль мол не
    нежели нет неужели неужто ни но ну однако пожалуйста пока покуда поскольку пускай пусть раз
    разве словно так таки тем то только точно уж хоть хотя чем что чтоб чтобы это якобы
    """.split()
)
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
    if lemma == "себя":
        tag = tag.but(Number="Sing")
    if lemma in _PARENTHETICALS and PARENTHETICAL in tag.marks:
        return Tag("H")
    if lemma and tag.upos == "DET" and lemma.partition("-")[0] not in _DETERMINERS:
        tag = tag.but("NUM" if lemma == "один" else "ADJ")
    if lemma.isalpha() and tag.upos in ("PART", "CCONJ", "SCONJ") and lemma not in _FUNCTION_WORDS:
        tag = Tag("ADV")
    if tag.upos == "ADJ" or feats.get("VerbForm") == "Part":
        degree = "Cmp" if feats.get("Degree") == "Cmp" else "Pos"
        return Tag("ADJ", tag.only(_ADJECTIVE).but(Degree=degree).feats)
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
