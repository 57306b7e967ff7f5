"""Score predictions against gold, under named protocols, as pandas tables."""

from collections.abc import Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ensemble.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from ensemble.formats.labelled import LabelledSentence

PROTOCOLS = ("neutral", "ud", "morphorueval", "three-modes", "rueval2010", "rueval2012")


def evaluate(
    gold: "str | PathLike[str] | Sequence[LabelledSentence]",
    predicted: "str | PathLike[str] | Sequence[LabelledSentence]",
    protocol: str = "neutral",
    *,
    encoding: str = "utf-8",
) -> "pd.DataFrame":
    """Scores in per cent, for two files in any gold format."""
    from ensemble.formats.gold import read_gold

    if protocol not in PROTOCOLS:
        raise InputError(f"unknown protocol {protocol!r}; use one of {', '.join(PROTOCOLS)}")
    sides = [
        [sentence for file in read_gold([Path(side)], encoding) for sentence in file]
        if isinstance(side, str | PathLike)
        else side
        for side in (gold, predicted)
    ]
    table: pd.DataFrame = import_module(f"{__name__}.{protocol.replace('-', '_')}").score(*sides)
    return table
