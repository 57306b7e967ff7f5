"""Run a recipe from the command line."""

import sys
from collections.abc import Callable

import pandas as pd
import typer

from ensemble.adapters import MemberError
from ensemble.errors import InputError, ModelError


def run(main: Callable[..., None]) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app()
    except (InputError, MemberError, ModelError) as error:
        sys.exit(f"error: {error}")


def show(title: str, table: pd.DataFrame, digits: int = 1) -> None:
    print(f"\n{title}\n{table.to_string(float_format=f'%.{digits}f', na_rep='')}", flush=True)
