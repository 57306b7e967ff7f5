"""A sentence as a corpus or a file of predictions gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from ensemble.tagsets import Analysis


@dataclass(slots=True)
class LabelledSentence:
    """Parallel lists, one item per token. None stands for no label."""

    words: list[str]
    analyses: list[Analysis | None] = field(default_factory=list)
    heads: list[int | None] = field(default_factory=list)
    deprels: list[str | None] = field(default_factory=list)
    place: str = ""  # "file, line 12", for messages
    document: str = ""
    genre: str = ""
    text: str = ""
    # "taiga" is the shared one; "ud" is any other treebank's, or a converted tagset.
    convention: str = "ud"
    # Where there are several readings, those after the first, by the token's position.
    alternatives: dict[int, list[Analysis]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.analyses = self.analyses or [None] * len(self.words)
        self.heads = self.heads or [None] * len(self.words)
        self.deprels = self.deprels or [None] * len(self.words)

    def readings(self, position: int) -> list[Analysis]:
        first = self.analyses[position]
        return [first, *self.alternatives.get(position, [])] if first else []

    @classmethod
    def with_readings(
        cls, words: list[str], readings: Sequence[Sequence[Analysis]], **about: Any
    ) -> Self:
        others = {at: list(each[1:]) for at, each in enumerate(readings) if len(each) > 1}
        firsts = [each[0] if each else None for each in readings]
        return cls(words, firsts, alternatives=others, **about)
