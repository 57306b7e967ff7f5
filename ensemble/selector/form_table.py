"""Common forms' candidates and network inputs, worked out in advance.

The table changes no answer: it holds what `Proposer.for_word` and `word_inputs` give, as arrays.
"""

import io
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.pymorphy import Entry
from ensemble.members.batch import Indices, ranges
from ensemble.members.network_inputs import WordInputs, word_inputs
from ensemble.members.vocabulary import Word
from ensemble.selector import rows
from ensemble.selector.candidates import Candidates, objects
from ensemble.tagsets import Tag

_ORIGIN = rows.FACT["origin"] - rows.FACT["score"]


def _lines(data: NDArray[np.uint8]) -> list[str]:
    return data.tobytes().decode().split("\n")


class FormTable:
    def __init__(self, data: bytes) -> None:
        with np.load(io.BytesIO(data)) as stored:
            self._arrays = arrays = dict(stored)
        self._rows = dict(zip(_lines(arrays.pop("forms")), count()))
        self._lemmas = objects(_lines(arrays.pop("lemmas")))
        self._tags = objects(list(map(Tag.parse, _lines(arrays.pop("tags")))))
        self._sizes = arrays["sizes"].astype(np.intp)
        self._starts = self._sizes.cumsum() - self._sizes

    def row(self, word: Word) -> int:
        """-1 for a word that the table lacks."""
        return self._rows.get(word.spelling, -1) if word.is_plain else -1

    def find(self, words: Sequence[Word]) -> Indices:
        return np.fromiter(map(self.row, words), np.intp, len(words))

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

    def word_inputs(self, words: Sequence[Word]) -> WordInputs:
        listed, arrays = self.find(words), self._arrays
        inputs = WordInputs(
            arrays["navec_ids"][listed].astype(np.int64),
            arrays["pieces"][listed].astype(np.int64),
            np.array([word.shape for word in words], np.int64),
            arrays["profiles"][arrays["profile_of"][listed]],
        )
        new = (listed < 0).nonzero()[0]
        if len(new):
            fresh = word_inputs([words[index] for index in new.tolist()])
            inputs.navec_ids[new], inputs.pieces[new] = fresh.navec_ids, fresh.pieces
            inputs.profiles[new] = fresh.profiles
        return inputs
