"""The `ensemble` command. Subcommands import their work only when run, so that help is instant."""

import io
import os
import sys
from typing import Annotated

import typer

from ensemble import __version__
from ensemble.adapters import MemberError
from ensemble.cli import comparing, coref, tagging, training
from ensemble.errors import InputError, ModelError
from ensemble.tagsets.errors import TagError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    tagging.tag,
    tagging.freq,
    tagging.doubts,
    tagging.explain,
    tagging.corpus,
    coref.coref,
    coref.coref_train,
    coref.coref_evaluate,
    training.members,
    training.train,
    training.train_parser,
    comparing.evaluate,
    comparing.compare,
    comparing.convert,
):
    app.command()(_command)


@app.callback(invoke_without_command=True)
def _root(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Russian lemmas, morphology and syntax from an ensemble of taggers."""
    if version:
        print(f"ru-ensemble {__version__}")
        raise typer.Exit


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, ModelError, MemberError, TagError, OSError) as error:
        sys.exit(f"error: {error}")
