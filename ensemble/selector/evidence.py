"""Run the members over a batch and lay out every token's candidates with their support."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters import Member, Sentences
from ensemble.members import codes
from ensemble.members.batch import Batch, Indices
from ensemble.members.network import Floats, Network, Prediction
from ensemble.selector import constraints, rows, votes
from ensemble.selector.candidates import Candidates, Groups, alike
from ensemble.selector.form_table import FormTable
from ensemble.selector.lexicon import Lexicon
from ensemble.selector.proposals import Proposer
from ensemble.selector.rows import Proposals
from ensemble.selector.senses import Senses
from ensemble.tagsets import Tag, ud

DICTIONARY = "pymorphy"

# Log probabilities.
_POOR_FIT = -2.5  # below this, no dictionary reading convinces the network
_NAME = codes.code("Class", "PROPN")
_MAYBE_A_NAME = -2.0
_GOOD_FIT = -1.0
_MAX_RIVALS = 16
_WINDOW = 3  # all that Natasha looks at, on each side of a word


class Effort(NamedTuple):
    """How much work a preset spends on doubt."""

    # A candidate this far behind its token's leader, in log probability, is not scored.
    margin: float = 6.0
    # Voters see only the surroundings of words whose leading tag is less sure than this. Only
    # stored copies of earlier releases' presets set it.
    consult_below: float = 2.0
    # How far a guessed tag may trail the best listed one. If negative, it has to lead.
    guess_margin: float = 2.5


class Contest(NamedTuple):
    """The candidates that the selector has to score."""

    rivals: Candidates
    groups: Groups  # by token
    same: Indices  # as `alike` numbers them


@dataclass(frozen=True)
class Evidence:
    batch: Batch
    candidates: Candidates  # in the order of tokens; every token has one or more
    priors: Floats  # by candidate
    senses: Floats  # by candidate, the part of the prior that meaning and rules of grammar gave
    leaders: Indices  # by token, the candidate with the best prior
    rivals: Indices  # the contest's candidates
    contest: Contest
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
        self.members = list(members)
        self.effort = effort
        self.networks = [member for member in members if isinstance(member, Network)]
        self.voters = [m for m in members if m.name != DICTIONARY and not isinstance(m, Network)]
        self.uses_dictionary = any(member.name == DICTIONARY for member in members)
        self.proposer = Proposer(lexicon, table, use_dictionary=self.uses_dictionary)

    def examine(self, sentences: Sentences, *, keep_states: bool = False) -> Evidence:
        batch = Batch(sentences, self._table)
        candidates = self._listed(batch)
        predictions = {
            network.name: network.predict(batch, keep_states=keep_states)
            for network in self.networks
        }
        beliefs = _mean([prediction.log_probabilities for prediction in predictions.values()])
        priors = _priors(candidates, beliefs)
        best = Groups(candidates.tokens, len(batch)).argmax(priors)
        listed = candidates.subset(best)
        surnames = constraints.surnames(batch, listed)
        guessed = (
            [] if beliefs is None else self._guessed_tags(batch, beliefs, listed, priors[best])
        )
        if guessed or surnames:
            guesses = self._with_tags(batch, guessed + surnames)
            candidates, priors = _extended(candidates, priors, guesses, beliefs)
        answers = self._consult(batch, candidates, priors)
        for answer in answers.values():
            unmatched = self._unmatched(batch, answer, votes.count(answer, candidates)[1])
            candidates, priors = _extended(candidates, priors, unmatched, beliefs)
        cast = {name: votes.count(answer, candidates)[0] for name, answer in answers.items()}
        support = np.zeros(len(priors), np.float32)
        for each in cast.values():
            support += np.maximum(each[:, 0], 0)
        if beliefs is None:
            priors = priors + 2 * support
        senses = self._senses.penalties(batch, candidates)
        senses += constraints.penalties(batch, candidates, priors, listed, surnames)
        priors = priors + senses
        groups = Groups(candidates.tokens, len(batch))
        leaders = groups.argmax(priors)
        is_close, strength = priors >= priors[leaders][groups.owner] - self.effort.margin, priors
        if cast:
            is_close, strength = is_close | (support >= 0.5), priors + 100 * support
        rivals = _contested(candidates, strength, is_close.nonzero()[0])
        scored = candidates.subset(rivals)
        contest = Contest(scored, Groups(scored.tokens), alike(scored))
        choices = dict.fromkeys(predictions, leaders)
        if len(predictions) > 1:
            for name, prediction in predictions.items():
                choices[name] = groups.argmax(_priors(candidates, prediction.log_probabilities))
        return Evidence(
            batch, candidates, priors, senses, leaders, rivals, contest, predictions, choices, cast
        )

    def _listed(self, batch: Batch) -> Candidates:
        """What each word may be, whatever its context."""
        tabulated = self._table and self._table.candidates(batch.rows, batch.word_of)
        if tabulated and not len(batch.unlisted):
            return tabulated
        proposals = [self.proposer.for_word(batch.texts[word]) for word in batch.unlisted.tolist()]
        is_new = batch.rows < 0
        new = is_new[batch.word_of].nonzero()[0]
        candidates = Candidates.of(proposals, new, batch.unlisted.searchsorted(batch.word_of[new]))
        return candidates.merged(tabulated)[0] if tabulated else candidates

    def _guessed_tags(
        self, batch: Batch, beliefs: Floats, leaders: Candidates, best: Floats
    ) -> list[tuple[int, Tag]]:
        """The network's own tags, where the dictionary may lack the right one."""
        may_be_name = beliefs[:, _NAME] > _MAYBE_A_NAME
        is_open = ~batch.known | (best < _POOR_FIT)
        if not np.count_nonzero(is_open | may_be_name):
            return []
        is_open |= may_be_name & ~((leaders.classes() == _NAME) & (best > _GOOD_FIT))
        margin = self.effort.guess_margin
        tokens = (is_open & batch.is_plain & (best < margin)).nonzero()[0]
        if not len(tokens):
            return []
        network = self.networks[0]
        scores, tags = network.best_tags(beliefs[tokens])
        least = np.maximum(scores[:, 0] - max(margin, 0), best[tokens] - margin)
        row, rank = (scores >= least[:, None]).nonzero()
        pairs = zip(tokens[row].tolist(), tags[row, rank].tolist())
        return [(token, network.tags[tag]) for token, tag in pairs]

    def _with_tags(self, batch: Batch, wanted: list[tuple[int, Tag]]) -> Candidates:
        texts, word_of = batch.texts, batch.word_of
        proposals = [self.proposer.for_tag(texts[word_of[token]], tag) for token, tag in wanted]
        return _one_each(proposals, np.array([token for token, _ in wanted], np.intp))

    def _consult(
        self, batch: Batch, candidates: Candidates, priors: Floats
    ) -> dict[str, votes.Answers]:
        if not self.voters:
            return {}
        wanted = shown = np.ones(len(batch), np.bool_)
        if self.effort.consult_below <= 1:
            groups, same = Groups(candidates.tokens, len(batch)), alike(candidates, lemma=False)
            sureness = groups.max(np.bincount(same, groups.softmax(priors))[same])
            wanted = (sureness < self.effort.consult_below) & batch.is_plain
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
    return candidates.fits(beliefs)


def _extended(
    candidates: Candidates, priors: Floats, more: Candidates, beliefs: Floats | None
) -> tuple[Candidates, Floats]:
    if not len(more):
        return candidates, priors
    merged, order = candidates.merged(more)
    return merged, np.concatenate([priors, _priors(more, beliefs)])[order]


def _contested(candidates: Candidates, strength: NDArray[np.floating], close: Indices) -> Indices:
    """The close candidates of tokens that have several, at most _MAX_RIVALS to a token."""
    tokens = candidates.tokens[close]
    sizes = np.bincount(tokens)[tokens]
    keep = sizes > 1
    crowded = (sizes > _MAX_RIVALS).nonzero()[0]
    if len(crowded):
        order = crowded[np.lexsort((-strength[close[crowded]], tokens[crowded]))]
        keep[order] = crowded - tokens.searchsorted(tokens[crowded]) < _MAX_RIVALS
    return np.asarray(close[keep])
