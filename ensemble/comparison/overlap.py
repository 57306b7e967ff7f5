"""Do the members err in the same places, and how much does choosing between them win?"""

from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ensemble.comparison.grid import ENSEMBLE, Flags, Outcomes, Table, counted

VOTE, ORACLE = "majority vote", "oracle"

_RESAMPLES = 1000
_COMBINATIONS_SHOWN = 15


def vote(right: Flags, answers: NDArray[np.intp]) -> Flags:
    """Whether the commonest answer is right. A tie goes to the most accurate member."""
    order = np.argsort(-right.sum(1), kind="stable")
    answers = answers[order]
    support = (answers[:, None] == answers).sum(1) * (answers >= 0)
    return np.asarray(right[order][support.argmax(0), np.arange(right.shape[1])])


def overlap_tables(outcomes: Outcomes) -> list[Table]:
    names = [name for name in outcomes.systems if name != ENSEMBLE]
    right, tokens = outcomes.right[: len(names)], outcomes.tokens
    systems = dict(zip(outcomes.systems, outcomes.right, strict=True))
    if not names:
        return [_accuracy(outcomes, systems, ENSEMBLE)]
    best = names[right.sum(1).argmax()]
    systems |= {VOTE: vote(right, outcomes.answers[: len(names)]), ORACLE: right.any(0)}
    wrong = dict(zip(names, ~right, strict=True))
    shared = {(a, b): tokens[wrong[a] & wrong[b]] for a, b in product(names, names)}
    with np.errstate(invalid="ignore", divide="ignore"):
        correlation = np.atleast_2d(np.corrcoef(right))
    ours = systems[ENSEMBLE]
    changes = {}
    for name in names:
        changes[name, "fixed"] = tokens[wrong[name] & ours]
        changes[name, "broke"] = tokens[~wrong[name] & ~ours]
    changes["every member wrong", "fixed"] = tokens[~right.any(0) & ours]
    changes["every member right", "broke"] = tokens[right.all(0) & ~ours]
    return [
        _accuracy(outcomes, systems, best),
        _combinations(outcomes, names),
        counted("shared", "Shared errors", "Tokens that both get wrong.", shared, heat=True),
        Table(
            "correlation",
            "Correlation of errors",
            "The phi coefficient. Members near 0 have the most to offer each other.",
            pd.DataFrame(correlation, names, names),
            heat=True,
        ),
        _worth(outcomes, names, systems),
        counted(
            "selector",
            "What the ensemble fixed and broke",
            "Fixed: the member is wrong and the ensemble right. Broke: the reverse.",
            changes,
        ),
    ]


def _accuracy(outcomes: Outcomes, systems: dict[str, Flags], best: str) -> Table:
    """Every system is scored on the same resamples of sentences, so differences are paired."""
    sentences = np.unique(outcomes.sentences, return_inverse=True)[1]
    sums = np.array([np.bincount(sentences, right) for right in systems.values()])
    sizes, random = np.bincount(sentences), np.random.default_rng(0)
    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    resampled = np.array([100 * sums[:, draw].sum(1) / sizes[draw].sum() for draw in draws])
    gains = resampled - resampled[:, [list(systems).index(best)]]
    accuracy = 100 * sums.sum(1) / sizes.sum()
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0)
    gain_low, gain_high = np.percentile(gains, [2.5, 97.5], axis=0)
    errors = {(name, "errors"): outcomes.tokens[~right] for name, right in systems.items()}
    columns = {
        "accuracy": accuracy,
        "from": low,
        "to": high,
        "errors": list(map(len, errors.values())),
        "gain": accuracy - accuracy[list(systems).index(best)],
        "gain from": gain_low,
        "gain to": gain_high,
    }
    note = (
        f"Per cent of {len(outcomes.tokens):,} tokens, with 95% bootstrap intervals. Gain is over "
        f"{best}. The oracle is right where any member is; its errors are those that all make."
    )
    return Table("accuracy", "Accuracy", note, pd.DataFrame(columns, list(systems)), errors)


def _combinations(outcomes: Outcomes, names: list[str]) -> Table:
    patterns, which, sizes = np.unique(
        ~outcomes.right[: len(names)].T, axis=0, return_inverse=True, return_counts=True
    )
    ranked = [index for index in np.argsort(-sizes, kind="stable") if patterns[index].any()]
    cells = {
        (" + ".join(np.array(names)[patterns[index]]), "tokens"): outcomes.tokens[
            which.ravel() == index
        ]
        for index in ranked[:_COMBINATIONS_SHOWN]
    }
    note = "Tokens that exactly the marked members get wrong; the largest groups."
    return counted("combinations", "Who errs together", note, cells)


def _worth(outcomes: Outcomes, names: list[str], systems: dict[str, Flags]) -> Table:
    right, answers = outcomes.right[: len(names)], outcomes.answers[: len(names)]
    cells, losses = {}, []
    for index, name in enumerate(names):
        others = np.arange(len(names)) != index
        cells[name, "only it is wrong"] = outcomes.tokens[~right[index] & right[others].all(0)]
        cells[name, "only it is right"] = outcomes.tokens[right[index] & ~right[others].any(0)]
        without = vote(right[others], answers[others]).mean() if others.any() else 0
        losses.append(100 * (systems[VOTE].mean() - without))
    note = "The last two columns are the points lost when the member is left out."
    table = counted("worth", "What each member adds", note, cells)
    table.frame["oracle loses"] = 100 * table.frame["only it is right"] / len(outcomes.tokens)
    table.frame["vote loses"] = losses
    return table
