"""Pre-train a network on text that spaCy labelled, and tune one on the treebanks."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from ensemble.formats.conllu import read_conllu
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.vocabulary import Word, load_vocabulary
from ensemble.tagsets import Tag, ud
from ensemble.training.examples import Examples, build_examples
from ensemble.training.grafts import grafted, homographs
from ensemble.training.labels import harmonise
from ensemble.training.network_model import Network, Size
from ensemble.training.network_training import Schedule, train_network
from experiments.corpora import OPENCORPORA, files_of, training_sentences
from experiments.gold import gold_sentences, outside
from experiments.spacy_labels import usage

GRAFTED_SHARE = 0.15  # of a homograph's frequency, once pre-training is over

_UNINFLECTED = ("ADV", "INTJ", "X")
_OPEN_CLASSES = ("NOUN", "PROPN", "ADJ", "VERB", *_UNINFLECTED)
_LEXICAL = {"Typo", "ExtPos", "PronType", "Polarity"}


class Recipe(NamedTuple):
    size: Size
    pretraining: Schedule
    grafting: Schedule
    distilling: Schedule
    tuning: Schedule
    fine_epochs: float  # of distilling, from the teacher that the release has


_SMALL = Recipe(
    Size(48, 48, 1, 1, pieces=32, head=64),
    Schedule(2, 6e-3, 2000, 0.03, 0.08, 0),
    Schedule(1, 3e-3, 2000, 0.03, 0.05, 0),
    Schedule(2, 5e-3, 1500, 0.02, 0.02, 0),
    Schedule(3, 2e-3, 600, 0.1, 0.02, 0),
    12,
)
RECIPES = {
    "network-small": _SMALL,
    "network-medium": _SMALL._replace(
        size=_SMALL.size._replace(layers=2, head=80),
        tuning=_SMALL.tuning._replace(rate=1.5e-3),
        fine_epochs=18,
    ),
    "network": Recipe(
        Size(96, 80, 2, 48),
        Schedule(7, 4e-3, 1500, 0.08, 0.12, 0.5),
        Schedule(2, 2e-3, 1500, 0.05, 0.08, 0.5),
        Schedule(1.5, 3e-3, 1500, 0.03, 0.03, 0.5),
        Schedule(3, 6e-4, 600, 0.15, 0.03, 0.5),
        14,
    ),
    "parser": Recipe(
        Size(160, 128, 3, 112),
        Schedule(5, 3e-3, 1500, 0.1, 0.08, 1.0),
        Schedule(1, 1.2e-3, 1500, 0.1, 0.08, 1.0),
        Schedule(1, 2e-3, 1500, 0.05, 0.03, 1.0),
        Schedule(3, 6e-4, 600, 0.15, 0.03, 0.5),
        12,
    ),
}


def pretraining_sentences(data: Path, work: Path) -> Iterator[tuple[LabelledSentence, str]]:
    for corpus, path in files_of(data, [OPENCORPORA]):
        yield from ((sentence, corpus.convention) for sentence in training_sentences(data, path))
    for path in sorted(work.glob("teacher/*.conllu")):
        yield from ((sentence, "teacher") for sentence in read_conllu(path))


def pretraining_examples(data: Path, work: Path) -> Examples:
    path = work / "pretraining.npz"
    if not path.exists():
        build_examples(pretraining_sentences(data, work)).save(path)
    return Examples.load(path)


@cache
def common_homographs(work: Path) -> list[tuple[Word, list[Tag]]]:
    return homographs(usage(work).raw_counts)


def pretrained(name: str, data: Path, work: Path, seed: int) -> Network:
    examples = pretraining_examples(data, work)
    torch.default_generator.manual_seed(seed)
    network = Network(RECIPES[name].size)
    everything = np.arange(len(examples.lengths))
    plan = RECIPES[name].pretraining
    train_network(network, examples, everything, plan, seed, work / f"{name}-pretrained.pt")
    examples = grafted(examples, common_homographs(work), 20, 0.04, seed)
    plan = RECIPES[name].grafting
    train_network(network, examples, everything, plan, seed + 1, work / f"{name}-grafted.pt")
    return network


@cache
def gold_examples(data: Path) -> Examples:
    return build_examples(gold[:2] for gold in gold_sentences(data))


def tuning_sentences(data: Path, fold: int) -> NDArray[np.intp]:
    """Those outside a fold. The shared convention counts twice."""
    repeats = [
        (gold.fold != fold) * (2 if gold.convention == "taiga" else 1)
        for gold in gold_sentences(data)
    ]
    return np.arange(len(repeats)).repeat(repeats)


def tune(network: Network, data: Path, work: Path, fold: int, plan: Schedule, seed: int) -> None:
    """Continue on the treebanks. Each epoch is a copy of them with grafts of its own."""
    copies = gold_examples(data).tiled(tuning_sentences(data, fold).repeat(int(plan.epochs)))
    examples = grafted(copies, common_homographs(work), plan.epochs / 2, GRAFTED_SHARE, seed)
    everything = np.arange(len(examples.lengths))
    train_network(network, examples, everything, plan._replace(epochs=1), seed)


def proposable_tags(data: Path, fold: int) -> list[Tag]:
    """The tags of open-class Russian words: all that a network may propose unaided."""
    vocabulary = load_vocabulary()
    forms: dict[Tag, set[str]] = defaultdict(set)
    for sentence, convention in outside(data, fold):
        for text, gold in zip(sentence.words, sentence.analyses):
            word = vocabulary.word(text)
            analysis = harmonise(word, gold, convention).analysis
            if analysis and word.shape.is_russian and not _LEXICAL & set(analysis.feats):
                forms[Tag(analysis.upos, analysis.feats)].add(word.spelling)
    tags = {tag for tag, seen in forms.items() if len(seen) > 1 and tag.upos in _OPEN_CLASSES}
    tags = {tag for tag in tags if tag.upos != "PROPN" or "NameType" in tag.feats}
    # An absent feature costs a tag nothing, so a bare NOUN would outscore every real one.
    tags = {tag for tag in tags if tag.feats or tag.upos in _UNINFLECTED}
    cases = ud.FEATURES["Case"][:6]
    nouns = [tag for tag in tags if tag.upos in ("NOUN", "PROPN") and "Case" in tag.feats]
    return sorted(tags | {tag.but(Case=case) for tag in nouns for case in cases}, key=str)
