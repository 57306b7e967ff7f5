"""What a network sees of a word. Training and tagging both build it here."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.navec import load_navec
from ensemble.adapters.pymorphy import Entry
from ensemble.members import codes
from ensemble.members.vocabulary import Word
from ensemble.tagsets import Tag
from ensemble.tagsets.analysis import PARENTHETICAL, TRANSITIVE

BUCKETS = 1 << 16
PIECES = 7
LEMMA_PIECES = 2  # the last pieces, which say nothing of a word's inflection

_FREQUENT_FORMS = 4_000
_FREQUENT_LEMMAS = 25_000
_CASES, _NUMBERS = len(codes.VALUES["Case"]), len(codes.VALUES["Number"])
CASE_WITH_NUMBER = slice(codes.CODES, codes.CODES + _CASES * _NUMBERS)
PROFILE = CASE_WITH_NUMBER.stop + 4
KNOWN = PROFILE - 1


class WordInputs(NamedTuple):
    """One row per word."""

    navec_ids: NDArray[np.int64]  # of the form and of its likeliest lemma
    pieces: NDArray[np.int64]  # hashed endings, beginning, form and lemma; 0 is none
    shapes: NDArray[np.int64]
    profiles: NDArray[np.float16]  # how far the dictionary admits each value


def word_inputs(words: Sequence[Word]) -> WordInputs:
    navec = load_navec()
    numbers: list[int] = []
    readings = [word.entries for word in words]
    for word, entries in zip(words, readings, strict=True):
        form, lemma = word.spelling.replace("ё", "е"), entries[0].lemma
        form_id, lemma_id = navec.find(word.spelling), navec.find(lemma)
        named = form_id < _FREQUENT_FORMS or not word.shape.is_russian
        ending = form[-4:].encode("utf-16-le")
        numbers += (
            lemma_id if form_id == navec.unknown else form_id,
            lemma_id,
            word.shape,
            word.known,
            crc32(ending[-2:], 1),
            crc32(ending[-4:], 2),
            crc32(ending[-6:], 3),
            crc32(ending, 4),
            crc32(form.encode(), 5) if named and len(form) < 16 else 0,
            crc32(form[:3].encode(), 6),
            crc32(lemma.encode(), 7) if lemma_id < _FREQUENT_LEMMAS else 0,
        )
    table = np.array(numbers, np.int64).reshape(len(words), -1)
    profiles = _profiles(readings)
    profiles[:, KNOWN] = table[:, 3]
    return WordInputs(
        table[:, :2], table[:, 4:] % BUCKETS, table[:, 2], profiles.astype(np.float16)
    )


def _profiles(words: Sequence[Sequence[Entry]]) -> NDArray[np.float32]:
    """0 for a value that no reading has, else from 0.5 to 1 by the readings' probability."""
    entries = [entry for word in words for entry in word]
    slots = np.frombuffer(b"".join([_slots(entry.tag) for entry in entries]), np.uint8)
    slots = slots.reshape(len(entries), -1)
    owners = np.repeat(np.arange(len(words)), list(map(len, words)))
    scores = np.array([entry.score for entry in entries]) + 1e-6
    cells = (owners[:, None] * PROFILE + slots).ravel()
    mass = np.bincount(cells, np.repeat(scores, slots.shape[1]), len(words) * PROFILE)
    mass32 = np.minimum(mass, 1).astype(np.float32).reshape(len(words), PROFILE)
    return 0.5 * (np.sign(mass32) + mass32)


@lru_cache(20_000)
def _slots(tag: Tag) -> bytes:
    row = codes.encode(tag)
    case, number = (row[codes.COLUMN[name]] - codes.FIRST[name] for name in ("Case", "Number"))
    mark = 1 if TRANSITIVE in tag.marks else 2 if PARENTHETICAL in tag.marks else 0
    return row + bytes([codes.CODES + case * _NUMBERS + number, CASE_WITH_NUMBER.stop + mark])
