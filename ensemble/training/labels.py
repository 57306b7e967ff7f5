"""Harmonise a corpus's labels to the shared tagset, masking what the corpus does not say.

A label is the set of codes that it allows, held as the bits of an integer. A corpus of another
convention is trusted for word class and inflection; the dictionary readings that fit those
supply the rest.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.pymorphy import Entry
from ensemble.members import codes
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import Word, load_vocabulary
from ensemble.selector.proposals import is_impossible
from ensemble.tagsets import Analysis, Tag, conventions, fold, ud

ANYTHING = (1 << codes.CODES) - 1


class Label(NamedTuple):
    allowed: int
    analysis: Analysis | None = None  # the nearest shared analysis, where gold can be trusted
    exact: bool = False  # whether the corpus follows the shared convention itself


def _bits(name: str, values: Iterable[str]) -> int:
    return reduce(or_, (1 << codes.code(name, value) for value in values), 0)


def _categories(names: Iterable[str]) -> int:
    return reduce(or_, (_bits(name, codes.VALUES[name]) for name in names), 0)


def _classes(names: str) -> int:
    return _bits("Class", names.split(","))


@lru_cache(50_000)
def tag_bits(tag: Tag) -> int:
    return reduce(or_, (1 << code for code in codes.encode(tag)))


def as_masks(labels: Iterable[int]) -> NDArray[np.bool_]:
    size = codes.CODES // 8 + 1
    packed = np.frombuffer(b"".join(bits.to_bytes(size, "little") for bits in labels), np.uint8)
    masks = np.unpackbits(packed.reshape(-1, size), axis=1, count=codes.CODES, bitorder="little")
    return masks.astype(np.bool_)


_INFLECTION = ("Case", "Number", "Gender", "Person", "Tense", "Mood")
_CLASS = _categories(["Class"])
_TAIGA_ONLY = _categories(["ExtPos", "Typo"])
_PRONOUN_LIKE = _classes("PRON,DET,ADJ,NUM")
_UNINFLECTED = _classes("ADV,PART,CCONJ,SCONJ,INTJ,VERB,AUX")
_FUNCTION_WORDS = _classes("ADP,ADV,PART,CCONJ,SCONJ,PRON,DET")
_OPENCORPORA_CLASSES = {
    "NOUN": _classes("NOUN,PROPN"),
    "ADJ": _classes("ADJ,DET,VERB Part"),
    "ADJ Short": _classes("ADJ Short,DET Short,VERB Short"),
    "ADJ Cmp": _classes("ADJ Cmp,ADV Cmp"),
    "DET": _PRONOUN_LIKE,
    **{f"VERB {form}": _classes(f"VERB {form},AUX {form}") for form in ud.FEATURES["VerbForm"]},
    **dict.fromkeys(["ADV", "PART", "CCONJ", "INTJ", "VERB"], _UNINFLECTED),
}


def harmonise(word: Word, gold: Analysis | None, convention: str) -> Label:
    """`convention` is taiga, ud (any other treebank), opencorpora or teacher."""
    if gold is None or (convention == "opencorpora" and gold.upos == "X"):
        return Label(ANYTHING)
    tag = ud.restrict(gold.tag)
    lemma = gold.lemma.lower().removeprefix("#") if word.shape.is_russian else word.spelling
    if convention == "taiga":
        return _taiga(word, Analysis(gold.lemma.lower().removeprefix("#") or "#", tag))
    if tag.upos == "AUX" and "VerbForm" in tag.feats and lemma != "быть":
        tag = tag.but("VERB")
    if "Variant" in tag.feats or not word.shape.is_russian:
        tag = tag.but(Case=None) if word.shape.is_russian else tag.only([])
    wanted = _constraint(tag, convention)
    fitting = _fitting(word, lemma, wanted)
    if (not fitting or lemma == "один") and wanted & _PRONOUN_LIKE:
        wider = _fitting(word, lemma, wanted | _PRONOUN_LIKE)
        fitting = wider if any("PronType" in entry.tag.feats for entry in wider) else fitting
    trusted = convention == "ud"
    if fitting:
        return Label(
            union_of(entry.tag for entry in fitting),
            _nearest(word, lemma, fitting[0]) if trusted else None,
        )
    is_name = tag.upos == "PROPN" and word.shape in (Shape.TITLE, Shape.UPPER)
    doubtful = convention == "teacher" or "Number" not in tag.feats
    doubtful = doubtful or is_impossible(word.entries, lemma, tag)  # GSD calls дней a dative
    if not word.shape.is_russian or (word.known and doubtful and not is_name):
        return Label(union_of(entry.tag for entry in word.entries))
    conformed = conventions.nearest(lemma, tag)
    return Label(wanted & ~_absent(tag), conformed if trusted else None)


def with_fixed(allowed: int, *, opens_fixed: bool) -> int:
    """Any treebank shows ExtPos: it is on the first word of a fixed expression, such as так как."""
    absent = _bits("ExtPos", [codes.NONE])
    if opens_fixed:
        return allowed & ~absent
    return allowed & ~_categories(["ExtPos"]) | absent if allowed & _FUNCTION_WORDS else allowed


def _nearest(word: Word, lemma: str, entry: Entry) -> Analysis:
    """Older treebanks have aspect pairs and slips for lemmas; the dictionary overrules those."""
    tag = entry.tag
    if not word.shape.is_russian or tag.feats.get("Degree") == "Sup":
        return Analysis(entry.lemma, tag)
    if word.known and fold(lemma) != fold(entry.lemma) and tag.upos != "PROPN":
        forms = load_vocabulary().dictionary.lexeme_forms(word.spelling)
        if "Abbr" not in tag.feats and (tag.upos == "VERB" or fold(lemma) not in forms):
            return Analysis(entry.lemma, tag)
    return Analysis(lemma, tag)


def _taiga(word: Word, gold: Analysis) -> Label:
    allowed = tag_bits(gold.tag)
    if "Abbr" in gold.feats and word.shape.is_russian:
        # Unlike Taiga, we give an acronym such as США its case.
        allowed |= _categories(["Case", "Number", "Gender", "Animacy"])
    return Label(allowed, gold, exact=True)


@lru_cache(20_000)
def _constraint(tag: Tag, convention: str) -> int:
    word_class = codes.word_class(tag)
    classes = _bits("Class", [word_class])
    if convention == "opencorpora":
        classes = _OPENCORPORA_CLASSES.get(word_class, classes)
    allowed = ANYTHING & ~_CLASS | classes
    lexical = ["Animacy"] * (tag.upos in ("NOUN", "PROPN")) + ["Aspect"] * (tag.upos == "VERB")
    for name in (*_INFLECTION, *lexical):
        if value := tag.feats.get(name):
            same = [other for other in codes.VALUES[name] if ud.SAME_VALUE.get(other) == value]
            allowed = allowed & ~_categories([name]) | _bits(name, [value, codes.NONE, *same])
    return allowed


def _absent(tag: Tag) -> int:
    """The values that `_constraint` tolerates in a reading, though the tag says otherwise."""
    given = [name for name in _INFLECTION if name in tag.feats]
    given += ["Animacy"] * ("Animacy" in tag.feats and tag.upos in ("NOUN", "PROPN"))
    return _categories(given) & ~tag_bits(tag)


def _fitting(word: Word, lemma: str, wanted: int) -> list[Entry]:
    fitting = [entry for entry in word.entries if not tag_bits(entry.tag) & ~wanted]
    if not fitting and word.known:  # the dictionary knows these better than a corpus does
        wanted |= _categories(["Animacy", "Aspect"])
        fitting = [entry for entry in word.entries if not tag_bits(entry.tag) & ~wanted]
    return [entry for entry in fitting if fold(entry.lemma) == fold(lemma)] or fitting


def union_of(tags: Iterable[Tag]) -> int:
    return reduce(or_, map(tag_bits, tags), _TAIGA_ONLY)
