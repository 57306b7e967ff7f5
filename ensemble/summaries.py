"""What `ensemble freq` and `ensemble doubts` keep of each tagged passage."""

from collections import Counter
from typing import Any

from ensemble.document import Document
from ensemble.formats.cells import one_line
from ensemble.formats.inputs import Passage

DOUBT_COLUMNS = "confidence document start text lemma upos feats alternative context".split()

_CONTEXT = 50  # characters on each side


def count_lemmas(_passage: Passage, document: Document) -> Counter[tuple[str, str]]:
    return Counter((token.lemma, token.upos) for token in document if token.is_word)


def doubtful_words(count: int, passage: Passage, document: Document) -> list[list[Any]]:
    rows = []
    for token in document.least_confident(count):
        before = document.text[max(0, token.start - _CONTEXT) : token.start]
        context = f"{before}[{token.text}]{document.text[token.stop : token.stop + _CONTEXT]}"
        other = [f"{each.lemma} {each.upos} {each.feats}" for each in token.alternatives[:1]]
        place = [round(token.confidence, 3), passage.document, passage.offset + token.start]
        analysis = [token.text, token.lemma, token.upos, str(token.feats)]
        rows.append([*place, *analysis, "".join(other), one_line(context)])
    return rows
