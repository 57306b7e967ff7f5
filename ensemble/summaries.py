"""What `ensemble freq` and `ensemble doubts` keep of each tagged passage."""

import heapq
from collections import Counter
from typing import Any

from ensemble.document import Document, Token
from ensemble.formats.cells import one_line
from ensemble.formats.inputs import Passage

DOUBT_COLUMNS = "confidence document start text lemma upos feats alternative context".split()

_CONTEXT = 50  # characters on each side


def count_lemmas(_passage: Passage, document: Document) -> Counter[tuple[str, str]]:
    return Counter((token.lemma, token.upos) for token in document if token.is_word)


class Doubts:
    """A passage's words that may be among the `count` least confident of all."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lowest: list[float] = []  # a heap of the confidences seen so far, negated

    def __call__(self, passage: Passage, document: Document) -> list[list[Any]]:
        rows = []
        for token in document.least_confident(self._count):
            confidence = round(token.confidence, 3)
            if len(self._lowest) < self._count:
                heapq.heappush(self._lowest, -confidence)
            elif confidence <= -self._lowest[0]:
                heapq.heapreplace(self._lowest, -confidence)
            else:
                break
            rows.append([confidence, *_described(token, passage, document)])
        return rows


def _described(token: Token, passage: Passage, document: Document) -> list[Any]:
    before = document.text[max(0, token.start - _CONTEXT) : token.start]
    context = f"{before}[{token.text}]{document.text[token.stop : token.stop + _CONTEXT]}"
    other = [f"{each.lemma} {each.upos} {each.feats}" for each in token.alternatives[:1]]
    place = [passage.document, passage.offset + token.start]
    analysis = [token.text, token.lemma, token.upos, str(token.feats)]
    return [*place, *analysis, "".join(other), one_line(context)]
