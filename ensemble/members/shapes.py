"""What a token looks like, and the readings that its look alone decides."""

import re
import unicodedata
from enum import IntEnum

from ensemble.adapters.pymorphy import RARE, Entry
from ensemble.tagsets import Tag
from ensemble.text import tokens
from ensemble.text.abbreviations import EXPANSIONS


class Shape(IntEnum):
    # Russian words come first: see `is_russian`.
    LOWER = 0
    TITLE = 1
    UPPER = 2
    HASHTAG = 3
    ABBREVIATION = 4
    INITIAL = 5
    FOREIGN = 6
    FOREIGN_TITLE = 7
    ROMAN = 8
    SMALL_NUMBER = 9
    YEAR = 10
    NUMBER = 11
    FRACTION = 12
    CODE = 13
    PUNCTUATION = 14
    SYMBOL = 15
    MENTION = 16
    LINK = 17

    @property
    def is_russian(self) -> bool:
        return self <= Shape.HASHTAG


_RUSSIAN = r"(?:[\w'’]+-)*[а-яёА-ЯЁ][а-яёА-ЯЁ'’]*"
_PATTERNS = {
    Shape.LOWER: rf"[а-яё]+|[A-Za-z0-9]+-[а-яё]+|(?![A-ZА-ЯЁ]){_RUSSIAN}",
    Shape.UPPER: r"[А-ЯЁ][А-ЯЁ-]*[А-ЯЁ]",
    Shape.TITLE: _RUSSIAN,
    Shape.INITIAL: r"[А-ЯЁ]\.|Дж\.",
    Shape.ABBREVIATION: r"[а-яёА-ЯЁ][а-яёА-ЯЁ.-]*\.",
    Shape.SMALL_NUMBER: r"[0-2]?\d|3[01]",
    Shape.YEAR: r"1\d\d\d|20\d\d",
    Shape.NUMBER: r"\d+",
    Shape.FRACTION: r"\d+[.,/]\d+",
    Shape.ROMAN: r"(?=[IVXХ])[XХ]{0,3}(?:I[XХV]|V?I{0,3})",
    Shape.MENTION: r"@\w.*",
    Shape.HASHTAG: r"#\w.*",
    Shape.LINK: f"{tokens.URL}|{tokens.EMAIL}|{tokens.DOMAIN}",
    Shape.SYMBOL: rf"{tokens.SMILEY}|\)\)+|\(\(+|[%№§#@&]|.\ufe0f?\u20e3",
    Shape.PUNCTUATION: r"``|(?:&#?\w{2,6};)+|_+",
}
_SHAPE = re.compile("|".join(f"(?P<{shape.name}>{rule})" for shape, rule in _PATTERNS.items()))


def shape_of(word: str) -> Shape:
    """The shape of a cleaned token."""
    if match := _SHAPE.fullmatch(word):
        return Shape[match.lastgroup or ""]
    if word[0].isalpha():
        return Shape.FOREIGN_TITLE if word[0].isupper() else Shape.FOREIGN
    if any(map(str.isalnum, word)):
        return Shape.CODE
    is_punctuation = all(unicodedata.category(char)[0] == "P" for char in word)
    return Shape.PUNCTUATION if is_punctuation else Shape.SYMBOL


_CARDINAL = "NUM NumForm=Digit|NumType=Card"
_ORDINAL = "ADJ NumForm=Digit|NumType=Ord"
_FOREIGN = "X Foreign=Yes"
_TAGS = {
    shape: [Tag.parse(tag) for tag in tags]
    for shape, tags in {
        Shape.HASHTAG: ["X"],
        Shape.ABBREVIATION: ["NOUN Abbr=Yes", "ADJ Abbr=Yes", "ADV Abbr=Yes", "VERB Abbr=Yes"],
        Shape.INITIAL: [
            "PROPN Abbr=Yes|NameType=Giv",
            "PROPN Abbr=Yes|NameType=Pat",
            "NOUN Abbr=Yes",
        ],
        Shape.FOREIGN: [_FOREIGN],
        Shape.FOREIGN_TITLE: [_FOREIGN],
        Shape.ROMAN: ["ADJ NumForm=Roman|NumType=Ord", _FOREIGN],
        Shape.SMALL_NUMBER: [_CARDINAL, _ORDINAL],
        Shape.YEAR: [_ORDINAL, _CARDINAL],
        Shape.NUMBER: [_CARDINAL, _ORDINAL],
        Shape.FRACTION: ["NUM NumForm=Digit|NumType=Frac"],
        Shape.CODE: [_CARDINAL, _ORDINAL, "X"],
        Shape.PUNCTUATION: ["PUNCT", "SYM"],
        Shape.SYMBOL: ["SYM", "PUNCT"],
        Shape.MENTION: ["PROPN NameType=Prs"],
        Shape.LINK: ["X", "SYM", _FOREIGN],
    }.items()
}
_UNIT = Tag.parse("NOUN Abbr=Yes")


def shape_entries(spelling: str, shape: Shape) -> tuple[Entry, ...]:
    tags = _TAGS.get(shape, [])
    lemma = spelling[:-1] if shape in (Shape.INITIAL, Shape.ABBREVIATION) else spelling
    entries = [Entry(lemma, tag, 0.5 ** (rank + 1)) for rank, tag in enumerate(tags)]
    if lemma in EXPANSIONS:
        full = Entry(EXPANSIONS[lemma], _UNIT, 0.25, RARE)
        if shape == Shape.ABBREVIATION:
            entries[0] = full._replace(score=0.5)
        else:
            entries.append(full)
    return tuple(entries)
