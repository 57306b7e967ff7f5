"""Russian lemmas, morphology and syntax from an ensemble of taggers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ensemble.adapters import MemberError, Reading
    from ensemble.api import Ensemble
    from ensemble.document import Document, Sentence, Token
    from ensemble.errors import InputError, ModelError
    from ensemble.shortcuts import (
        analyze,
        coref,
        lemmatize,
        lemmatize_series,
        tag,
        tag_many,
        tag_series,
        tag_tokens,
    )
    from ensemble.tagsets import Analysis, Tag

__version__ = "0.3.0"
__all__ = [
    "Analysis",
    "Document",
    "Ensemble",
    "InputError",
    "MemberError",
    "ModelError",
    "Reading",
    "Sentence",
    "Tag",
    "Token",
    "analyze",
    "coref",
    "lemmatize",
    "lemmatize_series",
    "tag",
    "tag_many",
    "tag_series",
    "tag_tokens",
]

# Lightest first: a name is imported on first use, so that `import ensemble` is instant.
_HOMES = ("errors", "tagsets", "adapters", "document", "shortcuts")


def __getattr__(name: str) -> Any:
    if name in ("tagsets", "adapters", "evaluation"):
        return import_module(f"ensemble.{name}")
    for home in _HOMES if name in __all__ else ():
        if value := getattr(import_module(f"ensemble.{home}"), name, None):
            globals()[name] = value
            return value
    raise AttributeError(f"module 'ensemble' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
