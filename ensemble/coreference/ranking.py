"""A second pass: rank each mention's best antecedents, seeing the chains of the first pass."""

from typing import NamedTuple

import numpy as np

from ensemble.coreference.attributes import Attributes, Kind
from ensemble.coreference.clustering import Confidences, linked, most_confident
from ensemble.coreference.pairs import Pairs
from ensemble.members.batch import Indices
from ensemble.selector.candidates import Groups
from ensemble.selector.context import Columns

RANKING = "ranking"

_FINALISTS = 8
_HOPELESS = 0.004
_FIRST_PASS = 0.4


class Finalists(NamedTuple):
    chosen: Indices  # among the pairs
    columns: Columns


def finalists(mentions: Attributes, pairs: Pairs, confidences: Confidences) -> Finalists:
    count, groups = len(mentions.spans), Groups(pairs.anaphors)
    order = np.lexsort((-confidences, pairs.anaphors))
    rank = np.empty(len(order), np.intp)
    rank[order] = np.arange(len(order)) - groups.starts[groups.owner]
    chains = most_confident(count, pairs, confidences, _FIRST_PASS)
    theirs = chains[pairs.antecedents]
    # The pairs that join one anaphor to one chain.
    bundle = np.unique(pairs.anaphors * count + theirs, return_inverse=True)[1]
    size, total = np.bincount(bundle)[bundle], np.bincount(bundle, confidences)[bundle]
    strongest, nearest = np.zeros(len(bundle)), np.full(len(bundle), count)
    np.maximum.at(strongest, bundle, confidences)
    np.minimum.at(nearest, bundle, abs(pairs.anaphors - pairs.antecedents))
    best_link = np.zeros(count)
    np.maximum.at(best_link, pairs.anaphors, confidences)

    def share(flags: np.ndarray) -> np.ndarray:
        """Of the antecedent's chain, leaving out the anaphor itself."""
        inside = chains[pairs.anaphors] == theirs
        held = np.bincount(chains, flags)[theirs] - inside * flags[pairs.anaphors]
        return np.asarray(held / (np.bincount(chains)[theirs] - inside))

    agreeing = np.max(
        [
            share(mentions["agreement"] & bit > 0)
            * (mentions["agreement"][pairs.anaphors] & bit > 0)
            for bit in (1, 2, 4, 8)
        ],
        axis=0,
    )
    columns = {
        "confidence": confidences,
        "rank": rank,
        "behind": groups.max(confidences)[groups.owner] - confidences,
        "all_confidence": np.bincount(groups.owner, confidences)[groups.owner],
        "antecedent_is_linked": best_link[pairs.antecedents],
        "size": np.bincount(chains)[theirs],
        "pairs": size,
        "total": total,
        "mean": total / size,
        "strongest": strongest[bundle],
        "nearest": nearest[bundle],
        "agreeing": agreeing,
        "animate": share(mentions["animacy"] == 1),
        "inanimate": share(mentions["animacy"] == 2),
        "named": share(mentions["last_name"] > 0),
        "subjects": share(mentions["is_subject"]),
        "pronouns": share(mentions["kind"] > Kind.OTHER),
    }
    chosen = np.flatnonzero((rank < _FINALISTS) & (confidences > _HOPELESS))
    return Finalists(chosen, {f"chain:{name}": v[chosen] for name, v in columns.items()})


def antecedent_shares(groups: Groups, scores: Confidences) -> Confidences:
    """A softmax in which having no antecedent scores 0."""
    odds = np.exp(np.clip(scores, -30, 30), dtype=np.float64)
    return np.asarray(odds / (1 + np.bincount(groups.owner, odds))[groups.owner])


def ranked_chains(count: int, pairs: Pairs, scores: Confidences, threshold: float) -> Indices:
    """Link each mention that is likely enough to have an antecedent to its best one."""
    groups = Groups(pairs.anaphors)
    shares = antecedent_shares(groups, scores)
    anaphoric = np.bincount(groups.owner, shares) > threshold
    return linked(count, pairs.subset(groups.argmax(shares)[anaphoric]))
