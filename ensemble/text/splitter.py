"""Sentence and word splitting, with the dictionary settling what punctuation cannot."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from ensemble.adapters.pymorphy import MAX_WORD_LENGTH, Pymorphy
from ensemble.text.sentences import run_on_ends, sentence_ends
from ensemble.text.spelling import clean
from ensemble.text.tokens import tokenize

_CLITICS = frozenset(["то", "ка", "де", "с", "таки"])
_RUSSIAN_PARTS = re.compile(r"[а-яё]+(?:-[а-яё]+)+")
_CACHED_WORDS = 20_000
_NEWLINE = r"(?:\r\n?+|[\n\x85\u2028])"
_LINE_END = re.compile(rf"({_NEWLINE}|\u2029)")
# A blank line or a paragraph separator. A pattern that opens with a set is searched for quickly.
_PARAGRAPH_END = re.compile(
    rf"([\r\n\x85\u2028\u2029](?:(?<=\u2029)|(?:(?<=\r)\n)?+[^\S\r\n\x85\u2028]*+{_NEWLINE}))"
)
_LONGEST_WAIT = 100_000  # characters
_UNSETTLED = 3


class Split(NamedTuple):
    """A text's tokens, their offsets, and the token index after each sentence."""

    text: str
    words: list[str]
    starts: list[int]
    ends: list[int]

    def sentences(self) -> list[list[str]]:
        return [self.words[start:end] for start, end in zip([0, *self.ends], self.ends)]

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "Split":
        """Given tokens, with offsets into their text joined by spaces."""
        words = list(chain.from_iterable(sentences))
        starts = list(accumulate((len(word) + 1 for word in words), initial=0))[:-1]
        return cls(" ".join(words), words, starts, list(accumulate(map(len, sentences))))


class Splitter:
    def __init__(self, dictionary: Pymorphy) -> None:
        self._dictionary = dictionary
        self._is_one_word = lru_cache(_CACHED_WORDS)(self._judge_hyphens)
        self._is_common_word = lru_cache(_CACHED_WORDS)(self._judge_common)

    def split(self, text: str, *, one_per_line: bool = False) -> Split:
        split = Split(text, [], [], [])
        pieces = (_LINE_END if one_per_line else _PARAGRAPH_END).split(text)
        offset = 0
        for paragraph, separator in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            tokens = tokenize(paragraph, self._is_one_word, offset)
            if one_per_line:
                ends = run_on_ends(0, len(tokens.words))
            else:
                ends = sentence_ends(tokens, self._is_common_word)
            split.ends.extend([len(split.words) + end for end in ends])
            split.words.extend(tokens.words)
            split.starts.extend(tokens.starts)
            offset += len(paragraph) + len(separator)
        return split

    def stream(self, blocks: Iterable[str], *, one_per_line: bool = False) -> Iterator[Split]:
        """Split text that comes in blocks; the pieces' texts join up to the whole."""
        boundary = _LINE_END if one_per_line else _PARAGRAPH_END
        pending, patience = "", _LONGEST_WAIT
        for block in blocks:
            pending += block
            breaks = boundary.finditer(pending, max(0, len(pending) - len(block) - 200))
            if cut := max((found.end() for found in breaks), default=0):
                yield self.split(pending[:cut], one_per_line=one_per_line)
                pending = pending[cut:]
            elif len(pending) > patience:
                # The last sentences may yet change with the text that follows.
                _, words, starts, ends = self.split(pending, one_per_line=one_per_line)
                if len(ends) > _UNSETTLED:
                    kept = ends[-_UNSETTLED - 1]
                    text, pending = pending[: starts[kept]], pending[starts[kept] :]
                    yield Split(text, words[:kept], starts[:kept], ends[:-_UNSETTLED])
                patience = _LONGEST_WAIT + 2 * len(pending)
        yield self.split(pending, one_per_line=one_per_line)

    def _judge_hyphens(self, word: str) -> bool:
        """Taiga splits clitics (я-то) and pairs of equals (птица-тройка), and nothing else."""
        if len(word) > MAX_WORD_LENGTH:
            return True
        word = clean(word).lower()
        if not _RUSSIAN_PARTS.fullmatch(word) or self._dictionary.knows(word):
            return True
        first, *middle, last = word.split("-")
        if last in _CLITICS:
            return False
        if middle or not (self._dictionary.knows(first) and self._dictionary.knows(last)):
            return True
        return not self._inflections(first) & self._inflections(last)

    def _inflections(self, word: str) -> set[tuple[str, str | None, str | None]]:
        return {
            (entry.tag.upos, entry.tag.feats.get("Case"), entry.tag.feats.get("Number"))
            for entry in self._dictionary.entries(word)
            if "InflClass" not in entry.tag.feats
        }

    def _judge_common(self, word: str) -> bool:
        if len(word) > MAX_WORD_LENGTH:
            return False
        word = clean(word)
        if not self._dictionary.knows(word):
            return False
        entries = self._dictionary.entries(word)
        return not any(
            entry.score > 0.05 and (entry.tag.upos == "PROPN" or "Abbr" in entry.tag.feats)
            for entry in entries
        )
