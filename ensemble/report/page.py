"""Write the report's folder."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ensemble.comparison.compare import Comparison
from ensemble.comparison.grid import Grid, Table
from ensemble.evaluation.neutral import NO_ANSWER
from ensemble.formats.cells import safe_delimited
from ensemble.formats.files import atomically, check_holds_only, open_output
from ensemble.report import charts
from ensemble.report.summary import findings
from ensemble.tagsets import Analysis, Tag
from ensemble.views.notebook import tree_svg

_TREES_SHOWN = 3
_TREE_LENGTHS = range(6, 13)


class Cell(NamedTuple):
    text: str
    examples: int | None  # an index into the page's sets of tokens
    heat: float


def check_replaceable(folder: Path) -> None:
    """A report replaces its folder whole, so the folder must hold nothing else."""
    ours: set[str] = set()
    if (folder / "tables.json").is_file():
        with suppress(ValueError, LookupError, TypeError):
            tables = json.loads((folder / "tables.json").read_bytes())["tables"]
            ours = {"index.html", "tables.json", *(f"tables/{name}.csv" for name in tables)}
    check_holds_only(folder, ours, "a report")


def write_report(comparison: Comparison, folder: Path) -> Path:
    check_replaceable(folder)
    groups = comparison.overlap | comparison.errors
    frames = {f"{group}-{each.name}": each.frame for group in groups for each in groups[group]}
    frames["speed"] = pd.DataFrame({"tokens a second": comparison.speeds})
    with atomically(folder) as scratch:
        (scratch / "tables").mkdir(parents=True)
        for name, frame in frames.items():
            with open_output(scratch / "tables" / f"{name}.csv") as file:
                cells = frame.round(3).astype(object).where(frame.notna(), "")
                file.write(safe_delimited([["", *frame.columns], *cells.itertuples()]))
        everything = {
            "findings": list(findings(comparison)),
            "versions": {name: run.version for name, run in comparison.grid.runs.items()},
            "tables": {n: json.loads(frame.to_json(orient="index")) for n, frame in frames.items()},
        }
        text = json.dumps(everything, ensure_ascii=False, indent=1)
        (scratch / "tables.json").write_text(text, encoding="utf-8")
        (scratch / "index.html").write_text(render(comparison), encoding="utf-8")
    return folder / "index.html"


def render(comparison: Comparison) -> str:
    sets: dict[str, int] = {}

    def rows(table: Table) -> Iterator[tuple[str, list[Cell]]]:
        frame = table.frame
        hottest = np.nanmax(np.abs(frame.to_numpy(float)), initial=1e-9)
        for name, *values in frame.itertuples():
            cells = []
            for column, value in zip(frame.columns, values, strict=True):
                tokens = table.examples.get((name, column), ())
                steps = ",".join(map(str, np.diff(tokens, prepend=0).tolist()))
                text = (
                    f"{value:,}" if isinstance(value, int) else f"{value:.2f}".replace("nan", "–")
                )
                heat = round(float(np.nan_to_num(abs(value))) / hottest, 2) if table.heat else 0
                cells.append(Cell(text, sets.setdefault(steps, len(sets)) if steps else None, heat))
            yield name, cells

    environment = Environment(
        loader=PackageLoader("ensemble.report"), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template("report.html").render(
        comparison=comparison,
        findings=list(findings(comparison)),
        rows=rows,
        sets=sets,  # filled by `rows`, and written at the end of the page
        charts=charts,
        scatter=charts.speed_against_accuracy(comparison),
        trees={
            system: list(_sample_trees(comparison.grid, system)) for system in comparison.errors
        },
        corpus=_corpus(comparison.grid),
    )


def _sample_trees(grid: Grid, system: str) -> Iterator[tuple[Markup, Markup]]:
    """A few short sentences that the system parses wrongly: the gold tree and its own."""
    shown = 0
    for sentence, tree in zip(grid.sentences, grid.runs[system].trees or []):
        heads = [head for head in sentence.heads if head is not None]
        if (
            len(heads) == len(sentence.words)
            and len(heads) in _TREE_LENGTHS
            and heads != tree.heads
        ):
            gold = tree_svg(sentence.words, heads, [deprel or "" for deprel in sentence.deprels])
            yield Markup(gold), Markup(tree_svg(sentence.words, *tree))  # tree_svg escapes
            if (shown := shown + 1) == _TREES_SHOWN:
                return


def _corpus(grid: Grid) -> dict[str, Any]:
    """The text and every answer, with each distinct lemma and tag written once."""
    lemmas: dict[str, int] = {}
    tags: dict[Tag, int] = {}

    def packed(analyses: list[Analysis]) -> dict[str, list[int]]:
        return {
            "lemmas": [lemmas.setdefault(each.lemma, len(lemmas)) for each in analyses],
            "tags": [tags.setdefault(each.tag, len(tags)) for each in analyses],
        }

    systems: list[dict[str, Any]] = [{"name": "gold", **packed(grid.gold)}]
    systems += [{"name": name, **packed(guesses)} for name, guesses in grid.guesses.items()]
    arcs = {"gold": grid.gold_arcs, **grid.arcs} if "las" in grid.outcomes else {}
    for system in systems:
        system["arcs"] = [f"{head or 0} {deprel}" for head, deprel in arcs.get(system["name"], [])]
        system["wrong"] = {
            mode: outcomes.errors(system["name"]).tolist()
            for mode, outcomes in grid.outcomes.items()
            if system["name"] in outcomes.systems
        }
    return {
        "words": grid.words,
        "lengths": [len(sentence.words) for sentence in grid.sentences],
        "genres": [sentence.genre for sentence in grid.sentences],
        "systems": systems,
        "lemmas": list(lemmas),
        "tags": [["" if tag == NO_ANSWER.tag else tag.upos, _features(tag)] for tag in tags],
    }


def _features(tag: Tag) -> str:
    return " ".join(name if value == "Yes" else value for name, value in tag.feats.items())
