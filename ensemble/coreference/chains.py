"""What coreference returns, and what its corpora hold."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

from ensemble.document import Document
from ensemble.errors import InputError


class Mention(NamedTuple):
    text: str
    start: int
    stop: int


@dataclass
class Coreference:
    """A text and its chains, each in the order of the text."""

    text: str
    chains: list[list[Mention]]
    name: str = ""
    document: Document | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> str:
        """RuCoCo's shape: `text`, and `entities` as lists of [start, stop]."""
        from ensemble.coreference.writers import rucoco_json

        return rucoco_json(self)

    def to_conllu(self) -> str:
        """CorefUD."""
        from ensemble.coreference.writers import corefud

        return corefud(self)

    def _repr_html_(self) -> str:
        from ensemble.coreference.writers import chains_html

        return chains_html(self)


def chains_of(text: str, spans: list[list[tuple[int, int]]]) -> list[list[Mention]]:
    ordered = sorted(sorted(set(chain)) for chain in spans if chain)
    return [[Mention(text[start:stop], start, stop) for start, stop in each] for each in ordered]


def moved(chains: Coreference, target: Coreference) -> Coreference:
    """The same chains in a copy of the text that differs only in white space."""
    if "".join(chains.text.split()) != "".join(target.text.split()):
        raise InputError(
            f"the texts {chains.name} and {target.name} differ; give them in one order"
        )
    theirs, ours = (
        [i for i, c in enumerate(each.text) if not c.isspace()] for each in (chains, target)
    )
    spans = [
        [
            (ours[bisect_left(theirs, m.start)], ours[bisect_left(theirs, m.stop) - 1] + 1)
            for m in chain
        ]
        for chain in chains.chains
    ]
    return Coreference(target.text, chains_of(target.text, spans), target.name)
