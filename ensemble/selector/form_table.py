"""Common forms' candidates and network inputs, worked out in advance.

The table changes no answer: it holds what `Proposer.for_word` and `word_inputs` give, as arrays.
"""

import io
from collections.abc import Sequence
from itertools import count, repeat

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.pymorphy import Entry
from ensemble.members.batch import Indices, Listing, objects, ranges
from ensemble.members.network_inputs import KNOWN, WordInputs
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import Word
from ensemble.selector import rows
from ensemble.selector.candidates import Candidates
from ensemble.tagsets import Tag

_ORIGIN = rows.FACT["origin"] - rows.FACT["score"]
_LOWER, _TITLE, _OTHER = int(Shape.LOWER), int(Shape.TITLE), int(Shape.UPPER)


def _lines(data: NDArray[np.uint8]) -> list[str]:
    return data.tobytes().decode().split("\n")


def _plain_shape(text: str, lowered: str) -> int:
    if text == lowered:
        return _LOWER
    return _TITLE if text >= "Ё" and text == lowered.capitalize() else _OTHER


class FormTable:
    def __init__(self, data: bytes) -> None:
        with np.load(io.BytesIO(data)) as stored:
            self._arrays = arrays = dict(stored)
        self._rows = dict(zip(_lines(arrays.pop("forms")), count()))
        self._lemmas = objects(_lines(arrays.pop("lemmas")))
        self._tags = objects(list(map(Tag.parse, _lines(arrays.pop("tags")))))
        self._sizes = arrays["sizes"].astype(np.intp)
        self._starts = self._sizes.cumsum() - self._sizes
        self._known = (arrays["profiles"][:, KNOWN] > 0)[arrays["profile_of"]]
        # Not 0 for punctuation, which format 1 did not list.
        self._shapes = arrays.get("shapes", np.zeros(len(self._sizes), np.uint8))

    def row(self, word: Word) -> int:
        """-1 for a word that the table lacks."""
        row = self._rows.get(word.spelling, -1)
        return row if self._shapes[row] == (0 if word.is_plain else word.shape.value) else -1

    def find(self, texts: Sequence[str]) -> Listing:
        """Forms as listed or with one capital. Any other has the row -1."""
        lowered = list(map(str.lower, texts))
        found = np.fromiter(map(self._rows.get, lowered, repeat(-1)), np.intp, len(texts))
        shapes = np.fromiter(map(_plain_shape, texts, lowered), np.uint8, len(texts))
        found[shapes == _OTHER] = -1
        return found, shapes | self._shapes[found], self._known[found]

    def _table(
        self, items: Indices | slice
    ) -> tuple[NDArray[np.object_], NDArray[np.object_], NDArray[np.uint8]]:
        arrays = self._arrays
        tags, lemmas = arrays["tag_of"][items], arrays["lemma_of"][items]
        parts = (
            arrays["tag_bytes"].take(tags, axis=0),
            arrays["own_bytes"].take(arrays["own_of"][items], axis=0),
            arrays["lemma_bytes"].take(lemmas, axis=0),
        )
        return self._lemmas[lemmas], self._tags[tags], np.concatenate(parts, axis=1)

    def candidates(self, listed: Indices, word_of: Indices) -> Candidates:
        """For the tokens of the words that have a row."""
        sizes = np.where(listed < 0, 0, self._sizes[listed])
        lemmas, tags, table = self._table(ranges(self._starts[listed], sizes))
        tokens = np.arange(len(word_of)).repeat(sizes[word_of])
        items = ranges((sizes.cumsum() - sizes)[word_of], sizes[word_of])
        return Candidates(tokens, items, lemmas, tags, table.view(rows.ROW).ravel())

    def proposals(self, row: int) -> rows.Proposals:
        """The entries carry no scores; the rows do."""
        start = self._starts[row]
        lemmas, tags, table = self._table(slice(start, start + self._sizes[row]))
        origins = table[:, rows.TAG_BYTES + _ORIGIN].tolist()
        entries = (
            Entry(lemma, tag, 0.0, origin) for lemma, tag, origin in zip(lemmas, tags, origins)
        )
        return rows.Proposals(tuple(entries), table.tobytes())

    def word_inputs(self, rows: Indices, shapes: NDArray[np.uint8]) -> WordInputs:
        arrays = self._arrays
        return WordInputs(
            arrays["navec_ids"].take(rows, axis=0).astype(np.int64),
            arrays["pieces"].take(rows, axis=0).astype(np.int64),
            shapes.astype(np.int64),
            arrays["profiles"].take(arrays["profile_of"][rows], axis=0),
        )
