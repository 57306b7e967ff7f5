"""Resolve a parsed document: find mentions, score pairs, rank, and cluster."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ensemble.adapters.onnx_graphs import Session
from ensemble.coreference import ranking
from ensemble.coreference.attributes import Attributes
from ensemble.coreference.chains import Coreference, chains_of
from ensemble.coreference.clustering import METHODS, Confidences
from ensemble.coreference.mentions import Forest, Span
from ensemble.coreference.pairs import Pairs, candidate_pairs, mention_columns, pair_columns
from ensemble.document import Document
from ensemble.errors import InputError
from ensemble.members.batch import Indices
from ensemble.model import MODELS, Model
from ensemble.selector.context import Columns
from ensemble.selector.features import as_matrix

CLUSTERINGS = (ranking.RANKING, *METHODS)
STAGES = ("mentions", "pairs", "ranking")
SHIPPED = MODELS / "coref"

# A mention less likely than this to corefer is not paired at all.
UNLIKELY = 0.03

_PAIRS_AT_ONCE = 50_000


class Scored(NamedTuple):
    """All that clustering needs."""

    spans: list[Span]
    pairs: Pairs
    confidences: Confidences
    finalists: Pairs
    ranks: Confidences

    def chains(self, method: str, threshold: float) -> list[list[Span]]:
        count = len(self.spans)
        if not len(self.finalists.anaphors):
            return []
        if method == ranking.RANKING:
            numbers = ranking.ranked_chains(count, self.finalists, self.ranks, threshold)
        else:
            numbers = METHODS[method](count, self.pairs, self.confidences, threshold)
        chains = defaultdict(list)
        for span, number in zip(self.spans, numbers.tolist(), strict=True):
            chains[number].append(span)
        return [chain for chain in chains.values() if len(chain) > 1]


NOTHING = Scored([], *(Pairs(np.zeros(0, np.intp), np.zeros(0, np.intp)), np.zeros(0)) * 2)


def in_text_order(spans: Iterator[Span]) -> list[Span]:
    """One mention for each stretch of text; a phrase comes before those inside it."""
    unique = {(span.first, -span.last): span for span in spans}
    return [unique[key] for key in sorted(unique)]


def keep_referring(mentions: Attributes, chances: Confidences) -> Indices:
    mentions.columns["referring"] = chances
    kept = np.flatnonzero(chances > UNLIKELY)
    mentions.keep(kept)
    return kept


def sigmoid(scores: Confidences) -> Confidences:
    return np.asarray(1 / (1 + np.exp(-scores)))


class Resolver:
    def __init__(self, folder: Path = SHIPPED) -> None:
        model = Model(folder, "coref")
        self._settings = model.manifest.settings
        self._trees = {stage: Session(model.read(f"{stage}.onnx")) for stage in STAGES}

    def resolve(self, document: Document, clustering: str | None = None) -> Coreference:
        method = clustering or self._settings["clustering"]
        if method not in CLUSTERINGS:
            raise InputError(f"unknown clustering {method!r}; use one of {', '.join(CLUSTERINGS)}")
        forest = Forest(document)
        chains = self._score(forest).chains(method, self._settings["thresholds"][method])
        spans = [list(map(forest.offsets, chain)) for chain in chains]
        return Coreference(document.text, chains_of(document.text, spans), document=document)

    def _run(self, stage: str, columns: Columns) -> Confidences:
        return self._trees[stage](as_matrix(columns, self._settings["features"][stage]))[0].ravel()

    def _score(self, forest: Forest) -> Scored:
        mentions = Attributes(forest, in_text_order(forest.mentions()))
        if mentions.spans:
            keep_referring(mentions, sigmoid(self._run("mentions", mention_columns(mentions))))
        if len(mentions.spans) < 2:
            return NOTHING
        pairs = candidate_pairs(mentions)
        # Features take far more room than scores, so they are made for a part at a time, twice.
        cuts = pairs.anaphors.searchsorted(pairs.anaphors[::_PAIRS_AT_ONCE]).tolist()
        parts = list(map(slice, cuts, [*cuts[1:], len(pairs.anaphors)]))
        columns = lru_cache(1)(lambda part: pair_columns(mentions, pairs.subset(parts[part])))
        scores = [self._run("pairs", columns(part)) for part in range(len(parts))]
        confidences = sigmoid(np.concatenate(scores))
        chosen, chain_columns = ranking.finalists(mentions, pairs, confidences)
        ranks = []
        for index, part in enumerate(parts):
            inside = slice(*chosen.searchsorted([part.start, part.stop]))
            own = {name: v[chosen[inside] - part.start] for name, v in columns(index).items()}
            ranks.append(
                self._run("ranking", own | {n: v[inside] for n, v in chain_columns.items()})
            )
        return Scored(
            list(mentions.spans), pairs, confidences, pairs.subset(chosen), np.concatenate(ranks)
        )


@lru_cache(1)
def shipped_resolver() -> Resolver:
    return Resolver()
