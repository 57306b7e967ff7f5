"""Read any supported file as batches of passages to tag."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from ensemble.api import BATCH_TOKENS, checked_tokens, load_splitter
from ensemble.errors import InputError
from ensemble.formats import tables
from ensemble.formats.conllu import Block, parse_blocks
from ensemble.formats.files import STDIN, name_of, read_blocks, suffix_of, whole_lines
from ensemble.formats.kinds import InputKind, ReadOptions
from ensemble.parallel import batched
from ensemble.text.splitter import Split

_KINDS = {
    ".conllu": InputKind.CONLLU,
    ".conll": InputKind.CONLLU,
    ".csv": InputKind.CSV,
    ".tsv": InputKind.TSV,
    ".xlsx": InputKind.XLSX,
    ".jsonl": InputKind.JSONL,
    ".ndjson": InputKind.JSONL,
    ".json": InputKind.JSONL,
}
_UNREADABLE = {".doc", ".docx", ".odt", ".pdf", ".rtf", ".xls", ".ods", ".zip"}
_LOOKS_LIKE_CONLLU = re.compile(
    r"\s*(?:# (?:sent_id|newdoc|newpar|global\.columns|text =)"
    r"|(?:#.*\n)*1(?:-\d+)?(?:\t[^\t\n]*){9})"
)


@dataclass
class Passage:
    """A document, or a run of whole sentences from one."""

    split: Split
    document: str
    opens: bool = True
    closes: bool = True
    offset: int = 0  # of the split's text in its document
    first_sentence: int = 1  # counted through the whole run
    row: tables.Row | None = None
    blocks: list[Block] = field(default_factory=list)

    @property
    def metadata(self) -> dict[str, Any]:
        return self.row.metadata if self.row else {}


def read_passages(paths: Iterable[Path], options: ReadOptions) -> Iterator[list[Passage]]:
    sentence = 1
    for path in paths:
        for batch in _read_file(path, options):
            for passage in batch:
                passage.first_sentence = sentence
                sentence += len(passage.split.ends)
            yield batch


def _read_file(path: Path, options: ReadOptions) -> Iterator[list[Passage]]:
    kind, source = options.kind or _KINDS.get(suffix_of(path)), name_of(path)
    if kind is None and suffix_of(path) in _UNREADABLE:
        raise InputError(f"{source}: save it as text, CSV or xlsx first")
    if kind == InputKind.XLSX:
        return _row_batches(tables.read_xlsx(path, options.column), path, options)
    blocks = read_blocks(path, options.encoding)
    opening = next(filter(None, blocks), "")
    blocks = chain([opening], blocks)
    if kind is None and options.column and suffix_of(path) != ".txt":
        kind = InputKind.JSONL if opening.lstrip().startswith("{") else InputKind.CSV
    if kind == InputKind.CONLLU or (kind is None and _LOOKS_LIKE_CONLLU.match(opening)):
        return _with_ending(_conllu_passages(blocks, source), source)
    if kind in (None, InputKind.TEXT):
        return _with_ending(_text_passages(blocks, source, options), source)
    reader = tables.read_json_lines if kind == InputKind.JSONL else tables.read_delimited
    lines = chain.from_iterable(whole_lines(blocks))
    return _row_batches(reader(lines, source, options.column), path, options)


def _text_passages(blocks: Iterable[str], source: str, options: ReadOptions) -> Iterator[Passage]:
    offset = 0
    for split in load_splitter().stream(blocks, one_per_line=options.one_per_line):
        yield Passage(split, source, offset=offset)
        offset += len(split.text)


def _conllu_passages(blocks: Iterable[str], source: str) -> Iterator[Passage]:
    def passage(lines: list[str]) -> Passage:
        parsed = [block for block in parse_blocks(lines, source, line) if block.tokens]
        places = (f"the sentence at {source}, line {block.line}" for block in parsed)
        sentences = list(map(checked_tokens, (block.words for block in parsed), places))
        return Passage(Split.of(sentences), source, blocks=parsed)

    pending: list[str] = []
    line = 1
    for lines in whole_lines(blocks):
        cut = next((n for n in range(len(lines), 0, -1) if lines[n - 1].isspace()), 0)
        if cut:
            yield passage(pending + lines[:cut])
            line += len(pending) + cut
            pending = []
        pending += lines[cut:]
    yield passage(pending)


def _with_ending(passages: Iterator[Passage], source: str) -> Iterator[list[Passage]]:
    """Each is a batch, answered as soon as it is read. An empty one closes the document."""
    opened = False
    for passage in passages:
        if passage.split.words:
            passage.opens, passage.closes, opened = not opened, False, True
            yield [passage]
    if opened:
        yield [Passage(Split.of([]), source, opens=False)]


def _row_batches(
    rows: Iterable[tables.Row], path: Path, options: ReadOptions
) -> Iterator[list[Passage]]:
    def passage(row: tables.Row) -> Passage:
        split = load_splitter().split(row.text, one_per_line=options.one_per_line)
        own = (cell for name, cell in row.metadata.items() if name.lower() == "id")
        name = next(own, None)
        made_up = f"{'row' if path == STDIN else path.name}:{row.number}"
        return Passage(split, made_up if name in (None, "") else str(name), row=row)

    return batched(map(passage, rows), lambda each: len(each.split.words), BATCH_TOKENS)
