"""The treebanks that the shipped models learn from, split into folds."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from ensemble.formats.labelled import LabelledSentence
from ensemble.training.folds import assign_folds
from experiments.corpora import GOLD, files_of, training_sentences

RELEASE = -1  # the fold that holds nothing out


class GoldSentence(NamedTuple):
    sentence: LabelledSentence
    convention: str
    fold: int


@cache
def gold_sentences(data: Path) -> list[GoldSentence]:
    gold = []
    for corpus, path in files_of(data, GOLD):
        sentences = training_sentences(data, path)
        for sentence, fold in zip(sentences, assign_folds(sentences), strict=True):
            gold.append(GoldSentence(sentence, corpus.convention, fold))
    return gold


def inside(data: Path, fold: int) -> list[tuple[LabelledSentence, str]]:
    return [gold[:2] for gold in gold_sentences(data) if gold.fold == fold]


def outside(data: Path, fold: int) -> list[tuple[LabelledSentence, str]]:
    return [gold[:2] for gold in gold_sentences(data) if gold.fold != fold]
