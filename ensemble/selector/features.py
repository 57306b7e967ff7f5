"""The selector's features. Training and tagging both build them here."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from ensemble.members import codes
from ensemble.members.network import Floats
from ensemble.selector import rows
from ensemble.selector.candidates import alike
from ensemble.selector.context import Columns, context_columns
from ensemble.selector.evidence import Evidence
from ensemble.selector.proposals import EDIT, LEXICON
from ensemble.selector.votes import VOTES

_OWN_VALUES = ("Class", "Case", "Number", "Gender", "Animacy", "NameType", "Abbr", "Voice")
_SCORED_VALUES = ("Class", "Case", "Number", "Gender", "Animacy")
_COMPARED_FACTS = (
    "lemma_share",
    "exact_count",
    "gold_count",
    "raw_count",
    "news_count",
    "inflected_count",
)
_BEHIND = [f"{name}_behind" for name in _COMPARED_FACTS]
_COMPARED_COLUMNS = np.array([rows.FACT[name] for name in _COMPARED_FACTS])


def feature_columns(evidence: Evidence) -> Columns:
    """Named features of the evidence's rivals."""
    batch, chosen = evidence.batch, evidence.rivals
    rivals, groups, same = evidence.contest
    priors = evidence.priors[chosen]
    shares = groups.softmax(priors)
    facts, own = rivals.column("facts").astype(np.float32), rivals.column("codes")
    origin, score = facts[:, rows.FACT["origin"]], facts[:, rows.FACT["score"]]
    same_lemma = alike(rivals, core=False)
    in_dictionary, edited = score * (origin < LEXICON), score * (origin == EDIT)
    columns: Columns = {
        "prior": priors,
        "behind": groups.max(priors)[groups.owner] - priors,
        "sense": evidence.senses[chosen],
        "share": shares,
        "share_of_alike": np.bincount(same, shares)[same],
        "share_of_lemma": np.bincount(same_lemma, shares)[same_lemma],
        "alike": np.bincount(same)[same],
        "alike_in_dictionary": np.bincount(same, in_dictionary)[same],
        "alike_edited": np.bincount(same, edited)[same],
        "lemma_in_dictionary": np.bincount(same_lemma, in_dictionary**2)[same_lemma],
        "shape": batch.shapes[rivals.tokens],
        "known": batch.known[rivals.tokens],
        "position": rivals.tokens - batch.starts[batch.sentence_of[rivals.tokens]],
    }
    columns |= dict(zip(rows.FACTS, facts.T))
    compared = facts.take(_COMPARED_COLUMNS, 1)
    columns |= dict(zip(_BEHIND, (groups.max(compared).take(groups.owner, 0) - compared).T))
    columns |= {name: own[:, codes.COLUMN[name]] for name in _OWN_VALUES}
    for member, prediction in evidence.predictions.items():
        scores = rivals.code_scores(prediction.log_probabilities)
        columns |= {f"{member}:{name}": scores[:, codes.COLUMN[name]] for name in _SCORED_VALUES}
        if len(evidence.predictions) > 1:
            columns[f"{member}:share"] = groups.softmax(scores.sum(1))
    for member, votes in evidence.votes.items():
        columns |= {f"{member}:{name}": vote for name, vote in zip(VOTES, votes[chosen].T)}
    return columns | context_columns(batch, evidence.candidates.subset(evidence.leaders), rivals)


def as_matrix(columns: Columns, names: Sequence[str]) -> Floats:
    """A selector reads the features that it was trained on, by name."""
    cells = np.concatenate(itemgetter(*names)(columns), dtype=np.float32)
    return cells.reshape(len(names), -1).T.copy()
