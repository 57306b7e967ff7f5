"""Recognise sentences that were seen before, however they are spelled or cut."""

import hashlib
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ensemble.tagsets import fold
from ensemble.text.spelling import clean

_LETTERS_OR_DIGITS = re.compile(r"[^\W_]+")


def _normalised(words: Sequence[str]) -> list[str]:
    return _LETTERS_OR_DIGITS.findall(fold(" ".join(map(clean, words)))) or list(words)


def _ngrams(words: list[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(size))))


def sentence_hashes(sentences: Iterable[Sequence[str]]) -> NDArray[np.uint64]:
    """What a model keeps of its training sentences."""
    texts = (" ".join(_normalised(words)).encode() for words in sentences)
    digests = b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, "<u8").astype(np.uint64)


class HeldOut:
    """Test sentences. Another matches one if they share six words in a row or most trigrams."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._ngrams: set[tuple[str, ...]] = set()
        for sentence in sentences:
            words = _normalised(sentence)
            self._ngrams.update([tuple(words)], _ngrams(words, 3), _ngrams(words, 6))

    def matches(self, sentence: Sequence[str]) -> bool:
        words = _normalised(sentence)
        if tuple(words) in self._ngrams:
            return True
        trigrams = _ngrams(words, 3)
        shared = sum(trigram in self._ngrams for trigram in trigrams)
        if shared and 2 * shared >= len(trigrams):
            return True
        return shared >= 4 and not self._ngrams.isdisjoint(_ngrams(words, 6))
