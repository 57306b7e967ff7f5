"""The commands for choosing members, fitting a selector to them, and tuning the parser."""

import sys
from importlib.util import find_spec
from typing import Annotated, Literal

import typer

from ensemble.cli import options as o
from ensemble.cli.progress import step_bar
from ensemble.errors import InputError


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
    from ensemble.training import refit

    with step_bar() as on_step:
        result = refit.train(
            gold,
            members or ["pymorphy,network,natasha"],
            output,
            encoding=encoding,
            seed=seed,
            on_step=on_step,
        )
    print(
        f"Trained on {result.sentences} sentences; "
        f"left out {result.left_out} that a member was trained on."
    )
    print(f"Held-out accuracy, per cent:\n{result.scores.round(2).to_string()}")
    print(f"Use it with: ensemble tag --model {output}", file=sys.stderr)


def train_parser(
    gold: o.GoldFiles,
    output: o.OutputFolder,
    model: o.Model = None,
    encoding: o.Encoding = "utf-8",
    seed: int = 0,
) -> None:
    """Tune the parser on your treebank; then use it with --parse --model."""
    if not find_spec("torch"):
        raise InputError("train-parser needs PyTorch. Run: pip install 'torch>=2.13'")
    from ensemble.training.parser_tuning import tune_parser

    with step_bar() as on_step:
        scores = tune_parser(gold, output, model, encoding, seed, on_step)
    if scores.empty:
        print("No scores: the shipped parser learned from the sentences that were held out.")
    else:
        print(f"Held-out accuracy, per cent:\n{scores.round(2).to_string()}")
    print(f"Use it with: ensemble tag --parse --model {output}", file=sys.stderr)
