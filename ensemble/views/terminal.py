"""Tables and trees in plain text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from ensemble.document import Sentence
from ensemble.formats.cells import one_line, printable

_WIDEST_COLUMN = 40
_DEEPEST_INDENT = 60


def aligned(rows: Iterable[Sequence[object]]) -> str:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(_WIDEST_COLUMN, max(map(cell_len, column))) for column in zip(*cells)]
    lines = (
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths))
        for row in cells
    )
    return "".join(line.rstrip() + "\n" for line in lines)


def sentence_table(sentence: Sentence) -> str:
    rows = [(t.text, t.lemma, t.upos, f"{t.confidence:.2f}", t.feats) for t in sentence]
    tree = f"\n{tree_text(sentence)}" if sentence and sentence[0].head is not None else ""
    return f"{printable(one_line(sentence.text))}\n{aligned(rows)}{tree}\n"


def tree_text(sentence: Sentence) -> str:
    """Each word under its head."""
    children: dict[int | None, list[int]] = {}
    for number, token in enumerate(sentence, 1):
        children.setdefault(token.head, []).append(number)
    lines = []
    stack = [(root, "", "") for root in children.get(0, [])]
    while stack:
        number, branch, indent = stack.pop()
        token = sentence[number - 1]
        lines.append(f"{branch}{printable(token.text)}  {token.deprel}\n")
        indent = indent[:_DEEPEST_INDENT]
        for rank, child in enumerate(reversed(children.get(number, []))):
            stack.append(
                (child, indent + ("├─ " if rank else "└─ "), indent + ("│  " if rank else "   "))
            )
    return "".join(lines)
