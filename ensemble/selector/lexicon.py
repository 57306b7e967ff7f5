"""What the training corpora say of forms and lemmas."""

import gzip
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from ensemble.members import codes
from ensemble.tagsets import Tag, fold, ud

LONGEST_ENDING = 5
GOVERNED_CASES = ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc")

_NESTED = ("forms", "headwords", "edits", "government")


@lru_cache(20_000)
def _decode(text: str) -> Any:
    """Many keys have equal values, which are then shared and must not be changed."""
    return json.loads(text)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class _Unparsed(Mapping[str, Any]):
    """Values kept as JSON until asked for: quick to load, and no work for the garbage collector."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def get(self, key: str, default: Any = None) -> Any:
        text = self._texts.get(key)
        return default if text is None else _decode(text)

    def __getitem__(self, key: str) -> Any:
        return _decode(self._texts[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


@dataclass
class Lexicon:
    """Counts under string keys, as they are stored. Forms and lemmas are in lower case."""

    tags: list[str] = field(default_factory=list)
    # form → [lemma, index into tags, count, count in corpora of the shared convention]
    forms: Mapping[str, list[tuple[str, int, int, int]]] = field(default_factory=dict)
    # headword_key(a dictionary reading) → gold lemma → distinct forms that had it
    headwords: Mapping[str, dict[str, int]] = field(default_factory=dict)
    # edit_key(tag) + ending → [letters to cut, letters to add, per cent of such forms]
    edits: Mapping[str, list[tuple[int, str, int]]] = field(default_factory=dict)
    # lemma_key(lemma, tag) → count in gold
    gold_counts: dict[str, int] = field(default_factory=dict)
    # folded lemma → count in raw text, from the forms that no other lemma has
    raw_counts: dict[str, int] = field(default_factory=dict)
    # folded verb or preposition → per cent of its uses with each of GOVERNED_CASES
    government: Mapping[str, list[int]] = field(default_factory=dict)

    def edited(self, form: str, tag: Tag) -> list[tuple[str, int]]:
        """The lemmas that forms with this tag and the longest shared ending suggest."""
        key = edit_key(tag)
        for size in range(min(LONGEST_ENDING, len(form) - 1), -1, -1):
            if edits := self.edits.get(key + form[len(form) - size :]):
                return [(form[: len(form) - cut] + added, share) for cut, added, share in edits]
        return []

    def without_gold(self) -> "Lexicon":
        return Lexicon(raw_counts=self.raw_counts, government=self.government)

    def dumps(self) -> bytes:
        stored = dict(vars(self))
        for name in _NESTED:
            stored[name] = {key: _compact(value) for key, value in stored[name].items()}
        return gzip.compress(_compact(stored).encode(), mtime=0)

    @classmethod
    def loads(cls, data: bytes) -> Self:
        stored = json.loads(gzip.decompress(data))
        return cls(**stored | {name: _Unparsed(stored[name]) for name in _NESTED})


@lru_cache(20_000)
def edit_key(tag: Tag) -> str:
    _, case, gender, number, person, tense, _, _ = ud.core(tag)
    return f"{codes.word_class(tag)}{case}{gender[:1]}{number[:1]}{person}{tense} "


def lemma_key(lemma: str, tag: Tag) -> str:
    return f"{fold(lemma)} {tag.upos}"


def headword_key(lemma: str, tag: Tag) -> str:
    """Plurals are counted apart, since выборы is a lemma and выбор another."""
    return lemma + _headword_class(tag)


@lru_cache(20_000)
def _headword_class(tag: Tag) -> str:
    return f" {tag.upos} {tag.feats.get('Number') == 'Plur':d}"
