"""Coreference measures, summed over texts as the CoNLL scorer does."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import linear_sum_assignment

from ensemble.coreference.attributes import Attributes, Kind
from ensemble.coreference.mentions import Forest, Span
from ensemble.evaluation.rates import percent, with_f1

if TYPE_CHECKING:
    import pandas as pd

Chains = Sequence[Iterable[Hashable]]

MEASURES = ("MUC", "B3", "CEAFe", "CEAFm", "LEA")
_ANAPHORS = (Kind.THIRD, Kind.THIRD_POSSESSIVE, Kind.REFLEXIVE, Kind.RELATIVE)


def _disjoint(chains: Chains, singletons: bool) -> list[set[Hashable]]:
    """A mention that is listed in two chains counts for the first."""
    seen: set[Hashable] = set()
    kept = []
    for chain in chains:
        own = set(chain) - seen
        seen |= own
        if len(own) > (not singletons):
            kept.append(own)
    return kept


def tally(gold: Chains, predicted: Chains, *, singletons: bool = False) -> np.ndarray:
    """[measure, recall or precision, numerator or denominator] for one text."""
    keys, responses = _disjoint(gold, singletons), _disjoint(predicted, singletons)
    response_of = {mention: n for n, chain in enumerate(responses) for mention in chain}
    shared = np.zeros((len(keys), len(responses)))
    for number, chain in enumerate(keys):
        for other, size in Counter(response_of[m] for m in chain if m in response_of).items():
            shared[number, other] = size
    sizes = [np.array(list(map(len, side)), float) for side in (keys, responses)]
    dice = 2 * shared / (sizes[0][:, None] + sizes[1])
    entities, mentions = (each[linear_sum_assignment(-each)].sum() for each in (dice, shared))
    sides = []
    for table, own, others in ((shared, *sizes), (shared.T, *sizes[::-1])):
        links = (table * (table - 1)).sum(1) / np.maximum(own * (own - 1), 1)
        resolved = np.where(own > 1, links, (table * (others == 1)).sum(1))
        sides.append(
            [
                ((table - 1).clip(0).sum(), (own - 1).sum()),
                (((table**2).sum(1) / own).sum(), own.sum()),
                (entities, len(own)),
                (mentions, own.sum()),
                ((own * resolved).sum(), own.sum()),
            ]
        )
    return np.array(sides).swapaxes(0, 1)


def anaphora_tally(
    forest: Forest, gold: list[list[Span]], predicted: list[list[Span]]
) -> np.ndarray:
    """RU-EVAL 2014: a pronoun is right if its nearest full antecedent is in its gold chain."""
    spans = [span for side in (gold, predicted) for chain in side for span in chain]
    kinds = dict(zip(spans, Attributes(forest, spans)["kind"] if spans else (), strict=True))
    chain_of = {span.head: number for number, chain in enumerate(gold) for span in chain}
    wanted = {s.head for chain in gold if len(chain) > 1 for s in chain if kinds[s] in _ANAPHORS}
    right = given = 0
    for chain in map(sorted, predicted):
        full = [span for span in chain if kinds[span] not in _ANAPHORS]
        for span in (span for span in chain if full and kinds[span] in _ANAPHORS):
            antecedent = max((each for each in full if each < span), default=full[0])
            given += 1
            right += span.head in wanted and chain_of[span.head] == chain_of.get(antecedent.head)
    return np.array([[[right, len(wanted)], [right, given]]])


def rates(total: np.ndarray, names: Sequence[str] = MEASURES) -> dict[str, dict[str, float]]:
    rows = {}
    for name, (recall, precision) in zip(names, total, strict=True):
        rows[name] = with_f1(*np.nan_to_num([percent(*precision), percent(*recall)]))
    parts = [rows[name] for name in MEASURES[:3]]
    rows["CoNLL"] = {column: sum(part[column] for part in parts) / 3 for column in parts[0]}
    return rows


def matched(chains: list[list[Span]], match: str) -> Chains:
    return [[span.head if match == "head" else span[:2] for span in chain] for chain in chains]


def score(
    texts: Iterable[tuple[Forest, list[list[Span]], list[list[Span]]]], match: str = "head"
) -> "pd.DataFrame":
    """For each text its trees, gold and prediction. `match` is head or exact; no singletons."""
    import pandas as pd

    total = np.zeros((len(MEASURES) + 1, 2, 2))
    for forest, gold, predicted in texts:
        total[:-1] += tally(matched(gold, match), matched(predicted, match))
        total[-1:] += anaphora_tally(forest, gold, predicted)
    return pd.DataFrame(rates(total, (*MEASURES, "anaphora"))).T
