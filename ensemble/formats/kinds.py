"""Formats and how to read them. Kept apart so that `ensemble --help` imports nothing heavy."""

from enum import StrEnum
from typing import NamedTuple


class InputKind(StrEnum):
    TEXT = "text"
    CONLLU = "conllu"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"
    JSONL = "jsonl"


class OutputKind(StrEnum):
    CONLLU = "conllu"
    JSONL = "jsonl"
    VERTICAL = "vertical"
    XML = "xml"
    TSV = "tsv"
    CSV = "csv"
    LEMMAS = "lemmas"
    TABLE = "table"


class ReadOptions(NamedTuple):
    kind: InputKind | None = None
    column: str | None = None
    encoding: str = "utf-8"
    one_per_line: bool = False
