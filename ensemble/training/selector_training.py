"""Fit the selector's trees and its confidence, from members that never saw the text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.errors import InputError
from ensemble.evaluation import neutral
from ensemble.formats.labelled import LabelledSentence
from ensemble.members import codes
from ensemble.members.batch import Flags
from ensemble.members.network import Floats
from ensemble.model import Preset
from ensemble.selector.candidates import Groups
from ensemble.selector.evidence import Effort, Evidence, Panel
from ensemble.selector.features import as_matrix, feature_columns
from ensemble.selector.selector import (
    PRIOR_WEIGHT,
    Verdict,
    confidence_signals,
    judge,
    winning_analyses,
)
from ensemble.tagsets import Analysis, Tag
from ensemble.training.labels import Label, harmonise, tag_bits
from ensemble.training.trees import Boosting, as_onnx, boost

WRONG, RIGHT, EXACT = range(3)

_EXACT_WEIGHT = 0.5
_BATCH_SENTENCES = 1000
_FEWEST_RIVALS = 20


@dataclass
class Lesson:
    """One batch of one fold: the evidence, and how each candidate compares with gold."""

    fold: int
    sentences: Sequence[tuple[LabelledSentence, str]]
    evidence: Evidence
    names: list[str]
    features: Floats  # by rival
    grades: NDArray[np.uint8]  # by candidate
    labelled: Flags  # by token
    counted: Flags  # by token: whether the `full` measure counts it
    weights: Floats  # by token


class FittedSelector(NamedTuple):
    trees: bytes
    features: list[str]
    calibration: list[float]
    verdicts: list[Verdict]  # for each lesson, from trees that did not learn from its fold

    def preset(self, members: list[str], effort: Effort) -> Preset:
        return Preset(
            members=members,
            features=self.features,
            calibration=self.calibration,
            **effort._asdict(),
        )


def lessons(
    panel: Panel, fold: int, sentences: Sequence[tuple[LabelledSentence, str]]
) -> Iterator[Lesson]:
    """Examine sentences, each with its convention, that the panel's members never saw."""
    for start in range(0, len(sentences), _BATCH_SENTENCES):
        chunk = sentences[start : start + _BATCH_SENTENCES]
        evidence = panel.examine([sentence.words for sentence, _ in chunk])
        if len(evidence.rivals):
            yield _lesson(fold, chunk, evidence)


def _lesson(fold: int, chunk: Sequence[tuple[LabelledSentence, str]], evidence: Evidence) -> Lesson:
    batch, candidates = evidence.batch, evidence.candidates
    golds = [(gold, convention) for sentence, convention in chunk for gold in sentence.analyses]
    words = batch.words(batch.word_of)
    labels = [harmonise(word, *gold) for word, gold in zip(words, golds, strict=True)]
    counted = [
        gold is not None and neutral.is_counted(word.text, gold)
        for word, (gold, _) in zip(words, golds)
    ]
    grades = np.zeros(len(candidates), np.uint8)
    scored = np.union1d(evidence.rivals, evidence.leaders)
    triples = zip(candidates.tokens[scored].tolist(), *candidates.subset(scored).analyses())
    grades[scored] = [
        _grade(golds[token][0], labels[token], counted[token], lemma, tag)
        for token, lemma, tag in triples
    ]
    columns = feature_columns(evidence)
    return Lesson(
        fold,
        chunk,
        replace(evidence, predictions={}),  # the largest part, and spent
        list(columns),
        as_matrix(columns, list(columns)),
        grades,
        np.array([label.analysis is not None for label in labels]),
        np.array(counted),
        np.array([1.5 if label.exact else 1.0 for label in labels], np.float32),
    )


def _grade(gold: Analysis | None, label: Label, counted: bool, lemma: str, tag: Tag) -> int:
    if gold is None or label.analysis is None:
        return WRONG
    if not neutral.same_lemma(label.analysis.lemma, lemma):
        return WRONG
    if counted and not neutral.same_tag(gold.tag, tag) and label.exact:
        return WRONG
    if not tag_bits(tag) & ~label.allowed:
        return EXACT
    return RIGHT if neutral.same_tag((gold if counted else label.analysis).tag, tag) else WRONG


def chosen(lesson: Lesson, verdict: Verdict) -> list[Analysis]:
    return list(map(Analysis, *winning_analyses(lesson.evidence, verdict)))


def fit_selector(
    taught: Sequence[Lesson], boosting: Boosting, on_fit: Callable[[], object] = lambda: None
) -> FittedSelector:
    """Fit once for each half of the folds, to calibrate and to score, and then on everything."""
    verdicts: dict[int, Verdict] = {}
    for half in (0, 1):
        booster = _boost([lesson for lesson in taught if lesson.fold % 2 != half], boosting)
        for index, lesson in enumerate(taught):
            if lesson.fold % 2 == half:
                corrections = booster.predict(lesson.features, num_threads=1)
                verdicts[index] = judge(lesson.evidence, corrections)
        on_fit()
    ordered = [verdicts[index] for index in range(len(taught))]
    trees = as_onnx(_boost(taught, boosting))
    on_fit()
    return FittedSelector(trees, taught[0].names, _calibrate(taught, ordered), ordered)


def _boost(taught: Sequence[Lesson], boosting: Boosting) -> Any:
    """A softmax over each token's rivals, which should put its mass on the right ones."""
    parts = []
    first_token = 0
    for lesson in taught:
        chosen = lesson.evidence.rivals
        tokens, grades = lesson.evidence.candidates.tokens[chosen], lesson.grades[chosen]
        groups = Groups(tokens)
        best, worst = groups.max(grades), EXACT - groups.max(EXACT - grades)
        useful = (best > worst)[groups.owner]
        columns = (lesson.features, tokens + first_token, grades, lesson.evidence.priors[chosen])
        parts.append([column[useful] for column in (*columns, lesson.weights[tokens])])
        first_token += len(lesson.weights)
    if sum(len(part[0]) for part in parts) < _FEWEST_RIVALS:
        raise InputError("the gold has too few ambiguous words to fit a selector on; add more text")
    features, tokens, grades, priors, weights = map(np.concatenate, zip(*parts))
    groups = Groups(tokens)
    best_grade = groups.max(grades)[groups.owner]
    targets = [(1.0, grades >= RIGHT), (_EXACT_WEIGHT, grades == best_grade)]

    def objective(corrections: Floats, _data: object) -> tuple[NDArray[Any], NDArray[Any]]:
        shares = groups.softmax(PRIOR_WEIGHT * priors + corrections) + 1e-12
        gradient = np.zeros(len(shares))
        for weight, wanted in targets:
            mass = np.bincount(groups.owner, shares * wanted)[groups.owner]
            gradient += weight * (shares - shares * wanted / mass)
        return gradient * weights, (1 + _EXACT_WEIGHT) * shares * (1 - shares) * weights

    return boost(features, objective, boosting)


def _calibrate(taught: Sequence[Lesson], verdicts: Sequence[Verdict]) -> list[float]:
    from sklearn.linear_model import LogisticRegression

    inputs, right = [], []
    for lesson, verdict in zip(taught, verdicts, strict=True):
        signals, classes = confidence_signals(lesson.evidence, verdict)
        one_hot = np.eye(len(codes.WORD_CLASSES), dtype=np.float32)[classes]
        inputs.append(np.hstack([signals, one_hot], dtype=np.float32)[lesson.labelled])
        right.append(lesson.grades[verdict.winners][lesson.labelled] >= RIGHT)
    # One more of each outcome keeps the fit defined on a corpus with no errors.
    inputs.append(np.zeros((2, inputs[0].shape[1]), np.float32))
    right.append(np.array([True, False]))
    model = LogisticRegression(solver="newton-cholesky")
    weights = model.fit(np.concatenate(inputs), np.concatenate(right)).coef_[0].astype(float)
    weights[-len(codes.WORD_CLASSES) :] += model.intercept_[0]
    return [round(weight, 5) for weight in weights.tolist()]
