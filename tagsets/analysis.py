"""The record that every tagger's output is mapped to."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

from ensemble.tagsets.errors import TagError

# Lexical marks that UD has no feature for.
TRANSITIVE = "transitive"
INTRANSITIVE = "intransitive"
PREDICATIVE = "predicative"
PARENTHETICAL = "parenthetical"
PLURAL_ONLY = "plural-only"
SINGULAR_ONLY = "singular-only"

_made: dict[frozenset[tuple[str, str]], "Feats"] = {}


class Feats(Mapping[str, str]):
    """UD features: an immutable mapping whose `str` is the CoNLL-U column.

    Equal features are one object, so that the many caches keyed by tag hash them by address.
    """

    __slots__ = ("_text", "_values")
    _text: str
    _values: dict[str, str]

    def __new__(cls, values: Mapping[str, str] | None = None) -> "Feats":
        pairs = frozenset(values.items() if values else ())
        if (found := _made.get(pairs)) is not None:
            return found
        self = super().__new__(cls)
        self._values = dict(sorted(pairs, key=lambda pair: pair[0].lower()))
        self._text = "|".join(map("=".join, self._values.items())) or "_"
        return _made.setdefault(pairs, self)

    @staticmethod
    @lru_cache(20_000)
    def parse(text: str) -> "Feats":
        pairs = [item.partition("=") for item in text.split("|") if item not in ("", "_")]
        if not all(name and value for name, _, value in pairs):
            raise TagError(f"{text!r} is not a list of features such as Case=Gen|Number=Sing")
        return Feats({name: value for name, _, value in pairs})

    def as_dict(self) -> dict[str, str]:
        return self._values.copy()

    def __getitem__(self, name: str) -> str:
        return self._values[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self._values.get(name, default)

    def items(self) -> ItemsView[str, str]:
        return self._values.items()

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is not Feats and self._values == other)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return repr(self._values)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return Feats.parse, (self._text,)


class Tag(NamedTuple):
    """An analysis without its lemma."""

    upos: str
    feats: Feats = Feats()
    marks: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read what `str` writes: "NOUN Case=Gen|Number=Plur plural-only"."""
        upos, *rest = text.split()
        return cls(upos, Feats.parse(rest[0] if rest else "_"), frozenset(rest[1:]))

    def but(self, upos: str | None = None, /, **changes: str | None) -> "Tag":
        """A copy with another part of speech or other features; None removes a feature."""
        merged = self.feats.as_dict() | changes
        feats = {name: value for name, value in merged.items() if value}
        return Tag(upos or self.upos, Feats(feats), self.marks)

    def only(self, names: Iterable[str]) -> "Tag":
        feats = {name: self.feats[name] for name in names if name in self.feats}
        return Tag(self.upos, Feats(feats), self.marks)

    def __str__(self) -> str:
        return " ".join([self.upos, str(self.feats), *sorted(self.marks)])


class Analysis(NamedTuple):
    """A lemma with its tag. The lemma is empty where a tagger gives or is trusted with none."""

    lemma: str
    tag: Tag

    @property
    def upos(self) -> str:
        return self.tag.upos

    @property
    def feats(self) -> Feats:
        return self.tag.feats

    @property
    def marks(self) -> frozenset[str]:
        return self.tag.marks

    @property
    def mystem(self) -> str:
        """The tag as MyStem spells it."""
        from ensemble.tagsets import mystem  # which imports this module

        return mystem.encode(self.tag)

    def __repr__(self) -> str:
        return f"Analysis({self.lemma!r}, {str(self.tag)!r})"


def fold(lemma: str) -> str:
    """The spelling under which two lemmas count as the same."""
    return lemma.lower().replace("ё", "е")
