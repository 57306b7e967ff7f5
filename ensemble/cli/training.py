"""The commands for choosing members and fitting a selector to them."""

import sys
from typing import Annotated, Literal

import typer

from ensemble.cli import options as o


def members(
    install: Annotated[
        Literal["mystem"] | None, typer.Option(help="Download MyStem, accepting Yandex's licence.")
    ] = None,
) -> None:
    """List the taggers that are installed, and how to get the others."""
    from ensemble.adapters import mystem
    from ensemble.members.inventory import inventory
    from ensemble.views.terminal import aligned

    if install:
        print(f"MyStem is Yandex's closed program. Using it accepts its licence: {mystem.LICENCE}")
        mystem.install()
    print(aligned(inventory()))
    print("Installing a tagger changes no preset. To put one to use, fit a selector with it:")
    print("  ensemble train GOLD.conllu --members pymorphy,network,mystem -o my-model")
    print("  ensemble tag --model my-model FILE")


def train(
    gold: o.GoldFiles,
    output: o.OutputFolder,
    members: o.Members = None,
    encoding: o.Encoding = "utf-8",
    seed: int = 0,
) -> None:
    """Fit a selector for some members on your gold; then use it with --model."""
    from rich.console import Console
    from rich.progress import Progress

    from ensemble.training import refit

    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task("starting", total=1)
        result = refit.train(
            gold,
            members or ["pymorphy,network,natasha"],
            output,
            encoding=encoding,
            seed=seed,
            on_step=lambda name, done: progress.update(bar, description=name, completed=done),
        )
    print(
        f"Trained on {result.sentences} sentences; "
        f"left out {result.left_out} that a member was trained on."
    )
    print(f"Held-out accuracy, per cent:\n{result.scores.round(2).to_string()}")
    print(f"Use it with: ensemble tag --model {output}", file=sys.stderr)
