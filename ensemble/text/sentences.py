"""Find where sentences end in a paragraph's tokens.

No rule looks back past the start of its sentence, so text may be cut there and streamed.
"""

import re
from collections.abc import Callable

from ensemble.text.abbreviations import LEADING, TRAILING
from ensemble.text.tokens import DASHES, PICTURES, SMILEY, Tokens

LONGEST_RUN_ON = 1000

_EMOTION = re.compile(rf"[{PICTURES}]|{SMILEY}|\)\)|\(\(")
_STOPS = frozenset(".!?…")
_CLOSERS = frozenset(["»", "”", "’", "]", ")", "''"])
_STRAIGHT_QUOTES = frozenset(['"', "'", "“"])
_OPENERS = frozenset(["«", "„", "(", "[", "``"]) | _STRAIGHT_QUOTES | DASHES
_LOOK_BACK = 60


def sentence_ends(tokens: Tokens, is_common_word: Callable[[str], bool]) -> list[int]:
    """The index after each sentence's last token.

    `is_common_word` says that a capitalised word is no name, which tells a letter that ends
    a sentence from an initial.
    """
    words = tokens.words
    ends: list[int] = []
    start = 0
    for index in [i for i, word in enumerate(words) if not word.isalnum() and word != ","]:
        while index - start >= LONGEST_RUN_ON:
            start += LONGEST_RUN_ON
            ends.append(start)
        if index <= start or words[index][-1].isalnum():
            continue
        before = words[max(start, index - _LOOK_BACK) : index]
        if words[index][-1] in _STOPS or _is_emotion(before, words[index]):
            end = _past_closers(tokens, index + 1)
            if end < len(words) and _ends_sentence(tokens, before, index, end, is_common_word):
                ends.append(start := end)
    return ends + run_on_ends(start, len(words))


def run_on_ends(start: int, stop: int) -> list[int]:
    return [*range(start + LONGEST_RUN_ON, stop, LONGEST_RUN_ON), stop] if stop > start else []


def _is_emotion(before: list[str], word: str) -> bool:
    """An emoji or a smiley; a lone bracket is one when nothing opened it."""
    if word == ")":
        return "(" not in before and len(before[-1]) > 1
    return bool(_EMOTION.match(word))


def _past_closers(tokens: Tokens, end: int) -> int:
    """Closing quotes, brackets and emoji stay with the sentence before them."""
    words, _, gaps = tokens
    limit = min(end + 8, len(words))
    while end < limit:
        word = words[end]
        touches = not gaps[end - 1] and (word in _STRAIGHT_QUOTES or word[0] in ".!?…&")
        is_bullet = gaps[end - 1] and not gaps[end] and word[0] > "…" and end + 1 < len(words)
        if is_bullet or not (touches or word in _CLOSERS or _EMOTION.match(word)):
            break
        end += 1
    return end


def _ends_sentence(
    tokens: Tokens, before: list[str], index: int, end: int, is_common_word: Callable[[str], bool]
) -> bool:
    words, _, gaps = tokens
    word, previous = words[index], before[-1]
    ahead = (later for later in words[end : end + 4] if later not in _OPENERS)
    opening = next((later for later in ahead if not _EMOTION.match(later)), "")
    if not opening or not (opening[0].isalnum() or opening[0] in "@#&"):
        return False
    capital = opening[0].isupper()
    if word[-1] not in _STOPS:
        return (capital or opening[0] == "@") and any(each[0].isalpha() for each in before)
    if word[0].isalpha():
        return capital and _abbreviation_ends(previous, word[:-1], opening, is_common_word)
    if word == "." and previous.isdigit() and len(previous) <= 2:  # perhaps an item of a list
        starts_line = len(before) == 1 or before[-2] in (":", ";") or "\n" in gaps[index - 2]
        if starts_line:
            return False
    if not gaps[end - 1] and not (capital and len(opening) > 1):
        return False
    if capital or opening[0] in "@&":
        return True
    # In lower case, only a bare stop ends a sentence: «Стой!» — крикнул он.
    if end > index + 1 or words[end] in _OPENERS or opening[0] == "#":
        return False
    if word == ".":
        return opening[0].isdigit() or not previous.isalpha() or is_common_word(previous.lower())
    writes_no_capitals = not any(each[0].isupper() for each in before)
    return word[-1] in "!?" and (opening[0].isdigit() or writes_no_capitals)


def _abbreviation_ends(
    previous: str, stem: str, opening: str, is_common_word: Callable[[str], bool]
) -> bool:
    lower = stem.lower()
    if lower in LEADING or opening.endswith("."):
        return False
    closes_pair = f"{previous}{lower}" in ("т.д", "т.п", "н.э")
    if closes_pair or lower in TRAILING or (stem.islower() and previous[0].isdigit()):
        return True
    is_pair = len(previous) == 2 and previous[1] == "."
    return not is_pair and opening.isalpha() and is_common_word(opening.lower())
