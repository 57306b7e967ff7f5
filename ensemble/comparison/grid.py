"""Every system's answer for every gold token, and whether it is right in each mode."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ensemble.comparison.runs import Run
from ensemble.evaluation import neutral
from ensemble.formats.labelled import LabelledSentence
from ensemble.tagsets import Analysis, fold, ud

Flags = NDArray[np.bool_]
Tokens = NDArray[np.intp]

ENSEMBLE = "ensemble"
MODES = ("full", "lemma", "pos", "tag")
SYNTAX_MODES = ("uas", "las")


@dataclass
class Table:
    """A table of the report. `examples` has, for a cell that counts tokens, which they are."""

    name: str
    title: str
    note: str
    frame: pd.DataFrame
    examples: dict[tuple[str, str], Tokens] = field(default_factory=dict)
    heat: bool = False


def counted(
    name: str, title: str, note: str, cells: dict[tuple[str, str], Tokens], *, heat: bool = False
) -> Table:
    """A table whose cells are the sizes of sets of tokens."""
    rows, columns = (list(dict.fromkeys(cell[side] for cell in cells)) for side in (0, 1))
    sizes = [[len(cells.get((row, column), ())) for column in columns] for row in rows]
    return Table(name, title, note, pd.DataFrame(sizes, rows, columns), cells, heat)


def numbered(keys: Iterable[Hashable]) -> NDArray[np.intp]:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], np.intp)


@dataclass
class Outcomes:
    """One mode's results, [system, token] over the tokens that it counts."""

    mode: str
    systems: list[str]  # the members, then the ensemble
    tokens: Tokens
    sentences: Tokens
    right: Flags
    answers: NDArray[np.intp]  # equal where two systems say the same; -1 for no answer

    def errors(self, system: str) -> Tokens:
        return np.asarray(self.tokens[~self.right[self.systems.index(system)]])


class Grid:
    def __init__(self, gold: Sequence[LabelledSentence], runs: Sequence[Run]) -> None:
        self.sentences = gold
        self.runs = {run.name: run for run in runs}
        self.words = [word for sentence in gold for word in sentence.words]
        self.gold = [each or neutral.NO_ANSWER for sentence in gold for each in sentence.analyses]
        self.sentence_of = np.arange(len(gold)).repeat([len(sentence.words) for sentence in gold])
        self.guesses = {
            run.name: [each[0].analysis if each else neutral.NO_ANSWER for each in run.readings]
            for run in runs
        }
        self.counted = np.flatnonzero(list(map(neutral.is_counted, self.words, self.gold)))

    @cached_property
    def gold_arcs(self) -> list[tuple[int | None, str]]:
        arcs = (arc for each in self.sentences for arc in zip(each.heads, each.deprels))
        return [(head, (deprel or "").partition(":")[0]) for head, deprel in arcs]

    @cached_property
    def arcs(self) -> dict[str, list[tuple[int | None, str]]]:
        return {
            name: [(head, rel.partition(":")[0]) for tree in run.trees for head, rel in zip(*tree)]
            for name, run in self.runs.items()
            if run.trees
        }

    @cached_property
    def outcomes(self) -> dict[str, Outcomes]:
        tokens = self.counted.tolist()
        gold = [self.gold[token] for token in tokens]
        guesses = [each[token] for each in self.guesses.values() for token in tokens]

        def outcome(mode: str, key: Callable[[Analysis], Hashable], right: Flags) -> Outcomes:
            answers = numbered(map(key, guesses))
            answers[
                [not (each.lemma if mode == "lemma" else each.upos != "_") for each in guesses]
            ] = -1
            return self._outcomes(mode, list(self.guesses), self.counted, right, answers)

        pairs = list(zip(gold * len(self.guesses), guesses, strict=True))
        lemma = np.array([neutral.same_lemma(a.lemma, b.lemma) for a, b in pairs], np.bool_)
        pos = np.array([neutral.same_pos(a.tag, b.tag) for a, b in pairs], np.bool_)
        tag = np.array([neutral.same_tag(a.tag, b.tag) for a, b in pairs], np.bool_)
        found = [
            outcome("full", lambda each: (fold(each.lemma), ud.core(each.tag)), lemma & tag),
            outcome("lemma", lambda each: fold(each.lemma), lemma),
            outcome("pos", lambda each: ud.core(each.tag)[0], pos),
            outcome("tag", lambda each: ud.core(each.tag), tag),
        ]
        return {each.mode: each for each in [*found, *self._syntax_outcomes()]}

    def _syntax_outcomes(self) -> Iterable[Outcomes]:
        tokens = np.flatnonzero([head is not None for head, _ in self.gold_arcs])
        for parts, mode in enumerate(SYNTAX_MODES if len(tokens) and self.arcs else (), 1):
            sides = [self.gold_arcs, *self.arcs.values()]
            keys = numbered(side[token][:parts] for side in sides for token in tokens.tolist())
            gold, answers = keys[: len(tokens)], keys[len(tokens) :].reshape(len(self.arcs), -1)
            yield self._outcomes(mode, list(self.arcs), tokens, answers == gold, answers)

    def _outcomes(
        self, mode: str, systems: list[str], tokens: Tokens, right: Flags, answers: NDArray[np.intp]
    ) -> Outcomes:
        shape = len(systems), len(tokens)
        sentences = self.sentence_of[tokens]
        return Outcomes(
            mode, systems, tokens, sentences, right.reshape(shape), answers.reshape(shape)
        )
