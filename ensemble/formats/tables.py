"""Read one column of a CSV, TSV, xlsx or JSON Lines file, keeping the rest of each row."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ensemble.errors import InputError

_HEADER_WITHIN = 30  # lines; a title and blank rows may come first
_DELIMITERS = ",;\t|"
_LONGEST_CELL = 100_000_000

csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    role: Literal["title", "header", "data"]
    cells: list[Any]
    names: list[str]
    column: int
    delimiter: str  # or "xlsx" or "json"

    @property
    def text(self) -> str:
        cell = self.cells[self.column] if self.column < len(self.cells) else None
        return "" if cell is None or self.role != "data" else str(cell)

    @property
    def metadata(self) -> dict[str, Any]:
        pairs = enumerate(zip(self.names, self.cells))
        return {name: cell for index, (name, cell) in pairs if name and index != self.column}


def _names(cells: Iterable[Any]) -> list[str]:
    return ["" if cell is None else " ".join(str(cell).split()) for cell in cells]


def _find_column(cells: Iterable[Any], column: str | None) -> int | None:
    names = _names(cells)
    wanted = " ".join((column or "text").split())
    for spell in (str, str.casefold):
        if spell(wanted) in (spelled := list(map(spell, names))):
            return spelled.index(spell(wanted))
    return None


def _no_column(source: str, column: str | None, found: Iterable[Any]) -> InputError:
    names = ", ".join(name[:40] for name in _names(found) if name) or "none"
    return InputError(
        f'{source} has no column "{column or "text"}"; found: {names}. Pass --column.'
    )


def _with_header(
    rows: Iterator[list[Any]], source: str, column: str | None, delimiter: str
) -> Iterator[Row]:
    opening = list(islice(rows, _HEADER_WITHIN))
    places = [_find_column(cells, column) for cells in opening]
    header = next((index for index, place in enumerate(places) if place is not None), None)
    if header is None:
        raise _no_column(source, column, max(opening, key=lambda r: sum(map(bool, r)), default=[]))
    names, place = _names(opening[header]), places[header] or 0
    if names.count(names[place]) > 1:
        raise InputError(f'{source} has two columns named "{names[place]}"; rename one')
    for index, cells in enumerate(chain(opening, rows)):
        is_data = index > header and any(cell not in (None, "") for cell in cells or [None])
        is_data = is_data or (index > header and len(names) == 1)
        spills = any(cell not in (None, "") for cell in cells[len(names) :])
        if index > header and spills and delimiter != "xlsx":
            raise InputError(
                f"{source}, row {index + 1}: {len(cells)} cells under {len(names)} headings. "
                f"Put text that contains {delimiter!r} in double quotes, or name every column."
            )
        role: Literal["title", "header", "data"] = "data" if is_data else "title"
        yield Row(index + 1, "header" if index == header else role, cells, names, place, delimiter)


def read_delimited(lines: Iterator[str], source: str, column: str | None) -> Iterator[Row]:
    """The delimiter is the one under which an early row has the column's name."""
    opening = list(islice(lines, _HEADER_WITHIN))

    def fit(delimiter: str) -> tuple[bool, int]:
        rows = list(csv.reader(opening, delimiter=delimiter))
        headers = [cells for cells in rows if _find_column(cells, column) is not None]
        if not headers:
            return False, max(map(len, rows[:3]), default=0)
        # A lone column's text may hold commas or semicolons; a saved file quotes its delimiter.
        is_lone = len(headers[0]) == 1
        return True, -sum(len(cells) > 1 for cells in rows) if is_lone else len(headers[0])

    delimiter = max(_DELIMITERS, key=fit)
    rows = _records(chain(opening, lines), delimiter, source)
    return _with_header(rows, source, column, delimiter) if opening else iter(())


def _records(lines: Iterator[str], delimiter: str, source: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    line = 1
    try:
        for cells in reader:
            yield cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, line {line}: {error}. A cell that starts with a double quote must end with "
            "one, and double those inside it."
        ) from None


def load_workbook(path: Path, **options: bool) -> Any:
    import openpyxl

    try:
        return openpyxl.load_workbook(path, **options)
    except Exception as error:  # openpyxl lets zip, XML and key errors through
        raise InputError(f"{path} is not a readable xlsx file: {error}") from None


def sheet_with(workbook: Any, column: str | None) -> Any:
    """The first sheet that has the column, else the first sheet."""
    for sheet in workbook.worksheets:
        opening = sheet.iter_rows(max_row=_HEADER_WITHIN, values_only=True)
        if any(_find_column(cells, column) is not None for cells in opening):
            return sheet
    return workbook.worksheets[0]


def read_xlsx(path: Path, column: str | None) -> Iterator[Row]:
    workbook = load_workbook(path, read_only=True, data_only=True)
    try:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
        rows = sheet_with(workbook, column).iter_rows(values_only=True)
        yield from _with_header(map(list, rows), str(path), column, "xlsx")
    finally:
        workbook.close()


def read_json_lines(lines: Iterable[str], source: str, column: str | None) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{source}, line {number}"
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{place}: not JSON: {error}. Put one object on a line.") from None
            if not isinstance(record, dict):
                raise InputError(f'{place}: expected an object such as {{"text": "…"}}')
            index, cells = _find_column(record, column), list(record.values())
            if index is None:
                raise _no_column(place, column, record)
            if isinstance(cells[index], dict | list):
                raise InputError(f'{place}: "{column or "text"}" must hold a string')
            yield Row(number, "data", cells, list(record), index, "json")
