"""Users' text made safe for the place that it is written to."""

import csv
import io
import re
from collections.abc import Iterable
from html import escape
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@](?!$|\d+(?:[.,]\d+)?$)|[\t\r]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TERMINAL_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def not_a_formula(cell: Any) -> Any:
    """A spreadsheet would run a CSV cell such as =1+1; an apostrophe before it keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def delimited(rows: Iterable[Iterable[Any]], delimiter: str = ",") -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def safe_delimited(rows: Iterable[Iterable[Any]], delimiter: str = ",") -> str:
    return delimited((map(not_a_formula, row) for row in rows), delimiter)


def xml_legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def xml_text(text: str) -> str:
    return escape(xml_legal(text))


def printable(text: str) -> str:
    return _TERMINAL_CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    return " ".join(text.split())
