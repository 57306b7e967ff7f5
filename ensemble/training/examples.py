"""Labelled sentences as the arrays that a network trains on."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ensemble.formats.files import atomically
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.batch import ranges
from ensemble.members.network_inputs import word_inputs
from ensemble.members.vocabulary import Word, load_vocabulary
from ensemble.syntax.relations import relation_index
from ensemble.tagsets import Analysis
from ensemble.training.labels import as_masks, harmonise, with_fixed

UNLABELLED = -100
_CHUNK = 20_000
NO_ROWS = np.zeros(0, np.float16)


class Examples(NamedTuple):
    # One row per distinct word, as in WordInputs.
    navec_ids: NDArray[np.int64]
    pieces: NDArray[np.int64]
    shapes: NDArray[np.int64]
    profiles: NDArray[np.float16]
    # One row per distinct label.
    masks: NDArray[np.bool_]
    # One row per token: its word, its label, its head's position (its own for a root), relation.
    tokens: NDArray[np.int32]
    # One item per sentence.
    lengths: NDArray[np.int32]
    # For a teacher, one row per token: what a large encoder makes of it.
    contexts: NDArray[np.float16] = NO_ROWS
    # For a pupil, one row per token: the teacher's probability of each code, in place of a label.
    beliefs: NDArray[np.float16] = NO_ROWS

    def starts(self) -> NDArray[np.intp]:
        """Each sentence's first token."""
        return np.asarray(self.lengths.cumsum() - self.lengths)

    def tiled(self, sentences: NDArray[np.intp]) -> Self:
        """A copy of each sentence for each time that it is listed."""
        lengths = self.lengths[sentences]
        return self.with_tokens(ranges(self.starts()[sentences], lengths.astype(np.intp)), lengths)

    def with_tokens(self, places: NDArray[np.intp], lengths: NDArray[np.int32]) -> Self:
        """New sentences of these tokens."""
        beliefs = self.beliefs[places] if len(self.beliefs) else NO_ROWS
        return self._replace(tokens=self.tokens[places], lengths=lengths, beliefs=beliefs)

    def save(self, path: Path) -> None:
        with atomically(path) as scratch:
            np.savez(scratch, **self._asdict())

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)


def build_examples(sentences: Iterable[tuple[LabelledSentence, str]]) -> Examples:
    """From sentences, each with the name of its convention."""
    vocabulary = load_vocabulary()
    words: dict[str, tuple[int, Word]] = {}
    labels: dict[int, int] = {}
    seen: dict[tuple[str, Analysis | None, str, bool], tuple[int, int]] = {}
    rows, lengths = [], []
    for sentence, convention in sentences:
        row: list[int] = []
        fixed = {
            head for head, deprel in zip(sentence.heads, sentence.deprels) if deprel == "fixed"
        }
        columns = zip(sentence.words, sentence.analyses, sentence.heads, sentence.deprels)
        for position, (text, gold, head, deprel) in enumerate(columns):
            if (key := (text, gold, convention, position + 1 in fixed)) not in seen:
                if text not in words:
                    words[text] = len(words), vocabulary.word(text)
                index, word = words[text]
                allowed = harmonise(word, gold, convention).allowed
                if convention == "ud":
                    allowed = with_fixed(allowed, opens_fixed=key[-1])
                seen[key] = index, labels.setdefault(allowed, len(labels))
            row += seen[key]
            if head is None or deprel is None:
                row += UNLABELLED, UNLABELLED
            else:
                row += head - 1 if head else position, relation_index(deprel)
        rows.append(np.array(row, np.int32))
        lengths.append(len(sentence.words))
    distinct = [word for _, word in words.values()]
    chunks = [word_inputs(distinct[at : at + _CHUNK]) for at in range(0, len(distinct), _CHUNK)]
    navec_ids, pieces, shapes, profiles = map(np.concatenate, zip(*chunks))
    return Examples(
        navec_ids,
        pieces,
        shapes,
        profiles,
        as_masks(labels),
        np.concatenate(rows).reshape(-1, 4),
        np.array(lengths, np.int32),
    )
