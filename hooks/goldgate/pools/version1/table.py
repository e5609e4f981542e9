"""Pools in CSV and TSV, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from goldgate.core.errors import InputError
from goldgate.core.quoting import show
from goldgate.pools.version1.fields import id_column, question_column
from goldgate.pools.version1.found import Found

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"
_ROWS_ABOVE_HEADER = 30


class _Row(NamedTuple):
    line: int
    cells: list[str]
    delimiter: str


def csv_questions(text: str, path: str, field: str | None) -> Iterator[Found]:
    csv.field_size_limit(2**31 - 1)
    header = _find_header(text, path, field)
    width = len(header.cells)
    questions_at = question_column(header.cells, field) or 0
    ids_at = id_column(header.cells)

    # With one column, a comma is a part of the text.
    for line, cells, _ in _rows(text, path, header.delimiter if width > 1 else _NO_DELIMITER):
        if line <= header.line or cells == header.cells:
            continue
        if any(cells[width:]):
            cause = f"this row has {len(cells)} cells, but the header on line {header.line} has {width}"
            raise InputError(path, cause, line, 1, f"Put quotes around a cell that contains {show(header.delimiter)}.")
        if questions_at >= len(cells):
            continue
        own_id = cells[ids_at].strip() if ids_at is not None and ids_at < len(cells) else ""
        yield Found(line, own_id or None, cells[questions_at])


def _find_header(text: str, path: str, field: str | None) -> _Row:
    """The first row that names a question column, split by the delimiter that makes it widest."""
    early_rows: list[_Row] = []
    for delimiter in _DELIMITERS:
        early_rows += islice(_rows(text, path, delimiter, strict=False), _ROWS_ABOVE_HEADER)
    headers = [row for row in early_rows if question_column(row.cells, field) is not None]
    if not headers:
        raise _no_header(early_rows, path, field)

    # A title above the table may be such a name too. It has just one filled cell, however far it is padded.
    lines = [row.line for row in headers if sum(map(bool, row.cells)) > 1]
    line = min(lines, default=headers[0].line)
    return max((row for row in headers if row.line == line), key=_width)


def _width(row: _Row) -> int:
    return len(row.cells)


def _no_header(early_rows: list[_Row], path: str, field: str | None) -> InputError:
    widest = max(early_rows, key=_width, default=_Row(1, [], ","))
    cause = f"no column is named {show(field)}" if field else "no column has a usual name for questions"
    hint = "Give the table a header, and name the column: goldgate freeze --questions --field NAME PATH"
    return InputError(path, f"{cause}; this row has {show(widest.cells, 200)}", widest.line, 1, hint)


def _rows(text: str, path: str, delimiter: str, strict: bool = True) -> Iterator[_Row]:
    """The rows that are not blank."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield _Row(line, cells, delimiter)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"the quotes in the row that starts here do not pair up ({error})"
        raise InputError(path, cause, line, 1, 'Inside a quoted cell, write a quote as "".') from None
