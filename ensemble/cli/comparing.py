"""The commands that score, compare and convert."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ensemble.cli import options as o
from ensemble.evaluation import PROTOCOLS
from ensemble.formats.files import STDIN, read_lines
from ensemble.tagsets import TAGSETS

_TAGSETS = ", ".join(TAGSETS)


def evaluate(
    gold: Path,
    predicted: Path,
    protocol: Annotated[str, typer.Option(help=f"One of {', '.join(PROTOCOLS)}.")] = "neutral",
    encoding: o.Encoding = "utf-8",
) -> None:
    """Score predictions against gold."""
    from ensemble import evaluation

    print(
        evaluation.evaluate(gold, predicted, protocol, encoding=encoding).to_string(
            float_format="%.2f"
        )
    )


def compare(
    gold: o.GoldFiles,
    output: o.OutputFolder,
    members: o.Members = None,
    preset: o.Preset = "default",
    model: o.Model = None,
    parse: Annotated[bool, typer.Option(help="Compare trees too, where gold has them.")] = True,
    cache: Annotated[Path | None, typer.Option(help="Keep predictions here for next time.")] = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Report where taggers err, and how their errors overlap."""
    from ensemble.api import Ensemble
    from ensemble.comparison.compare import compare
    from ensemble.engine import open_model
    from ensemble.members.registry import parse_specs
    from ensemble.report import page, summary

    page.check_replaceable(output)
    needed = open_model(model).manifest.members
    supplied = [
        str(spec) for spec in parse_specs(members or []) if spec.argument and spec.name in needed
    ]
    comparison = compare(
        gold,
        members or (),
        Ensemble(preset, model=model, members=supplied),
        parse=parse,
        encoding=encoding,
        cache=cache,
        on_step=lambda name: print(f"running {name}", file=sys.stderr),
    )
    index = page.write_report(comparison, output)
    print(comparison.table("full", "accuracy").to_string(float_format="%.2f"), end="\n\n")
    print(*summary.findings(comparison), f"The report is {index}", sep="\n")


def convert(
    source: Annotated[str, typer.Option("--from", help=f"One of {_TAGSETS}.")],
    target: Annotated[str, typer.Option("--to", help="Likewise.")],
    tags: Annotated[
        list[str] | None, typer.Argument(help="Tags; else one on each input line.")
    ] = None,
) -> None:
    """Convert tags from one tagset to another. A lemma and a tab may come before a tag."""
    from ensemble.tagsets import TagError, convert

    for number, line in enumerate(tags or read_lines(STDIN), 1):
        lemma, _, tag = line.strip().rpartition("\t")
        try:
            print("\t".join(convert(tag, source, target, lemma) if tag else []))
        except TagError as error:
            raise TagError(f"{'tag' if tags else 'line'} {number}: {error}") from None
