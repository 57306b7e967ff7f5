"""Common forms' candidates and network inputs, worked out in advance.

The table changes no answer: it holds what `Proposer.for_word` and `word_inputs` give, as arrays.
"""

import io
import re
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
_LOWER, _TITLE = int(Shape.LOWER), int(Shape.TITLE)
_CAPITALISED = re.compile("[А-ЯЁ](?:-?[а-яё]++)*+")


def _lines(data: NDArray[np.uint8]) -> list[str]:
    return data.tobytes().decode().split("\n")


class FormTable:
    def __init__(self, data: bytes) -> None:
        with np.load(io.BytesIO(data)) as stored:
            self._arrays = arrays = dict(stored)
        self._rows = dict(zip(_lines(arrays.pop("forms")), count()))
        self._lemmas = objects(_lines(arrays.pop("lemmas")))
        self._tags = objects(list(map(Tag.parse, _lines(arrays.pop("tags")))))
        self._sizes = np.pad(arrays["sizes"], (0, 1)).astype(np.intp)  # the row -1 has nothing
        self._starts = self._sizes.cumsum() - self._sizes
        self._known = (arrays["profiles"][:, KNOWN] > 0)[arrays["profile_of"]]
        # Format 1 listed Russian words alone.
        self._shapes = arrays.get("shapes", np.zeros(len(self._known), np.uint8))

    def row(self, word: Word) -> int:
        """-1 for a word that the table lacks."""
        form, shape = (word.spelling, _LOWER) if word.is_plain else (word.text, int(word.shape))
        row = self._rows.get(form, -1)
        return row if self._shapes[row] == shape else -1

    def find(self, texts: Sequence[str]) -> Listing:
        """Forms as listed, or Russian words with one capital. Any other has the row -1."""
        row_of = self._rows.get
        found = np.fromiter(map(row_of, texts, repeat(-1)), np.intp, len(texts))
        others, shapes = (found < 0).nonzero()[0], self._shapes[found]
        shapes[others] = _TITLE
        found[others] = [
            row_of(text.lower(), -1) if _CAPITALISED.fullmatch(text) else -1
            for text in map(texts.__getitem__, others.tolist())
        ]
        return found, shapes, self._known[found]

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
        return self._lemmas.take(lemmas), self._tags.take(tags), np.concatenate(parts, axis=1)

    def candidates(self, listed: Indices, word_of: Indices) -> Candidates:
        """For the tokens of the words that have a row."""
        sizes = self._sizes[listed]
        lemmas, tags, table = self._table(ranges(self._starts[listed], sizes))
        by_token = sizes[word_of]
        tokens = np.arange(len(word_of)).repeat(by_token)
        items = ranges((np.add.accumulate(sizes) - sizes)[word_of], by_token)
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
