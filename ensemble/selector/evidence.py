"""Run the members over a batch and lay out every token's candidates with their support."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters import Member
from ensemble.members import codes
from ensemble.members.batch import Batch, Indices
from ensemble.members.network import Floats, Network, Prediction
from ensemble.members.network_inputs import word_inputs
from ensemble.members.shapes import Shape
from ensemble.selector import rows, votes
from ensemble.selector.candidates import Candidates, Groups, alike
from ensemble.selector.form_table import FormTable
from ensemble.selector.lexicon import Lexicon
from ensemble.selector.proposals import Proposer
from ensemble.selector.rows import Proposals
from ensemble.selector.senses import Senses, reciprocal_penalties
from ensemble.tagsets import ud

DICTIONARY = "pymorphy"

# Log probabilities.
_POOR_FIT = -2.5  # below this, no dictionary reading convinces the network
_GUESS_MARGIN = 2.5  # a guessed tag may trail the best one by this much
_NAME = codes.code("Class", "PROPN")
_MAYBE_A_NAME = -2.0
_GOOD_FIT = -1.0
_MAX_RIVALS = 16
_WINDOW = 3  # all that Natasha looks at, on each side of a word


class Effort(NamedTuple):
    """How much work a preset spends on doubt."""

    # A candidate this far behind its token's leader, in log probability, is not scored.
    margin: float = 6.0
    # Voters see only the surroundings of words whose leading tag is less sure than this.
    consult_below: float = 2.0


@dataclass(frozen=True)
class Evidence:
    batch: Batch
    candidates: Candidates  # in the order of tokens; every token has one or more
    priors: Floats  # by candidate
    senses: Floats  # by candidate, the part of the prior that the context's meaning gave
    leaders: Indices  # by token, the candidate with the best prior
    rivals: Indices  # the candidates that the selector has to score
    predictions: dict[str, Prediction]
    choices: dict[str, Indices]  # by network, the candidate that it likes best for each token
    votes: dict[str, Floats]  # by member, [candidate, VOTES]


class Panel:
    """The members of an ensemble, with the lexicon that adds to their proposals."""

    def __init__(
        self,
        members: Sequence[Member],
        lexicon: Lexicon,
        senses: Senses,
        effort: Effort,
        table: FormTable | None = None,
    ) -> None:
        self._senses = senses
        self._table = table
        self.describe = table.word_inputs if table else word_inputs
        self.members = list(members)
        self.effort = effort
        self.networks = [member for member in members if isinstance(member, Network)]
        self.voters = [m for m in members if m.name != DICTIONARY and not isinstance(m, Network)]
        self.uses_dictionary = any(member.name == DICTIONARY for member in members)
        self.proposer = Proposer(lexicon, table, use_dictionary=self.uses_dictionary)

    def examine(self, batch: Batch, *, keep_states: bool = False) -> Evidence:
        candidates = self._listed(batch)
        predictions = {
            network.name: network.predict(batch, self.describe, keep_states=keep_states)
            for network in self.networks
        }
        beliefs = _mean([prediction.log_probabilities for prediction in predictions.values()])
        priors = _priors(candidates, beliefs)
        if beliefs is not None:
            best = Groups(candidates.tokens).argmax(priors)
            guesses = self._guesses(batch, beliefs, candidates.subset(best), priors[best])
            candidates, priors = _extended(candidates, priors, guesses, beliefs)
        answers = self._consult(batch, candidates, priors)
        for answer in answers.values():
            unmatched = self._unmatched(batch, answer, votes.count(answer, candidates)[1])
            candidates, priors = _extended(candidates, priors, unmatched, beliefs)
        cast = {name: votes.count(answer, candidates)[0] for name, answer in answers.items()}
        support = sum((each[:, 0].clip(0) for each in cast.values()), np.zeros_like(priors))
        if beliefs is None:
            priors = priors + 2 * support
        senses = self._senses.penalties(batch, candidates) + reciprocal_penalties(batch, candidates)
        priors = priors + senses
        groups = Groups(candidates.tokens)
        leaders = groups.argmax(priors)
        close = (priors >= priors[leaders][groups.owner] - self.effort.margin) | (support >= 0.5)
        rivals = _contested(candidates, priors + 100 * support, close.nonzero()[0])
        choices = dict.fromkeys(predictions, leaders)
        if len(predictions) > 1:
            for name, prediction in predictions.items():
                choices[name] = groups.argmax(_priors(candidates, prediction.log_probabilities))
        return Evidence(
            batch, candidates, priors, senses, leaders, rivals, predictions, choices, cast
        )

    def _listed(self, batch: Batch) -> Candidates:
        """What each word may be, whatever its context."""
        listed = self._table.find(batch.words) if self._table else np.full(len(batch.words), -1)
        is_new = listed < 0
        proposals = [
            self.proposer.for_word(batch.texts[word]) for word in is_new.nonzero()[0].tolist()
        ]
        new = is_new[batch.word_of].nonzero()[0]
        candidates = Candidates.of(proposals, new, (is_new.cumsum() - 1)[batch.word_of[new]])
        if not self._table:
            return candidates
        return candidates.merged(self._table.candidates(listed, batch.word_of))[0]

    def _guesses(
        self, batch: Batch, beliefs: Floats, leaders: Candidates, best: Floats
    ) -> Candidates:
        """The network's own tags, where the dictionary may lack the right one."""
        listed_name = (leaders.table["codes"][leaders.items, 0] == _NAME) & (best > _GOOD_FIT)
        new_name = (beliefs[:, _NAME] > _MAYBE_A_NAME) & ~listed_name
        is_open = ~batch.known | (best < _POOR_FIT) | new_name
        tokens = (is_open & (batch.shapes <= Shape.UPPER)).nonzero()[0]
        network = self.networks[0]
        scores, tags = network.best_tags(beliefs[tokens])
        row, rank = (
            scores >= np.maximum(scores[:, 0], best[tokens])[:, None] - _GUESS_MARGIN
        ).nonzero()
        pairs = zip(batch.word_of[tokens[row]].tolist(), tags[row, rank].tolist())
        for_tag = self.proposer.for_tag
        proposals = [for_tag(batch.texts[word], network.tags[tag]) for word, tag in pairs]
        return _one_each(proposals, tokens[row])

    def _consult(
        self, batch: Batch, candidates: Candidates, priors: Floats
    ) -> dict[str, votes.Answers]:
        if not self.voters:
            return {}
        wanted = shown = np.ones(len(batch), np.bool_)
        if self.effort.consult_below <= 1:
            groups, same = Groups(candidates.tokens), alike(candidates, lemma=False)
            sureness = groups.max(np.bincount(same, groups.softmax(priors))[same])
            wanted = (sureness < self.effort.consult_below) & (batch.shapes <= Shape.UPPER)
            doubtful = wanted.nonzero()[0][:, None]
            around = (doubtful + np.arange(-_WINDOW, _WINDOW + 1)).clip(0, len(batch) - 1)
            shown = np.zeros(len(batch), np.bool_)
            shown[around[batch.sentence_of[around] == batch.sentence_of[doubtful]]] = True
        return {voter.name: votes.ask(voter, batch, shown, wanted) for voter in self.voters}

    def _unmatched(self, batch: Batch, answer: votes.Answers, indices: Indices) -> Candidates:
        tokens = answer.tokens[indices]
        readings = [answer.readings[index] for index in indices.tolist()]
        proposals = [
            self.proposer.for_tag(batch.texts[word], ud.restrict(tag), lemma.lower())
            for word, (lemma, tag, _) in zip(batch.word_of[tokens].tolist(), readings)
        ]
        return _one_each(proposals, tokens)


def _one_each(proposals: list[Proposals], tokens: Indices) -> Candidates:
    return Candidates.of(proposals, tokens, np.arange(len(tokens)))


def _mean(arrays: list[Floats]) -> Floats | None:
    if len(arrays) > 1:
        return sum(arrays[1:], arrays[0]) / np.float32(len(arrays))
    return arrays[0] if arrays else None


def _priors(candidates: Candidates, beliefs: Floats | None) -> Floats:
    if beliefs is None:
        scores = candidates.column("facts")[:, rows.FACT["score"]]
        return np.asarray(np.log(scores / np.float32(255) + np.float32(0.1), dtype=np.float32))
    fits: Floats = candidates.code_scores(beliefs).sum(1)
    return fits


def _extended(
    candidates: Candidates, priors: Floats, more: Candidates, beliefs: Floats | None
) -> tuple[Candidates, Floats]:
    if not len(more):
        return candidates, priors
    merged, order = candidates.merged(more)
    return merged, np.concatenate([priors, _priors(more, beliefs)])[order]


def _contested(candidates: Candidates, strength: NDArray[np.floating], close: Indices) -> Indices:
    """The close candidates of tokens that have several, at most _MAX_RIVALS to a token."""
    groups = Groups(candidates.tokens[close])
    sizes = groups.sizes()[groups.owner]
    keep = sizes > 1
    crowded = (sizes > _MAX_RIVALS).nonzero()[0]
    if len(crowded):
        order = crowded[np.lexsort((-strength[close[crowded]], groups.owner[crowded]))]
        keep[order] = crowded - groups.starts[groups.owner[crowded]] < _MAX_RIVALS
    return np.asarray(close[keep])
