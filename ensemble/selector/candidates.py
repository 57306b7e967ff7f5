"""The table of a batch's candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.members import codes
from ensemble.members.batch import Indices, objects, ranges
from ensemble.members.network import Floats
from ensemble.selector import rows
from ensemble.selector.rows import Proposals
from ensemble.tagsets import Tag

_HALF, _MIXER = np.array(32, np.uint64), np.array(0x9E3779B97F4A7C15, np.uint64)


@dataclass
class Candidates:
    """Each candidate names its token and its item; tokens of one word share their items."""

    tokens: Indices
    items: Indices
    lemmas: NDArray[np.object_]  # by item
    tags: NDArray[np.object_]  # by item
    table: NDArray[np.void]  # by item

    @classmethod
    def of(cls, proposals: Sequence[Proposals], tokens: Indices, choice: Indices) -> "Candidates":
        """Give `tokens[i]` all of `proposals[choice[i]]`."""
        sizes = np.array([len(proposal.entries) for proposal in proposals], np.intp)
        entries = list(chain.from_iterable([proposal.entries for proposal in proposals]))
        return cls(
            tokens.repeat(sizes[choice]),
            ranges((sizes.cumsum() - sizes)[choice], sizes[choice]),
            objects([entry.lemma for entry in entries]),
            objects([entry.tag for entry in entries]),
            np.frombuffer(b"".join([proposal.rows for proposal in proposals]), rows.ROW),
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def column(self, name: str) -> NDArray[Any]:
        return self.table[name].take(self.items, 0)

    def classes(self) -> Indices:
        return self.table["codes"][:, codes.COLUMN["Class"]][self.items].astype(np.intp)

    def analyses(self) -> tuple[list[str], list[Tag]]:
        return self.lemmas[self.items].tolist(), self.tags[self.items].tolist()

    def subset(self, chosen: Indices) -> "Candidates":
        return Candidates(
            self.tokens[chosen], self.items[chosen], self.lemmas, self.tags, self.table
        )

    def merged(self, other: "Candidates") -> tuple["Candidates", Indices]:
        """Both tables in the order of tokens, and where each candidate was when concatenated."""
        tokens = np.concatenate([self.tokens, other.tokens])
        items = np.concatenate([self.items, other.items + len(self.table)])
        table = np.frombuffer(self.table.tobytes() + other.table.tobytes(), rows.ROW)
        order = tokens.argsort(kind="stable")
        lemmas = np.concatenate([self.lemmas, other.lemmas])
        tags = np.concatenate([self.tags, other.tags])
        return Candidates(tokens[order], items[order], lemmas, tags, table), order

    def fits(self, log_probabilities: Floats) -> Floats:
        """What a network thinks of each candidate's whole tag."""
        return np.asarray(np.einsum("ij->i", self.code_scores(log_probabilities)))

    def code_scores(self, log_probabilities: Floats) -> Floats:
        """[candidate, category]: what a network thinks of each of a candidate's values."""
        cells = self.column("codes") + (self.tokens * codes.CODES)[:, None]
        return np.asarray(log_probabilities.ravel().take(cells))


class Groups:
    """Runs of equal keys, such as the candidates of each token."""

    def __init__(self, keys: Indices, count: int = 0) -> None:
        """Give a `count` if the keys are all the numbers below it, which is quicker."""
        if count:
            self.starts, self.owner = keys.searchsorted(np.arange(count)), keys
            return
        is_first = np.empty(len(keys), np.bool_)
        is_first[:1] = True
        np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
        self.starts = is_first.nonzero()[0]
        self.owner = is_first.cumsum() - 1

    def max(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, self.starts)

    def argmax(self, values: NDArray[Any]) -> Indices:
        """The first of each group's best."""
        best = (values == self.max(values)[self.owner]).nonzero()[0]
        return np.asarray(best[best.searchsorted(self.starts)])

    def softmax(self, scores: NDArray[Any]) -> NDArray[np.float64]:
        odds = np.exp(scores - self.max(scores)[self.owner], dtype=np.float64)
        shares: NDArray[np.float64] = odds / np.bincount(self.owner, odds)[self.owner]
        return shares


def alike(candidates: Candidates, *, lemma: bool = True, core: bool = True) -> Indices:
    """A number shared by a token's candidates that agree in lemma, core tag, or both."""
    keys = candidates.tokens.view(np.uint64) << _HALF
    if lemma:
        keys ^= candidates.column("lemma")
    if core:
        keys ^= (candidates.column("core").view(np.uint64).ravel() * _MIXER) >> _HALF
    return np.sort(keys).searchsorted(keys)
