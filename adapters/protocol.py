"""What a tagger must do to join an ensemble."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from ensemble.tagsets import Analysis, Tag


class Reading(NamedTuple):
    """One answer for a token. The lemma may be empty; the score runs from 0 to 1."""

    lemma: str
    tag: Tag
    score: float = 1.0

    @property
    def analysis(self) -> Analysis:
        return Analysis(self.lemma, self.tag)


Sentences = Sequence[Sequence[str]]
Readings = Sequence[Reading]


class Member(Protocol):
    name: str
    version: str

    def tag(self, sentences: Sentences) -> Sequence[Sequence[Readings]]:
        """For each token of each sentence, its readings, the best first; none to abstain."""


class Tree(NamedTuple):
    heads: list[int]  # counted from 1; 0 for a root
    deprels: list[str]


@runtime_checkable
class ParsingMember(Protocol):
    """A member may also parse, and then comparisons cover its trees."""

    def parse(self, sentences: Sentences) -> list[Tree] | None: ...


class MemberError(RuntimeError):
    """A member is missing or has failed. The message names it."""
