"""Everything about a token that needs no context, worked out once per distinct token."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ensemble.adapters.navec import load_navec
from ensemble.adapters.pymorphy import CACHED_WORDS, MAX_WORD_LENGTH, Entry, Pymorphy, load_pymorphy
from ensemble.members.shapes import Shape, shape_entries, shape_of
from ensemble.tagsets import Tag
from ensemble.text.abbreviations import EXPANSIONS
from ensemble.text.spelling import clean, corrected, respell

_PLAIN_WORD = re.compile(r"([А-ЯЁ])?[а-яё]{1,40}")
_LATIN_HEAD = re.compile(r"[A-Za-z][\w-]*-")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?=(?:[оые]?[йемхя]|[ое]?го|[ое]?му|[уы]?ю|ая)$)")
_LONGEST_ACRONYM = 5


class Word(NamedTuple):
    text: str  # cleaned, in the writer's capitals
    spelling: str  # lower case and repaired: what the dictionary was asked
    shape: Shape
    known: bool

    @property
    def is_plain(self) -> bool:
        """A Russian word whose readings depend on its spelling alone."""
        return self.shape <= Shape.UPPER

    @property
    def entries(self) -> tuple[Entry, ...]:
        """Its readings, looked up only now: most words are served from a model's table."""
        spelling, shape = self.spelling, self.shape
        if len(spelling) > MAX_WORD_LENGTH:
            return (Entry(spelling, Tag("X"), 1.0),)
        if not shape.is_russian or spelling[0] == "#":
            return shape_entries(spelling, shape)
        entries = load_pymorphy().entries(spelling)
        if shape == Shape.HASHTAG or spelling in EXPANSIONS:
            entries += shape_entries(spelling, shape)
        if spelling[0].isdigit():
            entries = tuple(map(_with_digits, entries))
        return entries or (Entry(spelling, Tag("X"), 0.0),)

    def recase(self, lemma: str, tag: Tag) -> str:
        """Give a lower-case lemma the capitals that a name or a foreign word should keep."""
        text = self.text
        if not self.shape.is_russian:
            as_written = text[: len(lemma)] if tag.upos == "PROPN" else text
            keeps = as_written.lower() == lemma and self.shape != Shape.ABBREVIATION
            return as_written if keeps else lemma
        if self.shape == Shape.HASHTAG:
            name = lemma.capitalize() if tag.upos == "PROPN" else lemma
            return text if tag.upos == "X" else f"#{name}"
        if self.shape == Shape.UPPER and lemma == self.spelling and self._is_acronym(tag):
            return text
        if tag.upos == "PROPN":
            return self._name(lemma, tag)
        head = text[0] < "а" and _LATIN_HEAD.match(text)
        return head[0] + lemma[head.end() :] if head and "-" in lemma else lemma

    def _is_acronym(self, tag: Tag) -> bool:
        new_and_short = not self.known and len(self.text) <= _LONGEST_ACRONYM
        return "Abbr" in tag.feats or (new_and_short and tag.upos in ("NOUN", "PROPN"))

    def _name(self, lemma: str, tag: Tag) -> str:
        if self.shape == Shape.TITLE:
            if self.text[1:].islower():
                return lemma.capitalize()
            copied = (new.upper() if old.isupper() else new for old, new in zip(self.text, lemma))
            return "".join(copied) + lemma[len(self.text) :]
        if "Abbr" in tag.feats:
            return lemma.upper()
        return "-".join(part if part == "на" else part.capitalize() for part in lemma.split("-"))


class Vocabulary:
    def __init__(self, dictionary: Pymorphy) -> None:
        self.dictionary = dictionary
        self.word = lru_cache(CACHED_WORDS)(self._describe)

    def _describe(self, token: str) -> Word:
        plain = _PLAIN_WORD.fullmatch(token)
        if plain and self.dictionary.knows(spelling := token.lower()):  # most words
            return Word(token, spelling, Shape.TITLE if plain[1] else Shape.LOWER, True)
        text = clean(token)
        spelling = text.lower()
        if len(text) > MAX_WORD_LENGTH:
            shape = Shape.LINK if "/" in text else Shape.CODE
            return Word(text, spelling, shape, True)
        shape = shape_of(text)
        if shape == Shape.CODE and _ORDINAL_ENDING.search(spelling):
            shape, spelling = Shape.LOWER, _ORDINAL_ENDING.sub("-", spelling)
        if not shape.is_russian or text[0] == "#":
            return Word(text, spelling, shape, True)
        known = self.dictionary.knows(spelling)
        if not known and (repaired := respell(spelling, self.dictionary.knows)) != spelling:
            spelling, known = repaired, self.dictionary.knows(repaired)
        if not known and shape == Shape.LOWER and not load_navec().count(spelling):
            repaired = corrected(spelling, self._frequency)
            spelling, known = repaired, repaired != spelling
        if token[0] == "#":
            shape, text = Shape.HASHTAG, f"#{text}"
        return Word(text, spelling, shape, known)

    def _frequency(self, spelling: str) -> int:
        count = load_navec().count(spelling)
        return count if count and self.dictionary.knows(spelling) else 0


def _with_digits(entry: Entry) -> Entry:
    """7-м is written partly in digits, which the dictionary calls an abbreviation."""
    if "NumForm" not in entry.tag.feats:
        return entry
    return entry._replace(tag=entry.tag.but(NumForm="Combi", Abbr=None))


@cache
def load_vocabulary() -> Vocabulary:
    """The one vocabulary of this process, which all members and ensembles share."""
    return Vocabulary(load_pymorphy())


def cleaned(token: str) -> str:
    """A token as members are sent it."""
    return load_vocabulary().word(token).text
