"""Sentences as arrays over their distinct words."""

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters import Sentences
from ensemble.members.vocabulary import load_vocabulary

T = TypeVar("T")
Indices = NDArray[np.intp]


class Batch:
    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences
        tokens = list(chain.from_iterable(sentences))
        positions = dict(zip(dict.fromkeys(tokens), count()))
        self.texts = list(positions)
        self.words = list(map(load_vocabulary().word, self.texts))
        self.word_of = np.fromiter(map(positions.__getitem__, tokens), np.intp, len(tokens))
        self.lengths = np.fromiter(map(len, sentences), np.intp, len(sentences))
        self.starts = self.lengths.cumsum() - self.lengths
        self.sentence_of = np.arange(len(sentences)).repeat(self.lengths)
        self.shapes = np.array([word.shape for word in self.words], np.uint8)[self.word_of]
        self.known = np.array([word.known for word in self.words], np.bool_)[self.word_of]

    def __len__(self) -> int:
        return len(self.word_of)

    def by_sentence(self, items: Sequence[T]) -> Iterator[list[T]]:
        remaining = iter(items)
        return (list(islice(remaining, len(sentence))) for sentence in self.sentences)


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """range(start, start + length) for each pair, end to end."""
    offsets = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return np.asarray(offsets + np.arange(len(offsets)))
