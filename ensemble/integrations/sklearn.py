"""A scikit-learn transformer from texts to their lemmas."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from ensemble.api import Ensemble
from ensemble.integrations.series import map_series
from ensemble.shortcuts import shipped
from ensemble.tagsets import ud


class Lemmatizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Turns each text into its lemmas joined by spaces, ready for a vectoriser.

    `upos` keeps only those parts of speech. A missing value becomes an empty string.
    """

    def __init__(
        self,
        preset: str = "default",
        *,
        upos: Sequence[str] | None = None,
        model: str | Path | None = None,
        dictionary: str | Path | None = None,
        yo: Literal["keep", "fold"] = "keep",
        jobs: int = 1,
    ) -> None:
        self.preset = preset
        self.upos = upos
        self.model = model
        self.dictionary = dictionary
        self.yo = yo
        self.jobs = jobs

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Loads the ensemble; nothing is learned."""
        if self.model is None and self.dictionary is None and self.yo == "keep":
            self.ensemble_ = shipped(self.preset)
        else:
            self.ensemble_ = Ensemble(
                self.preset, model=self.model, dictionary=self.dictionary, yo=self.yo
            )
        return self

    def transform(self, X: Any) -> list[str]:
        if isinstance(X, str) or (
            np.ndim(X) == 2 and np.shape(X)[1] != 1 if hasattr(X, "ndim") else False
        ):
            raise TypeError("Lemmatizer takes one column of texts")
        if not hasattr(self, "ensemble_"):
            self.fit(X)
        kept = ud.chosen_upos(self.upos)
        texts = pd.Series(list(np.ravel(X) if hasattr(X, "ndim") else X), dtype=object)

        def lemmatize(cells: Iterable[str]) -> Iterable[str]:
            for document in self.ensemble_.tag_many(cells, jobs=self.jobs):
                yield " ".join(t.lemma for t in document if t.is_word and t.upos in kept)

        return list(map_series(texts, lemmatize).fillna(""))
