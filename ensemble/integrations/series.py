"""A pandas Series in, a Series out."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd


def map_series(
    texts: "pd.Series[Any]", function: Callable[[Iterable[str]], Iterable[Any]]
) -> "pd.Series[Any]":
    """Numbers in a column of text count as text; missing values are passed through."""
    if not isinstance(texts, pd.Series):
        raise TypeError(f"texts must be a pandas Series, not {type(texts).__name__}")
    values = texts.to_numpy(dtype=object, copy=True)
    present = np.flatnonzero(texts.notna())
    cells = [str(cell) if isinstance(cell, int | float) else cell for cell in values[present]]
    for position, result in zip(present, function(cells), strict=True):
        values[position] = result
    return pd.Series(values, index=texts.index, name=texts.name, dtype=object)
