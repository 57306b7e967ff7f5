"""Cut text into tokens as UD Taiga does, keeping exact offsets."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from ensemble.text.abbreviations import DOUBTFUL, LEADING, ONE_LETTER_WORDS, TRAILING

MARKS = "\u0300-\u036f\u0483-\u0487"
INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff"
PICTURES = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2900-\u297f\u2b00-\u2bff\U0001f000-\U0001faff"
PICTURE_MODIFIERS = "\u200d\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f"
HYPHENS = "-\u2010\u2011"
DASHES = frozenset(["-", "--", "–", "—"])
CLOSING_QUOTE = {"«": "»", '"': '"', "“": "”", "„": "“"}

_PART = rf"[^\W_]+(?:[{MARKS}]+[^\W_]*|[{INVISIBLE}'’_]+[^\W_]+)*+"
URL = r"(?i:https?://|ftp://|www\.)[^\s<>«»\"" + PICTURES + r"]*[\w/=#]"
EMAIL = r"[A-Za-z0-9][\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"
DOMAIN = (
    r"[\w-]{1,63}(?:\.[\w-]{1,63}){0,3}\.(?:ru|com|org|net|info|su|ua|by|kz|io|me|рф)\b"
    r"(?:/[\w./?&=%#-]*[\w/])?"
)
SMILEY = r"[:;=]-?(?:\)+|\(+(?!\w)|[DPР3*]+(?!\w))|\^_*\^|<3(?!\d)"

_TOKEN = re.compile(
    "(?! )("  # or every kind of token is tried at every space
    + "|".join(
        [
            # Most tokens, so tried first.
            r"[А-ЯЁа-яё]++(?=[ ,:»)?!]|\.\s)|[,«»—–\"]|\.(?=\s)",
            URL,
            EMAIL,
            DOMAIN,
            rf"@\w+(?:[.-][A-Za-z0-9_]+)*|#\w[\w{MARKS}]*(?:-\w+)*",
            r"[\d#*]\ufe0f?\u20e3",
            r"\d+(?:[.,:/]\d+)++(?:-[а-яё]+)?",
            r"\d+(?=-\d)",
            r"\d+(?=(?:гг?|кг|км|мм|см|мл|руб|р|тыс|млн|млрд|шт|мин|ч|л)\b)",
            rf"{_PART}(?:[{HYPHENS}](?!\d+\b){_PART})*+",
            rf"[{PICTURES}][{PICTURES}{PICTURE_MODIFIERS}]*",
            SMILEY,
            r"[.!?…]+|-+|\)+|\(\(+|``|''|\*+|_+|~+|(?:&#?\w{2,6};)+",
            rf"[^\s{INVISIBLE}\x00-\x1f\x7f][{MARKS}{PICTURE_MODIFIERS}]*",
        ]
    )
    + ")"
)
_HYPHEN = re.compile(f"([{HYPHENS}])")


class Tokens(NamedTuple):
    """Parallel lists: the tokens, where each starts, and the white space after each."""

    words: list[str]
    starts: list[int]
    gaps: list[str]


def tokenize(text: str, is_one_word: Callable[[str], bool], offset: int = 0) -> Tokens:
    """Split text that starts at `offset`. `is_one_word` keeps a hyphenated word whole."""
    pieces = _TOKEN.split(text)
    words, gaps = pieces[1::2], pieces[2::2]
    special = [
        index
        for index, word in enumerate(words)
        if not word.isalpha() and (word == "." or len(word) > 2)
    ]
    if special:
        words, gaps = _regroup(words, gaps, special, is_one_word)
        pieces = [pieces[0], *words, *gaps]
        pieces[1::2], pieces[2::2] = words, gaps
    return Tokens(words, list(accumulate(map(len, pieces), initial=offset))[1:-1:2], gaps)


def _regroup(
    words: list[str], gaps: list[str], special: list[int], is_one_word: Callable[[str], bool]
) -> tuple[list[str], list[str]]:
    """Give abbreviations their full stop, and cut loose compounds at their hyphens."""
    new_words: list[str] = []
    new_gaps: list[str] = []
    copied = 0
    for index in special:
        word = words[index]
        new_words += words[copied:index]
        new_gaps += gaps[copied:index]
        copied = index
        if word == ".":
            if index and not gaps[index - 1] and _is_abbreviation(words, index - 1):
                new_words[-1] += "."
                new_gaps[-1] = gaps[index]
                copied += 1
        elif word[0].isalpha() and _HYPHEN.search(word) and not is_one_word(word):
            parts = _HYPHEN.split(word)
            new_words += parts
            new_gaps += [""] * (len(parts) - 1) + [gaps[index]]
            copied += 1
    return new_words + words[copied:], new_gaps + gaps[copied:]


def _is_abbreviation(words: list[str], index: int) -> bool:
    word = words[index]
    if len(word) > 7 or not word[0].isalpha():
        return False
    following = words[index + 2] if index + 2 < len(words) else ""
    goes_on = following[:1].islower() or following[:1].isdigit() or following in (",", ";", ":")
    lower = word.lower()
    if len(word) == 1:
        return word != "я" and (word.isupper() or lower not in ONE_LETTER_WORDS or goes_on)
    if lower in DOUBTFUL:
        if index and words[index - 1] == "(":
            return True
        after_number = index > 0 and words[index - 1][0].isdigit()
        before_name = lower in ("им", "см", "ген") and following.istitle() and not after_number
        return goes_on or (before_name and _name_belongs_to_it(words, index))
    return lower in LEADING or lower in TRAILING


def _name_belongs_to_it(words: list[str], index: int) -> bool:
    """Tell "театр им. Пушкина" from "доволен им. Пушкин ушёл" by the case of the name."""
    name = words[index + 2]
    return len(name) == 1 or name.endswith(("а", "я", "ого", "ой"))
