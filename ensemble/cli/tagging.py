"""The commands that tag text."""

import heapq
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ensemble.cli import options as o
from ensemble.cli.progress import TokenCounter
from ensemble.formats.files import STDIN, check_not_input, list_files, open_output, suffix_of
from ensemble.formats.kinds import OutputKind, ReadOptions

if TYPE_CHECKING:
    from ensemble.api import Ensemble
    from ensemble.pipeline import Pipeline


class _Tagger(NamedTuple):
    """The options that choose an Ensemble."""

    preset: str
    model: Path | None
    dictionary: Path | None
    members: list[str] | None
    yo: o.Yo = "keep"

    def start(self) -> "Ensemble":
        from ensemble.api import Ensemble

        preset, model, dictionary, members, yo = self
        return Ensemble(preset, model=model, dictionary=dictionary, members=members or (), yo=yo)

    def pipeline(
        self, reading: ReadOptions, parse: bool = False, profile: str = "ud"
    ) -> "Pipeline":
        from ensemble.pipeline import Pipeline

        return Pipeline(self.start(), reading, parse, profile)


def tag(
    files: o.Files = None,
    output: o.Output = None,
    to: o.To = None,
    preset: o.Preset = "default",
    parse: o.Parse = False,
    column: o.Column = None,
    kind: o.From = None,
    encoding: o.Encoding = "utf-8",
    one_per_line: o.OnePerLine = False,
    dictionary: o.Dictionary = None,
    yo: o.Yo = "keep",
    profile: o.Profile = "ud",
    model: o.Model = None,
    members: o.Members = None,
    jobs: o.Jobs = 1,
) -> None:
    """Give every word its lemma and tag."""
    from ensemble.formats.outputs import writer_name

    paths = list_files(files or [STDIN])
    writer = writer_name(to, paths, output)
    check_not_input(output, [*paths, dictionary])
    reading = ReadOptions(kind, column, encoding, one_per_line)
    pipeline = _Tagger(preset, model, dictionary, members, yo).pipeline(reading, parse, profile)
    with TokenCounter(quiet=output is None and sys.stdout.isatty()) as progress:
        pipeline.write(paths, writer, output, jobs, progress)


def freq(
    files: o.Files = None,
    output: o.Output = None,
    pos: Annotated[str | None, typer.Option(help="Count only these, such as NOUN,VERB.")] = None,
    top: Annotated[int | None, typer.Option(min=1, help="List only the commonest.")] = None,
    preset: o.Preset = "default",
    column: o.Column = None,
    kind: o.From = None,
    encoding: o.Encoding = "utf-8",
    one_per_line: o.OnePerLine = False,
    dictionary: o.Dictionary = None,
    yo: o.Yo = "keep",
    model: o.Model = None,
    members: o.Members = None,
    jobs: o.Jobs = 1,
) -> None:
    """List lemmas by frequency."""
    from ensemble.summaries import count_lemmas
    from ensemble.tagsets import ud

    paths, kept = list_files(files or [STDIN]), ud.chosen_upos(pos)
    check_not_input(output, [*paths, dictionary])
    reading = ReadOptions(kind, column, encoding, one_per_line)
    pipeline = _Tagger(preset, model, dictionary, members, yo).pipeline(reading)
    counts: Counter[tuple[str, str]] = Counter()
    with TokenCounter() as progress:
        for batch in pipeline.each(count_lemmas, paths, jobs, progress):
            for _, counted in batch:
                counts.update(counted)
    words = counts.total()
    ranked = sorted((-count, *key) for key, count in counts.items() if key[1] in kept)[:top]
    rows = [[lemma, upos, -n, round(-1e6 * n / words, 1)] for n, lemma, upos in ranked]
    _write_table([["lemma", "upos", "count", "per_million"], *rows], output)


def doubts(
    files: o.Files = None,
    output: o.Output = None,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = 50,
    preset: o.Preset = "default",
    column: o.Column = None,
    kind: o.From = None,
    encoding: o.Encoding = "utf-8",
    one_per_line: o.OnePerLine = False,
    dictionary: o.Dictionary = None,
    model: o.Model = None,
    members: o.Members = None,
    jobs: o.Jobs = 1,
) -> None:
    """List the least confident words, for checking by hand."""
    from ensemble.summaries import DOUBT_COLUMNS, Doubts

    paths = list_files(files or [STDIN])
    check_not_input(output, [*paths, dictionary])
    reading = ReadOptions(kind, column, encoding, one_per_line)
    pipeline = _Tagger(preset, model, dictionary, members).pipeline(reading)
    with TokenCounter() as progress:
        batches = pipeline.each(Doubts(top), paths, jobs, progress)
        found = (row for batch in batches for _, rows in batch for row in rows)
        worst = heapq.nsmallest(top, found, key=lambda row: row[0])
    _write_table([DOUBT_COLUMNS, *worst], output)


def _write_table(rows: list[list[Any]], output: Path | None) -> None:
    from ensemble.formats.cells import safe_delimited
    from ensemble.formats.outputs import new_workbook

    suffix = suffix_of(output) if output else ""
    if output and suffix == ".xlsx":
        new_workbook(rows, output)
        return
    with open_output(output) as stream:
        stream.write(safe_delimited(rows, "," if suffix == ".csv" else "\t"))


def explain(
    text: Annotated[str, typer.Argument(help="A sentence, in quotes.")],
    preset: o.Preset = "default",
    dictionary: o.Dictionary = None,
    model: o.Model = None,
    members: o.Members = None,
) -> None:
    """Show each member's vote, and why one analysis won."""
    from ensemble.views import explanation

    print(explanation.explain(_Tagger(preset, model, dictionary, members).start(), text), end="")


def corpus(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A folder of shards.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="Gets a file for each shard.")],
    to: Annotated[OutputKind, typer.Option(help="The output format.")] = OutputKind.JSONL,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
    jobs: o.Jobs = -1,
    preset: o.Preset = "default",
    parse: o.Parse = False,
    column: o.Column = None,
    kind: o.From = None,
    encoding: o.Encoding = "utf-8",
    one_per_line: o.OnePerLine = False,
    dictionary: o.Dictionary = None,
    yo: o.Yo = "keep",
    profile: o.Profile = "ud",
    model: o.Model = None,
    members: o.Members = None,
) -> None:
    """Tag a folder of shards. Run it again to resume."""
    from ensemble.corpus import plan, run

    reading = ReadOptions(kind, column, encoding, one_per_line)
    pipeline = _Tagger(preset, model, dictionary, members, yo).pipeline(reading, parse, profile)
    shards, earlier = plan(pipeline, source, target, to)
    failed = 0
    with TokenCounter() as progress:
        for done, outcome in enumerate(run(pipeline, to, shards, jobs, scheduler), 1):
            progress(outcome.tokens, f"{done} of {len(shards)} shards, ")
            if outcome.error:
                failed += 1
                print(f"error: {outcome.error}", file=sys.stderr)
    summary = f"{len(shards) - failed} shards tagged, {earlier} done before, {failed} failed"
    print(summary, file=sys.stderr)
    raise typer.Exit(1 if failed else 0)
