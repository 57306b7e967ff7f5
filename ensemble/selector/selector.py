"""Choose each token's analysis and say how sure the choice is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.onnx_graphs import Session
from ensemble.members import codes
from ensemble.members.batch import Indices
from ensemble.members.network import Floats
from ensemble.members.shapes import Shape
from ensemble.selector import rows
from ensemble.selector.evidence import Evidence
from ensemble.selector.features import as_matrix, feature_columns
from ensemble.selector.proposals import LEXICON
from ensemble.tagsets import Tag

Probabilities = NDArray[np.float64]

# The trees add their correction to this much of the prior.
PRIOR_WEIGHT = 0.8

_NAME = codes.code("Class", "PROPN")
_CASELESS = (Shape.SMALL_NUMBER, Shape.YEAR, Shape.NUMBER, Shape.FRACTION, Shape.PUNCTUATION)
_KEEPS_CAPITALS = np.array([shape > Shape.UPPER and shape not in _CASELESS for shape in Shape])


class Verdict(NamedTuple):
    winners: Indices  # by token
    shares: Probabilities  # by candidate; 0 for one that was too far behind to be scored
    support: Probabilities  # by token, the share of all that equal the winner by `full`


class Selector:
    def __init__(self, trees: bytes, features: Sequence[str], calibration: Sequence[float]) -> None:
        self._trees = Session(trees)
        self._features = features
        self._weights, self._offsets = np.split(calibration, [-len(codes.WORD_CLASSES)])

    def decide(self, evidence: Evidence) -> tuple[Verdict, Probabilities]:
        """The verdict, and each token's calibrated chance of being right."""
        corrections = np.zeros(0, np.float32)
        if len(evidence.rivals):
            matrix = as_matrix(feature_columns(evidence), self._features)
            corrections = self._trees(matrix)[0].ravel()
        verdict = judge(evidence, corrections)
        signals, classes = confidence_signals(evidence, verdict)
        log_odds = (signals * self._weights).sum(1) + self._offsets[classes]
        return verdict, 1 / (1 + np.exp(-log_odds))


def judge(evidence: Evidence, corrections: Floats) -> Verdict:
    """Candidates that differ only in detail pool their shares; the best of the best pool wins."""
    winners, chosen = evidence.leaders.copy(), evidence.rivals
    shares, support = np.zeros(len(evidence.candidates)), np.ones(len(winners))
    shares[winners] = 1
    if len(chosen):
        rivals, groups, same = evidence.contest
        own = groups.softmax(PRIOR_WEIGHT * evidence.priors[chosen] + corrections)
        pooled = np.bincount(same, own)[same]
        best = groups.argmax(pooled + 1e-6 * own)
        tokens = rivals.tokens[best]
        shares[winners[tokens]] = 0
        shares[chosen] = own
        winners[tokens], support[tokens] = chosen[best], pooled[best]
    return Verdict(winners, shares, support)


def confidence_signals(evidence: Evidence, verdict: Verdict) -> tuple[Probabilities, Indices]:
    """What a logistic model needs to tell a right choice: signals, and each winner's class."""
    winners = evidence.candidates.subset(verdict.winners)
    facts, prior = winners.column("facts"), evidence.priors[verdict.winners]
    doubt = np.log(1.002 - verdict.support)
    is_unknown = ~evidence.batch.known
    signals = [
        doubt,
        np.log(verdict.support),
        np.log(0.002 - np.minimum(prior, 0)),
        is_unknown,
        doubt * is_unknown,
        facts[:, rows.FACT["origin"]] >= LEXICON,
        facts[:, rows.FACT["unchanged"]],
        facts[:, rows.FACT["tag_share"]] / 255,
        np.minimum(facts[:, rows.FACT["gold_count"]], 20) / 20,
        facts[:, rows.FACT["form_count"]] == 0,
    ]
    classes = winners.classes()
    return np.concatenate(signals, dtype=np.float64).reshape(len(signals), -1).T.copy(), classes


def winning_analyses(evidence: Evidence, verdict: Verdict) -> tuple[list[str], list[Tag]]:
    """Each token's lemma, with its capitals, and its tag."""
    batch, winners = evidence.batch, evidence.candidates.subset(verdict.winners)
    lemmas, tags = winners.analyses()
    is_name = winners.classes() == _NAME
    may_change = is_name | batch.is_respelled[batch.word_of] | _KEEPS_CAPITALS[batch.shapes]
    tokens = may_change.nonzero()[0]
    for token, word in zip(tokens.tolist(), batch.words_at(tokens)):
        lemmas[token] = word.recase(lemmas[token], tags[token])
    return lemmas, tags
