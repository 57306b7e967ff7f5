"""Where rendered passages go: a text stream or a workbook."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ensemble.errors import InputError
from ensemble.formats.cells import delimited, not_a_formula, xml_legal
from ensemble.formats.files import atomically, open_output, suffix_of
from ensemble.formats.inputs import Passage
from ensemble.formats.kinds import OutputKind
from ensemble.formats.tables import Row, load_workbook, sheet_with
from ensemble.formats.writers import ROWS, TABLE_COLUMNS, WRITERS, json_line

Rendered = Iterable[Sequence[tuple[Passage, str]]]

_KINDS = {
    ".jsonl": OutputKind.JSONL,
    ".json": OutputKind.JSONL,
    ".vert": OutputKind.VERTICAL,
    ".vrt": OutputKind.VERTICAL,
    ".xml": OutputKind.XML,
    ".xhtml": OutputKind.XML,
    ".tsv": OutputKind.TSV,
    ".csv": OutputKind.CSV,
    ".xlsx": OutputKind.CSV,
}
_TABLES = (".csv", ".tsv", ".xlsx")
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767


def writer_name(kind: OutputKind | None, inputs: Sequence[Path], output: Path | None) -> str:
    """The output's suffix picks the format; from a table to a table, that adds a lemma column."""
    suffix = suffix_of(output) if output else ""
    if kind is None:
        adds_column = suffix in _TABLES and all(suffix_of(path) in _TABLES for path in inputs)
        kind = OutputKind.LEMMAS if adds_column else _KINDS.get(suffix, OutputKind.CONLLU)
    if kind == OutputKind.LEMMAS and len(inputs) > 1 and suffix_of(inputs[0]) in _TABLES:
        raise InputError("a lemma column is added to one table at a time; see `ensemble corpus`")
    if suffix != ".xlsx" or kind == OutputKind.LEMMAS:
        return kind
    if kind not in (OutputKind.CSV, OutputKind.TSV):
        raise InputError(f"{output}: a workbook takes --to lemmas or --to csv, not --to {kind}")
    return ROWS


def write(
    batches: Rendered, writer: str, output: Path | None, source: Path, column: str | None
) -> None:
    suffix = suffix_of(output) if output else ""
    if output and suffix == ".xlsx":
        pieces = (piece for batch in batches for piece in batch)
        if writer == OutputKind.LEMMAS and source.suffix.lower() == ".xlsx":
            _add_to_workbook(pieces, source, column, output)
        else:
            new_workbook(_cell_rows(pieces, writer), output)
        return
    with open_output(output) as stream:
        header = WRITERS[writer].header
        for batch in batches:
            if writer == OutputKind.LEMMAS:
                batch = [(each, _extended_line(each.row, text, suffix)) for each, text in batch]
            stream.write(header + "".join(text for _, text in batch))
            stream.flush()
            header = ""
        stream.write(header + WRITERS[writer].footer)


def _lemma_heading(row: Row) -> str:
    heading = "lemmas"
    while heading in row.names:
        heading += "_new"
    return heading


def _extended(row: Row, lemmas: str) -> list[Any]:
    if row.role == "title":
        return row.cells
    width = len(row.names)
    added = _lemma_heading(row) if row.role == "header" else lemmas
    beyond = [cell for cell in row.cells[width:] if cell not in (None, "")]
    return [*(row.cells + [None] * width)[:width], added, *beyond]


def _extended_line(row: Row | None, lemmas: str, suffix: str) -> str:
    if row is None:
        return lemmas
    if row.delimiter == "json":
        return json_line(dict(zip(row.names, row.cells)) | {_lemma_heading(row): lemmas})
    if row.delimiter == "xlsx":  # cells that were safe as text in a workbook are not in a CSV
        row = row._replace(cells=list(map(not_a_formula, row.cells)), delimiter=",")
    delimiter = "\t" if suffix == ".tsv" else row.delimiter
    return delimited([_extended(row, not_a_formula(lemmas))], delimiter)


def _cell_rows(pieces: Iterable[tuple[Passage, str]], writer: str) -> Iterable[list[Any]]:
    if writer == ROWS:
        yield TABLE_COLUMNS
    for passage, text in pieces:
        if writer == ROWS:
            yield from json.loads(text)
        elif passage.row:
            yield _extended(passage.row, text)
        else:
            yield from ([line] for line in text.splitlines())


def _set_text(cell: Any, value: Any, place: str) -> Any:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        cell.value = value
        return cell
    if len(value) > _CELL_CHARACTERS:
        raise InputError(f"{place}: a cell holds {_CELL_CHARACTERS} characters at most; write CSV")
    cell.value = xml_legal(value)
    cell.data_type = "s"  # or =1+1 would be a formula
    return cell


def new_workbook(rows: Iterable[list[Any]], output: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    try:
        for number, row in enumerate(rows, 1):
            if number > _SHEET_ROWS:
                raise InputError(f"{output}: a sheet holds {_SHEET_ROWS} rows at most; write CSV")
            place = f"{output}, row {number}"
            sheet.append([_set_text(WriteOnlyCell(sheet), value, place) for value in row])
    finally:
        sheet.close()
    with atomically(output) as scratch:
        workbook.save(scratch)


def _add_to_workbook(
    pieces: Iterable[tuple[Passage, str]], source: Path, column: str | None, output: Path
) -> None:
    """The other cells keep their formulas and styles."""
    workbook = load_workbook(source, rich_text=True)
    sheet = sheet_with(workbook, column)
    free_column = sheet.max_column + 1
    for passage, lemmas in pieces:
        if (row := passage.row) and row.role != "title":
            value = _extended(row, lemmas)[len(row.names)] or None
            _set_text(sheet.cell(row.number, free_column), value, f"{output}, row {row.number}")
    with atomically(output) as scratch:
        workbook.save(scratch)
