"""Bring any tagger's UD analysis to the conventions of Taiga 2.16."""

from functools import lru_cache

from ensemble.tagsets import closed_classes as closed
from ensemble.tagsets import ud
from ensemble.tagsets.analysis import PARENTHETICAL, PREDICATIVE, Analysis, Feats, Tag, fold

_INFLECTION = ("Case", "Gender", "Number", "Animacy", "Variant")
_PRONOUN_LIKE = ("PRON", "DET", "ADJ", "NUM")
_LISTED = frozenset().union(
    closed.PRONOUNS,
    closed.DETERMINERS,
    closed.ADVERBS,
    closed.COORDINATORS,
    closed.EITHER_CONJUNCTION,
    closed.CONDITIONAL,
    closed.NEGATIVE,
    closed.PREDICATIVE_VERBS,
    closed.COLLECTIVE,
    ["быть", "два"],
)


def nearest(lemma: str, tag: Tag) -> Analysis:
    """The shared analysis for a tagger's, keeping its part of speech where convention allows."""
    found = variants(lemma_class(lemma), tag)
    if len(found) == 1:
        return Analysis(found[0][0] or lemma, found[0][1])
    kind = tag.feats.get("PronType")
    new, best = min(
        found, key=lambda v: (v[1].upos != tag.upos, v[1].feats.get("PronType") != kind)
    )
    return Analysis(new or lemma, best)


def lemma_class(lemma: str) -> str:
    """All that `variants` needs of a lemma, so that open-class words share its cache."""
    key = fold(lemma)
    if key in _LISTED or key.endswith(closed.INDEFINITE_ENDINGS) or key.startswith("кое-"):
        return key
    return "-ся" if key.endswith(("ся", "сь")) else ""


@lru_cache(50_000)
def variants(key: str, tag: Tag) -> tuple[tuple[str, Tag], ...]:
    """The shared tags for a lemma class, each with a new lemma where convention changes it."""
    tag = ud.restrict(tag)
    if tag.upos in _PRONOUN_LIKE and (pronouns := _pronouns(key, tag)):
        return tuple(pronouns)
    return tuple(("", variant) for variant in _other_words(key, tag))


def _listed(table: dict[str, list[str]], key: str) -> list[Feats]:
    """A word's lexical features; кто-то and кое-какой take those of their base."""
    base = key.removeprefix("кое-").partition("-")[0]
    found = [Feats.parse(feats) for feats in table.get(base, [])]
    return found if base == key or not found else [Feats({**found[0], "PronType": "Ind"})]


def _pronouns(key: str, tag: Tag) -> list[tuple[str, Tag]]:
    inflected = tag.only(_INFLECTION)
    if key in closed.UNINFLECTED_POSSESSIVES:
        inflected = Tag("DET")
    elif key == "себя":
        inflected = tag.only(["Case"])
    elif key in ("я", "мы", "ты", "вы", "они"):
        inflected = tag.only(["Case", "Number"])
    elif key in ("он", "она", "оно"):
        inflected = tag.only(["Case", "Gender", "Number"])
    elif tag.feats.get("Number") == "Plur":
        inflected = inflected.but(Gender=None)
    found = [("", inflected.but("DET", **feats)) for feats in _listed(closed.DETERMINERS, key)]
    found += [("", inflected.but("PRON", **feats)) for feats in _listed(closed.PRONOUNS, key)]
    if key == "один":
        found.append(("", inflected.but("NUM", NumForm="Word", NumType="Card")))
    kind = inflected.feats.get("Gender") or inflected.feats.get("Number", "")
    if lemma := closed.NOMINALISED.get((key, kind)):
        animacy = "Anim" if kind == "Plur" else "Inan"
        if inflected.feats.get("Animacy", animacy) == animacy:
            found.append((lemma, found[0][1].but("PRON", Animacy=animacy)))
    return found


def _other_words(key: str, tag: Tag) -> list[Tag]:
    negative = "Neg" if key in closed.NEGATIVE else None
    if key in ("бы", "б") and tag.upos in ("PART", "AUX"):
        return [Tag("AUX").but(Mood="Cnd")]
    if key in closed.PREDICATIVE_VERBS and tag.upos == "ADV":
        return [tag.only([]).but("VERB", Polarity=negative)]
    match tag.upos:
        case "VERB" | "AUX" if PREDICATIVE in tag.marks:
            return [tag.only([]).but(Polarity=negative)]
        case "VERB" | "AUX":
            return _verbs(key, tag)
        case "ADJ":
            return [_adjective(tag)]
        case "ADV":
            plain = tag.but(Degree=tag.feats.get("Degree", "Pos"))
            pronominal = [plain.but(**feats) for feats in _listed(closed.ADVERBS, key)]
            return pronominal or [plain] + [tag.only([])] * (PARENTHETICAL in tag.marks)
        case "NUM" if tag.feats.get("NumForm", "Word") == "Word" and "Case" in tag.feats:
            kind = "Sets" if key in closed.COLLECTIVE else tag.feats.get("NumType", "Card")
            marked = "Gender" in tag.feats or tag.feats.get("Animacy") == "Anim"
            animacy = tag.feats.get("Animacy") if marked else None
            tag = tag.but(NumForm="Word", NumType=kind, Animacy=animacy)
            if key == "два" and "Gender" not in tag.feats:  # двух takes its noun's, as две does
                return [tag.but(Gender=gender) for gender in ud.FEATURES["Gender"]]
            return [tag]
        case "CCONJ" | "SCONJ" if key in closed.EITHER_CONJUNCTION:
            return [Tag("SCONJ"), Tag("CCONJ")]
        case "CCONJ" | "SCONJ" if key in closed.COORDINATORS:
            return [Tag("CCONJ").but(Polarity=negative)]
        case "CCONJ" | "SCONJ":
            return [Tag("SCONJ").but(Mood="Cnd" if key in closed.CONDITIONAL else None)]
        case "PART" if key == "все":
            return [*_other_words(key, Tag("ADV")), tag]
        case "PART":
            return [tag.but(Polarity=negative or tag.feats.get("Polarity"))]
        case "ADP":
            return [tag.but(Case=None)]
    return [tag]


def _adjective(tag: Tag) -> Tag:
    feats = tag.feats
    if feats.get("NumType") == "Ord":
        tag = tag.but(Degree=None, NumForm=feats.get("NumForm", "Word"))
    else:
        tag = tag.but(Degree=feats.get("Degree", "Pos"))
    return _agreeing(tag)


def _agreeing(tag: Tag) -> Tag:
    """Plurals have no gender, short forms no case, and only the accusative shows animacy."""
    feats = tag.feats
    plural = feats.get("Number") == "Plur"
    shows_animacy = feats.get("Case") == "Acc" and (plural or feats.get("Gender") == "Masc")
    return tag.but(
        Gender=None if plural else feats.get("Gender"),
        Case=None if "Variant" in feats else feats.get("Case"),
        Animacy=feats.get("Animacy") if shows_animacy else None,
    )


def _verbs(key: str, tag: Tag) -> list[Tag]:
    form = tag.feats.get("VerbForm")
    if form == "Part":
        tag = _agreeing(tag.but(Reflex="Yes", Voice="Act") if key == "-ся" else tag)
    elif form and (key or "Voice" not in tag.feats):
        tag = tag.but(Voice="Mid" if key == "-ся" else "Act")
    if key != "быть":
        return [tag.but("VERB")]  # older treebanks call стать and являться auxiliaries
    if form == "Fin" and tag.feats.get("Tense") != "Pres":
        tag = tag.but(Aspect=None)
    return [tag, tag.but("AUX" if tag.upos == "VERB" else "VERB")]
