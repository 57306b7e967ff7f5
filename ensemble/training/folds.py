"""Split a corpus for cross-validation, keeping a document's sentences together."""

from collections.abc import Sequence
from itertools import groupby

from ensemble.formats.labelled import LabelledSentence

FOLDS = 5


def assign_folds(sentences: Sequence[LabelledSentence]) -> list[int]:
    """A fold for each sentence of one file.

    Where the file marks no documents, or a document is larger than a fold should be, a run of
    neighbouring sentences stands for one.
    """
    longest = max(1, len(sentences) // (2 * FOLDS))
    sizes = [0] * FOLDS
    folds: list[int] = []
    for _, document in groupby(sentences, key=lambda sentence: sentence.document):
        lengths = [len(sentence.words) for sentence in document]
        for start in range(0, len(lengths), longest):
            run = lengths[start : start + longest]
            fold = sizes.index(min(sizes))
            sizes[fold] += sum(run)
            folds += [fold] * len(run)
    return folds
