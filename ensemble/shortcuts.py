"""One-call functions over the shipped presets. Each is the Ensemble method of the same name."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from ensemble.api import Ensemble
from ensemble.document import Document
from ensemble.tagsets import Analysis

if TYPE_CHECKING:
    import pandas as pd

    from ensemble.coreference.chains import Coreference

_loaded: dict[str, Ensemble] = {}


def shipped(preset: str = "default") -> Ensemble:
    if not isinstance(preset, str):
        raise TypeError(f'preset must be "fast", "default" or "accurate"; got {preset!r}')
    if preset not in _loaded:
        _loaded[preset] = Ensemble(preset)
    return _loaded[preset]


def tag(
    text: str, preset: str = "default", *, parse: bool = False, one_sentence_per_line: bool = False
) -> Document:
    """Split a text into sentences and words, and give each word its analysis."""
    return shipped(preset).tag(text, parse=parse, one_sentence_per_line=one_sentence_per_line)


def tag_many(
    texts: Iterable[str],
    preset: str = "default",
    *,
    jobs: int = 1,
    parse: bool = False,
    one_sentence_per_line: bool = False,
) -> Iterator[Document]:
    """Tag texts lazily, in batches, in their order. Much faster than `tag` in a loop."""
    return shipped(preset).tag_many(
        texts, jobs=jobs, parse=parse, one_sentence_per_line=one_sentence_per_line
    )


def tag_tokens(
    sentences: Iterable[Sequence[str]], preset: str = "default", *, parse: bool = False
) -> Document:
    """Tag the caller's tokens. Offsets point into `text`, the tokens joined by spaces."""
    return shipped(preset).tag_tokens(sentences, parse=parse)


def lemmatize(text: str, preset: str = "default") -> list[str]:
    """The lemmas of a text, without punctuation or symbols."""
    return shipped(preset).lemmatize(text)


def coref(
    text: str, *, clustering: str | None = None, model: str | PathLike[str] | None = None
) -> "Coreference":
    """Chains of mentions. `model` is a folder that `ensemble coref-train` wrote."""
    return shipped().coref(text, clustering=clustering, model=model)


def analyze(word: str) -> list[Analysis]:
    """Every reading of one word, without context, the likeliest first."""
    return shipped().analyze(word)


def tag_series(
    texts: "pd.Series[Any]", preset: str = "default", *, jobs: int = 1
) -> "pd.Series[Any]":
    """A Document for each cell, under the same index. Missing values stay missing."""
    return shipped(preset).tag_series(texts, jobs=jobs)


def lemmatize_series(
    texts: "pd.Series[Any]", preset: str = "default", *, jobs: int = 1
) -> "pd.Series[Any]":
    """A list of lemmas for each cell, under the same index. Missing values stay missing."""
    return shipped(preset).lemmatize_series(texts, jobs=jobs)
