"""Read CoNLL-U. The `conllu` package is not used: its errors name no line, and it is slow."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ensemble.errors import InputError
from ensemble.formats.files import name_of, read_lines
from ensemble.formats.labelled import LabelledSentence
from ensemble.tagsets import Analysis, Feats, Tag

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


class Block(NamedTuple):
    """One sentence's lines. `rows` has ranges and empty nodes too; `tokens` does not."""

    comments: list[str]
    rows: list[list[str]]
    tokens: list[list[str]]
    source: str
    line: int

    @property
    def words(self) -> list[str]:
        return [row[FORM] for row in self.tokens]

    def comment(self, key: str) -> str | None:
        for comment in self.comments:
            name, _, value = comment[1:].partition("=")
            if name.strip() == key:
                return value.strip()
        return None


def parse_blocks(lines: Iterable[str], source: str, first_line: int = 1) -> Iterator[Block]:
    block = Block([], [], [], source, first_line)
    for number, raw in enumerate(lines, first_line):
        line = raw.rstrip("\r\n")
        if not line or line.isspace():
            if block.rows:
                yield block
                block = Block([], [], [], source, number + 1)
        elif line[0] == "#" and not block.rows:
            block.comments.append(line)
        else:
            row = line.rstrip().split("\t")
            expected = str(len(block.tokens) + 1)
            if len(row) != 10:
                raise InputError(
                    f"{source}, line {number}: CoNLL-U has 10 columns separated by tabs and a "
                    f"blank line after each sentence; found {len(row)} in {line[:40]!r}"
                )
            if row[ID] == expected and row[FORM].strip():
                block.tokens.append(row)
            elif not _RANGE_OR_EMPTY_NODE.fullmatch(row[ID]):
                raise InputError(
                    f"{source}, line {number}: expected token {expected} and its form, found "
                    f"{row[ID]!r} {row[FORM]!r}. Is the blank line before a sentence missing?"
                )
            block.rows.append(row)
    if block.rows:
        yield block


def read_conllu(path: Path, encoding: str = "utf-8") -> Iterator[LabelledSentence]:
    return labelled(parse_blocks(read_lines(path, encoding), name_of(path)))


def labelled(blocks: Iterable[Block]) -> Iterator[LabelledSentence]:
    """The sentences with their columns as written, whatever the treebank's conventions."""
    document = ""
    for block in blocks:
        place = f"{block.source}, line {block.line}"
        if any(comment.startswith("# newdoc") for comment in block.comments):
            document = place
        try:
            analyses = [_analysis(row) for row in block.tokens]
            heads = [None if row[HEAD] == "_" else int(row[HEAD]) for row in block.tokens]
        except ValueError as error:
            raise InputError(f"{place}: a FEATS or HEAD column is broken: {error}") from None
        if any(head and not 0 < head <= len(heads) for head in heads):
            raise InputError(f"{place}: a HEAD points outside the sentence")
        deprels = [None if row[DEPREL] == "_" else row[DEPREL] for row in block.tokens]
        genre, text = block.comment("genre") or "", block.comment("text") or ""
        yield LabelledSentence(block.words, analyses, heads, deprels, place, document, genre, text)


def _analysis(row: list[str]) -> Analysis | None:
    return None if row[UPOS] == "_" else Analysis(row[LEMMA], _tag(row[UPOS], row[FEATS]))


@lru_cache(20_000)
def _tag(upos: str, feats: str) -> Tag:
    return Tag(upos, Feats.parse(feats))
