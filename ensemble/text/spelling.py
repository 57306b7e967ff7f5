"""The standard spelling of a token. Only the copy that members look up is changed."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from ensemble.text.tokens import INVISIBLE, MARKS

_PLAIN = re.compile(r"[А-ЯЁа-яё-]*|[ -~]*")
_RUSSIAN = re.compile(r"[а-яё]", re.IGNORECASE)
_NOISE = re.compile(f"[{MARKS}{INVISIBLE}\x00-\x1f\x7f\ud800-\udfff]")
_OLD_LETTERS = str.maketrans("ѣѢіІѳѲѵѴѐЀѝЍ\u2010\u2011", "еЕиИфФиИеЕиИ--")
_LOOK_ALIKES = str.maketrans("aAeEoOpPcCxXyYkKBHMTëËáéóýÁÉÓi", "аАеЕоОрРсСхХуУкКВНМТёЁаеоуАЕОи")
_ALL_RUSSIAN = re.compile(r"[а-яё]+", re.IGNORECASE)
_STRETCH = re.compile(r"(.)\1{2,}")

# Misspellings and old endings, each accepted only if it makes a dictionary word.
_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"ъ(?=-|$)", ""),
        (r"(?<=..)(то|либо|нибудь|таки)$", r"-\1"),
        (r"^(кое|из)(?=..)", r"\1-"),
        (r"^(по)(?=.+(?:ему|ому|ски)$)", r"\1-"),
        (r"^(в|во)(?=.+[иы]х$)", r"\1-"),
        (r"(?<=[аеиоую])ся$", "сь"),
        (r"аго$", "ого"),
        (r"[ая]го$", "его"),
        (r"ыя$", "ые"),
        (r"(?<=[кгхчшщ])ия$", "ие"),
        (r"^(бе|ра|и|во)з(?=[кпстфхцчшщ])", r"\1с"),
        (r"(?<=[бвдзнс])ь(?=[еёюя])", "ъ"),
        (r"(?<=..[нвтрл])ию$", "ью"),
        (r"ё", "е"),
    ]
]

# What is written for what, when a word is spelled as it sounds.
_SLIPS = [
    (re.compile(f"(?<=.){written}"), meant)
    for written, meant in (
        pair.split(">")
        for pair in r"о>а а>о е>и и>е я>е е>я ы>и э>е з>с с>з д>т т>д б>п п>б ш>щ щ>ш ь> "
        r"тся$>ться ([нслмпр])>{0}{0} (\w)\1>{0}".split()
    )
]
_SHORTEST_CORRECTED = 7  # a shorter word is as likely to be a new one


def clean(word: str) -> str:
    """Drop stress marks and invisible characters; replace old and Latin look-alike letters."""
    if _PLAIN.fullmatch(word):
        return word
    cleaned = _NOISE.sub("", unicodedata.normalize("NFC", word))
    if _RUSSIAN.search(cleaned):
        parts = cleaned.removeprefix("#").translate(_OLD_LETTERS).split("-")
        cleaned = "-".join(map(_without_look_alikes, parts))
    return cleaned or "\ufffd"


def _without_look_alikes(part: str) -> str:
    replaced = part.translate(_LOOK_ALIKES)
    return replaced if _RUSSIAN.search(part) and _ALL_RUSSIAN.fullmatch(replaced) else part


def respell(word: str, is_known: Callable[[str], bool]) -> str:
    """The dictionary word that a cleaned, lower-case, unknown `word` stands for, or itself."""
    known = next((spelling for spelling in _respellings(word) if is_known(spelling)), None)
    return known or (word[:-1] if len(word) > 2 and word.endswith("ъ") else word)


def _respellings(word: str) -> Iterator[str]:
    if _STRETCH.search(word):
        yield _STRETCH.sub(r"\1", word)
        yield _STRETCH.sub(r"\1\1", word)
        yield re.sub(r"(.)\1+", r"\1", word)
    for pattern, replacement in _REPAIRS:
        if pattern.search(word):
            yield pattern.sub(replacement, word)


def corrected(word: str, frequency: Callable[[str], int]) -> str:
    """The commonest word that is one slip of the ear away from an unknown one, or itself."""
    if len(word) < _SHORTEST_CORRECTED:
        return word
    near = (
        word[: found.start()] + meant.format(*found.groups()) + word[found.end() :]
        for written, meant in _SLIPS
        for found in written.finditer(word)
    )
    return max([word, *near], key=frequency)
