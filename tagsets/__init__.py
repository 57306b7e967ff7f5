"""The shared analysis record, and tables that convert other tagsets to and from it."""

from collections.abc import Callable
from typing import NamedTuple

from ensemble.tagsets import conventions, freeling, morphorueval, multext, mystem, opencorpora, ud
from ensemble.tagsets.analysis import Analysis, Feats, Tag, fold
from ensemble.tagsets.errors import TagError

__all__ = ["TAGSETS", "Analysis", "Feats", "Tag", "TagError", "convert", "decode", "encode", "fold"]


class Tagset(NamedTuple):
    decode: Callable[[str], list[Tag]]
    encode: Callable[[Tag], str]


TAGSETS = {
    "ud": Tagset(ud.decode, ud.encode),
    "mystem": Tagset(mystem.decode, mystem.encode),
    "mystem-latin": Tagset(mystem.decode, mystem.encode_latin),
    "opencorpora": Tagset(opencorpora.decode, opencorpora.encode),
    "multext": Tagset(multext.decode, multext.encode),
    "freeling": Tagset(freeling.decode, freeling.encode),
    "morphorueval": Tagset(morphorueval.decode, morphorueval.encode),
}


def _named(name: str) -> Tagset:
    if name not in TAGSETS:
        raise TagError(f"unknown tagset {name!r}; use one of {', '.join(TAGSETS)}")
    return TAGSETS[name]


def decode(text: str, tagset: str, lemma: str = "") -> list[Tag]:
    """The shared tags that a tag stands for. A lemma adds what only it decides, like PronType."""
    tags = _named(tagset).decode(text.strip())
    if lemma:
        tags = [conventions.nearest(lemma, tag).tag for tag in tags]
    return list(dict.fromkeys(tags))


def encode(tag: Tag, tagset: str) -> str:
    return _named(tagset).encode(tag)


def convert(text: str, source: str, target: str, lemma: str = "") -> list[str]:
    """Each spelling that a tag of one tagset may have in another."""
    return list(dict.fromkeys(encode(tag, target) for tag in decode(text, source, lemma)))
