"""Fit each preset's selector on predictions for folds that its members never saw."""

from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ensemble.adapters import Member
from ensemble.evaluation import neutral
from ensemble.formats.files import atomically
from ensemble.formats.labelled import LabelledSentence
from ensemble.members import registry
from ensemble.members.network import Network
from ensemble.selector.evidence import Effort, Panel
from ensemble.selector.lexicon import Lexicon
from ensemble.selector.senses import Senses
from ensemble.tagsets import Analysis
from ensemble.training.folds import FOLDS
from ensemble.training.lexicon_counts import count_lexicon, observe
from ensemble.training.selector_training import FittedSelector, Lesson, chosen, lessons
from ensemble.training.sense_training import fit_senses
from ensemble.training.trees import Boosting
from experiments.distilling import network_files
from experiments.gold import inside, outside
from experiments.networks import RECIPES, pretraining_sentences
from experiments.spacy_labels import usage


class Design(NamedTuple):
    members: list[str]
    effort: Effort
    boosting: Boosting


DESIGNS = {
    "fast": Design(
        ["pymorphy", "network-small"], Effort(1.5, guess_margin=-3), Boosting(30, 16, 0.3)
    ),
    "default": Design(
        ["pymorphy", "network-medium"], Effort(4.5, guess_margin=-0.5), Boosting(60, 24, 0.2)
    ),
    "accurate": Design(["pymorphy", "network", "parser"], Effort(7), Boosting(250, 24, 0.07)),
}


def senses(data: Path, work: Path) -> bytes:
    path = work / "senses.npz"
    if not path.exists():
        sentences = (sentence for sentence, _ in pretraining_sentences(data, work))
        with atomically(path) as scratch:
            scratch.write_bytes(fit_senses(sentences))
    return path.read_bytes()


@cache
def lexicon_without(fold: int, data: Path, work: Path) -> Lexicon:
    return count_lexicon(observe(outside(data, fold)), usage(work))


def member_without(fold: int, name: str, data: Path, work: Path, seed: int) -> Member:
    if name in RECIPES:
        return Network(name, network_files(name, fold, data, work, seed))
    files = None
    if name in registry.TRAINABLE:
        files = registry.fit_member(name, (sentence for sentence, _ in outside(data, fold)))
    return registry.start_member(registry.Spec.parse(name), files)


def panel_without(fold: int, design: Design, data: Path, work: Path, seed: int) -> Panel:
    members = [member_without(fold, name, data, work, seed) for name in design.members]
    lexicon = lexicon_without(fold, data, work)
    return Panel(members, lexicon, Senses(senses(data, work)), design.effort)


def out_of_fold_lessons(design: Design, data: Path, work: Path, seed: int) -> list[Lesson]:
    taught: list[Lesson] = []
    for fold in range(FOLDS):
        taught += lessons(panel_without(fold, design, data, work, seed), fold, inside(data, fold))
    return taught


def cross_validated_scores(taught: list[Lesson], fitted: FittedSelector) -> pd.DataFrame:
    """By file: the dev figures, for which no member and no tree saw the token's fold."""
    by_file: dict[str, tuple[list[LabelledSentence], list[Analysis]]] = defaultdict(
        lambda: ([], [])
    )
    for lesson, verdict in zip(taught, fitted.verdicts, strict=True):
        guesses = iter(chosen(lesson, verdict))
        for sentence, _ in lesson.sentences:
            sentences, answers = by_file[Path(sentence.place.partition(",")[0]).stem]
            sentences.append(sentence)
            answers += islice(guesses, len(sentence.words))
    scores = {file: neutral.accuracy(*pair) for file, pair in by_file.items()}
    return pd.DataFrame(scores).T.round(2)[["full", "lemma", "upos", "ufeats"]]
