"""Pair the tokens of gold and of a prediction, or say where the two part."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from os.path import commonprefix
from typing import NamedTuple

from ensemble.errors import InputError
from ensemble.formats.labelled import LabelledSentence
from ensemble.tagsets import Analysis

Corpus = Sequence[LabelledSentence]


class Place(NamedTuple):
    sentence: LabelledSentence
    position: int
    first: int  # the number of the sentence's first token in its corpus

    @property
    def word(self) -> str:
        return self.sentence.words[self.position]

    @property
    def analysis(self) -> Analysis | None:
        return self.sentence.analyses[self.position]

    @property
    def readings(self) -> list[Analysis]:
        return self.sentence.readings(self.position)

    @property
    def head(self) -> int | None:
        """The head's number in the corpus; -1 for the root."""
        head = self.sentence.heads[self.position]
        return None if head is None else self.first + head - 1 if head else -1

    @property
    def deprel(self) -> str:
        return (self.sentence.deprels[self.position] or "").partition(":")[0]

    def __str__(self) -> str:
        return f"{self.word[:40]!r} (token {self.position + 1} at {self.sentence.place})"


def places(corpus: Corpus) -> list[Place]:
    firsts = accumulate((len(sentence.words) for sentence in corpus), initial=0)
    return [Place(s, at, first) for s, first in zip(corpus, firsts) for at in range(len(s.words))]


def _parting(gold: Place | None, guess: Place | None, remedy: str) -> InputError:
    return InputError(
        f"the files part where gold has {gold or 'ended'} and the prediction has "
        f"{guess or 'ended'}. {remedy}"
    )


def paired(gold: Corpus, predicted: Corpus) -> list[tuple[Place, Place]]:
    """For protocols that need the same tokens on both sides."""
    pairs = list(zip_longest(places(gold), places(predicted)))
    for ours, theirs in pairs:
        if not (ours and theirs and ours.word == theirs.word):
            remedy = "Tag the gold file itself, or use the protocol ud, which aligns other tokens."
            raise _parting(ours, theirs, remedy)
    return pairs


def spans(tokens: Sequence[Place]) -> list[tuple[int, int]]:
    """Where each token lies in the text with its white space removed."""
    stops = list(accumulate(len(_squeezed(token)) for token in tokens))
    return list(zip([0, *stops], stops))


def check_same_text(gold: Sequence[Place], predicted: Sequence[Place]) -> None:
    texts = ["".join(map(_squeezed, side)) for side in (gold, predicted)]
    if texts[0] != texts[1]:
        offset = len(commonprefix(texts))
        ours, theirs = (next(_reaching(side, offset), None) for side in (gold, predicted))
        raise _parting(ours, theirs, "Both must hold the same text.")


def _reaching(tokens: Sequence[Place], offset: int) -> Iterator[Place]:
    return (token for token, (_, stop) in zip(tokens, spans(tokens)) if stop > offset)


def _squeezed(token: Place) -> str:
    return "".join(token.word.split())
