"""`ensemble compare`: run taggers on gold and analyse their errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ensemble.adapters import Member, MemberError
from ensemble.api import Ensemble, checked_tokens
from ensemble.comparison.errors import ErrorAnalysis
from ensemble.comparison.grid import ENSEMBLE, MODES, SYNTAX_MODES, Grid, Table
from ensemble.comparison.overlap import ORACLE, overlap_tables
from ensemble.comparison.runs import run_ensemble, run_member
from ensemble.engine import shipped_member, shipped_model
from ensemble.errors import InputError
from ensemble.formats.gold import in_shared_tags, read_gold
from ensemble.formats.labelled import LabelledSentence
from ensemble.members import registry
from ensemble.training.overlap import sentence_hashes


@dataclass
class Comparison:
    grid: Grid
    sources: list[str]
    left_out: int  # sentences that our models were trained on
    missing: dict[str, str]  # members that are not installed, and how to get them
    overlap: dict[str, list[Table]]  # by mode
    errors: dict[str, list[Table]]  # by system

    def table(self, group: str, name: str) -> pd.DataFrame:
        """For example table("full", "accuracy") or table("pymorphy", "homonymies")."""
        tables = self.overlap.get(group) or self.errors[group]
        return {table.name: table.frame for table in tables}[name]

    @property
    def speeds(self) -> dict[str, float]:
        """Tokens a second, on the gold's own tokens."""
        return {name: len(self.grid.words) / run.seconds for name, run in self.grid.runs.items()}


def compare(
    gold: Sequence[str | Path],
    members: Sequence[str | Member] = (),
    ensemble: Ensemble | None = None,
    *,
    parse: bool = True,
    encoding: str = "utf-8",
    cache: Path | None = None,
    on_step: Callable[[str], object] = lambda _: None,
) -> Comparison:
    """Compare members, by default the ensemble's and Natasha, with each other and with it."""
    ensemble = ensemble or Ensemble()
    started, missing = start_members(members, ensemble)
    seen = [ensemble.model.training_sentences()]
    if parse or any(member.name in registry.NETWORKS for member in started):
        seen.append(shipped_model().training_sentences())
    sentences, left_out = _unseen(read_gold(map(Path, gold), encoding), np.concatenate(seen))
    words = [checked_tokens(each.words, f"the sentence at {each.place}") for each in sentences]
    parse = parse and any(head is not None for each in sentences for head in each.heads)
    runs = []
    for member in started:
        on_step(member.name)
        runs.append(run_member(member, words, parse, cache))
    on_step(ENSEMBLE)
    grid = Grid(sentences, [*runs, run_ensemble(ensemble, words, parse, cache)])
    if not len(grid.counted):
        raise InputError("the gold has no labelled Russian words")
    on_step("analysis")
    analysis = ErrorAnalysis(grid)
    return Comparison(
        grid,
        [Path(path).name for path in gold],
        left_out,
        missing,
        {mode: overlap_tables(outcomes) for mode, outcomes in grid.outcomes.items()},
        {system: analysis.tables(system) for system in grid.runs},
    )


def start_members(
    members: Sequence[str | Member], ensemble: Ensemble
) -> tuple[list[Member], dict[str, str]]:
    """The members that start, and for each of the others what it lacks."""
    own = {member.name: member for member in ensemble.members}
    if not members:  # Natasha is always installed, and a vote needs a third
        return [*own.values(), *([] if "natasha" in own else [shipped_member("natasha")])], {}
    started = [member for member in members if not isinstance(member, str)]
    missing = {}
    for spec in registry.parse_specs(member for member in members if isinstance(member, str)):
        if spec.kind not in registry.kinds():
            registry.start_member(spec)  # a misspelling is an error, not a missing program
        try:
            if spec.name in own and not spec.argument:
                started.append(own[spec.name])
            elif spec.kind in registry.NETWORKS:
                started.append(shipped_member(spec.name))
            else:
                started.append(registry.start_member(spec))
        except MemberError as error:
            if spec.argument:
                raise
            missing[spec.name] = str(error).removeprefix(f"{spec.kind}: ")
    if taken := {member.name for member in started} & {
        "gold",
        ENSEMBLE,
        *MODES,
        *SYNTAX_MODES,
        ORACLE,
    }:
        raise InputError(f"a member cannot be called {taken.pop()}; name it as in mine=KIND")
    return started, missing


def _unseen(
    files: list[list[LabelledSentence]], seen: np.ndarray
) -> tuple[list[LabelledSentence], int]:
    sentences = [sentence for file in files for sentence in file]
    is_seen = np.isin(sentence_hashes(sentence.words for sentence in sentences), seen)
    if is_seen.all():
        raise InputError(
            f"the models were trained on all {len(sentences)} sentences here; use a test set"
        )
    kept = (in_shared_tags(sentence) for sentence, old in zip(sentences, is_seen) if not old)
    by_file = (
        replace(each, genre=each.genre or Path(each.place.split(", ")[0]).name) for each in kept
    )
    return list(by_file), int(is_seen.sum())
