"""Tagsets that spell a tag as a set of grammemes, each standing for a piece of a UD tag."""

from collections.abc import Iterable, Mapping
from itertools import product

from ensemble.tagsets.analysis import Feats, Tag
from ensemble.tagsets.errors import TagError


class Grammemes:
    """A table from grammemes to what they mean.

    A meaning lists, separated by spaces, a UPOS, `Feature=Value` pairs and lexical marks.
    `Gender=Masc/Fem` gives one tag per value. An empty meaning drops the grammeme.
    """

    def __init__(self, name: str, meanings: Mapping[str, str]) -> None:
        self.name = name
        self.meanings = dict(meanings)
        self.dropped = [grammeme for grammeme, meaning in meanings.items() if not meaning]

    def decode(self, grammemes: Iterable[str]) -> list[Tag]:
        """Later grammemes override earlier ones."""
        upos = "X"
        choices: dict[str, list[str]] = {}
        marks = set()
        for grammeme in grammemes:
            if grammeme not in self.meanings:
                raise TagError(f"{grammeme!r} is not a {self.name} grammeme")
            for piece in self.meanings[grammeme].split():
                name, is_feature, values = piece.partition("=")
                if is_feature:
                    choices[name] = values.split("/")
                elif piece.isupper():
                    upos = piece
                else:
                    marks.add(piece)
        return [
            Tag(upos, Feats(dict(zip(choices, values, strict=True))), frozenset(marks))
            for values in product(*choices.values())
        ]

    def spell(self, tag: Tag, grammemes: str) -> list[str]:
        """Those of the listed grammemes, in order, whose features and marks the tag has."""
        pieces = {*(f"{name}={value}" for name, value in tag.feats.items()), *tag.marks}
        return [
            grammeme
            for grammeme in grammemes.split()
            if pieces.issuperset(
                piece for piece in self.meanings[grammeme].split() if not piece.isupper()
            )
        ]
