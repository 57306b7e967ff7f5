"""Sentences as arrays over their distinct words."""

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters import Sentences
from ensemble.members.network_inputs import WordInputs, word_inputs
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import Word, load_vocabulary

T = TypeVar("T")
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Listing = tuple[Indices, NDArray[np.uint8], Flags]  # by word: its row, its shape, whether known

_LAST_PLAIN = int(Shape.UPPER)  # NumPy is slow to take an enum


class Table(Protocol):
    """What a model has worked out in advance for common forms."""

    def find(self, texts: Sequence[str]) -> Listing: ...

    def row(self, word: Word) -> int: ...

    def word_inputs(self, rows: Indices, shapes: NDArray[np.uint8]) -> WordInputs: ...


class Batch:
    def __init__(self, sentences: Sentences, table: Table | None = None) -> None:
        self.sentences = sentences
        self._table = table
        self._describe = load_vocabulary().word
        tokens = list(chain.from_iterable(sentences))
        positions = dict(zip(dict.fromkeys(tokens), count()))
        self.texts = list(positions)
        self.word_of = np.fromiter(map(positions.__getitem__, tokens), np.intp, len(tokens))
        self.lengths = np.fromiter(map(len, sentences), np.intp, len(sentences))
        self.starts = self.lengths.cumsum() - self.lengths
        self.sentence_of = np.arange(len(sentences)).repeat(self.lengths)
        size = len(self.texts)
        # By word, its row in the table or -1. Most words are there, and need no describing.
        self.rows, self._shapes, known = table.find(self.texts) if table else _unlisted(size)
        others = (self.rows < 0).nonzero()[0]
        self.is_respelled = np.zeros(size, np.bool_)  # by word; a common form's capital aside
        self.unlisted = others
        if len(others):
            words = self.words(others)
            self._shapes[others] = [word.shape.value for word in words]
            known[others] = [word.known for word in words]
            self.is_respelled[others] = [word.text != word.spelling for word in words]
            self.rows[others] = list(map(table.row, words)) if table else -1
            self.unlisted = others[self.rows[others] < 0]
        self.shapes, self.known = self._shapes[self.word_of], known[self.word_of]
        self.is_plain = self.shapes <= _LAST_PLAIN

    def __len__(self) -> int:
        return len(self.word_of)

    def words(self, indices: Indices) -> list[Word]:
        return list(map(self._describe, map(self.texts.__getitem__, indices.tolist())))

    def words_at(self, tokens: Indices) -> list[Word]:
        return self.words(self.word_of[tokens])

    def word_inputs(self, indices: Indices) -> WordInputs:
        if not self._table:
            return word_inputs(self.words(indices))
        rows = self.rows[indices]
        inputs = self._table.word_inputs(rows, self._shapes[indices])
        if len(self.unlisted) and len(new := (rows < 0).nonzero()[0]):
            for column, fresh in zip(inputs, word_inputs(self.words(indices[new])), strict=True):
                column[new] = fresh  # type: ignore[index]
        return inputs

    def by_sentence(self, items: Sequence[T]) -> Iterator[list[T]]:
        remaining = iter(items)
        return (list(islice(remaining, len(sentence))) for sentence in self.sentences)


def _unlisted(size: int) -> Listing:
    return np.full(size, -1), np.zeros(size, np.uint8), np.zeros(size, np.bool_)


def objects(values: Sequence[object]) -> NDArray[np.object_]:
    """An array of the values as they are; `np.array` would unpack tags."""
    return np.fromiter(values, object, len(values))


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """range(start, start + length) for each pair, end to end."""
    offsets = (starts - np.add.accumulate(lengths) + lengths).repeat(lengths)
    return np.asarray(offsets + np.arange(len(offsets)))
