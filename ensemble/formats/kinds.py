"""The names of formats. Kept apart so that `ensemble --help` imports nothing heavy."""

from enum import StrEnum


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
