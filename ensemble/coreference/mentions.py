"""Find mentions in trees: noun phrases with their heads, names and pronouns."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ensemble.document import Document
from ensemble.text.tokens import CLOSING_QUOTE

_OUTSIDE = frozenset(
    "case cc conj cop mark nsubj csubj parataxis discourse vocative advcl aux expl orphan list "
    "punct advmod obl iobj obj xcomp ccomp".split()
)
_PART_OF_A_PHRASE = frozenset(["flat", "fixed", "compound", "goeswith"])
_REFERRING = frozenset(["Prs", "Rel"])
_BREAKS = frozenset([",", "(", ")", ":", ";", "—", "–", "--"])
_LONGEST_SIDE = 25


class Span(NamedTuple):
    """Indices into the document's tokens."""

    first: int
    last: int
    head: int


class Forest:
    """A document's trees, with heads and children as indices into its tokens."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.tokens = document.tokens
        self.starts = [token.start for token in self.tokens]
        self.relations = [(token.deprel or "").partition(":")[0] for token in self.tokens]
        self.parents: list[int] = []
        self.sentences: list[int] = []
        self.children: list[list[int]] = [[] for _ in self.tokens]
        for number, sentence in enumerate(document.sentences):
            base = len(self.parents) - 1
            self.parents += [base + token.head if token.head else -1 for token in sentence]
            self.sentences += [number] * len(sentence)
        for index, parent in enumerate(self.parents):
            if parent >= 0:
                self.children[parent].append(index)

    def child(self, index: int, relation: str) -> int:
        return next((each for each in self.children[index] if self.relations[each] == relation), -1)

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.tokens[span.first].start, self.tokens[span.last].stop

    def span_at(self, start: int, stop: int) -> Span:
        """The tokens under a gold mention, headed by the first whose parent is outside."""
        first = max(0, bisect_right(self.starts, start) - 1)
        last = max(first, bisect_left(self.starts, stop) - 1)
        first += first < last and self.tokens[first].stop <= start
        inside = range(first, last + 1)
        tops = [index for index in inside if self.parents[index] not in inside]
        nominal = (index for index in (*tops, *inside) if self._is_nominal(index))
        words = (index for index in tops if self.tokens[index].is_word)
        head = next(nominal, next(words, first))
        return Span(first, last, head)

    def mentions(self) -> Iterator[Span]:
        for index, token in enumerate(self.tokens):
            if token.upos in ("PRON", "DET"):
                if token.feats.get("PronType") in _REFERRING and (
                    token.upos == "PRON" or "Poss" in token.feats or self.relations[index] != "det"
                ):
                    yield Span(index, index, index)
            elif self._is_nominal(index) and not self._continues_a_phrase(index):
                yield self._phrase(index)

    def _is_nominal(self, index: int) -> bool:
        token = self.tokens[index]
        return token.upos in ("NOUN", "PROPN", "PRON") or "Foreign" in token.feats

    def _continues_a_phrase(self, index: int) -> bool:
        """A surname after a first name, or a name straight after its title."""
        parent, relation = self.parents[index], self.relations[index]
        if parent < 0 or not self._is_nominal(parent):
            return relation == "fixed"
        close = relation == "appos" and 0 < index - parent <= _LONGEST_SIDE
        if close and not any(each.text in _BREAKS for each in self.tokens[parent:index]):
            return True
        return relation in _PART_OF_A_PHRASE

    def _phrase(self, head: int) -> Span:
        """The head's dependants, up to the first comma after it; clauses stay outside."""
        members = [head]
        pending = [child for child in self.children[head] if self.relations[child] not in _OUTSIDE]
        while pending:
            index = pending.pop()
            if abs(index - head) <= _LONGEST_SIDE and self.tokens[index].upos != "PUNCT":
                members.append(index)
                pending += self.children[index]
        window = range(head, max(members))
        limit = next(
            (index for index in window if self.tokens[index].text in _BREAKS), max(members)
        )
        first, last = min(members), max(index for index in members if index <= limit)
        while first < head and self.tokens[first].upos in ("ADP", "CCONJ", "PART"):
            first += 1
        return Span(*self._with_quotes(first, last), head)

    def _with_quotes(self, first: int, last: int) -> tuple[int, int]:
        """Close the quotes that the phrase opens."""
        texts = [token.text for token in self.tokens[first : last + 2]]
        same_sentence = (
            last + 1 < len(self.tokens) and self.sentences[last + 1] == self.sentences[last]
        )
        if same_sentence and any(CLOSING_QUOTE.get(text) == texts[-1] for text in texts[:-1]):
            return first, last + 1
        return first, last
