"""Pools in CSV and TSV, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from goldgate.core.errors import InputError
from goldgate.core.quoting import show
from goldgate.pools.question import Found, id_column, question_column

_DELIMITERS = ",\t;|"
_TITLE_ROWS = 30

Row = tuple[int, list[str]]


def table_questions(text: str, path: str, field: str | None) -> Iterator[Found]:
    csv.field_size_limit(2**31 - 1)
    delimiter, start, headings = _header(text, path, field)
    asks, names = question_column(headings, field) or 0, id_column(headings)
    # With one column, a comma is a part of the text.
    for line, cells in _rows(text, path, delimiter if len(headings) > 1 else "\x1f"):
        if line <= start or cells == headings:
            continue
        if any(cells[len(headings) :]):
            cause = f"this row has {len(cells)} cells, but the header on line {start} has {len(headings)}"
            raise InputError(path, cause, line, 1, f"Put quotes around a cell that contains {show(delimiter)}.")
        if asks < len(cells):
            name = cells[names].strip() if names is not None and names < len(cells) else None
            yield Found(line, name or None, cells[asks])


def _header(text: str, path: str, field: str | None) -> tuple[str, int, list[str]]:
    """The widest early row that names a question column, with its delimiter and line. A title may stand above it."""
    heads = {delimiter: _head(text, path, delimiter) for delimiter in _DELIMITERS}
    found = [
        (delimiter, *row)
        for delimiter, rows in heads.items()
        for row in rows
        if question_column(row[1], field) is not None
    ]
    if found:
        # Only cells that are filled count: a spreadsheet pads a title to the table's width.
        first = min((line for _, line, cells in found if sum(map(bool, cells)) > 1), default=found[0][1])
        return max((each for each in found if each[1] == first), key=lambda each: len(each[2]))
    widest = max((row for rows in heads.values() for row in rows), key=lambda row: len(row[1]), default=(1, []))
    wanted = f"no column is named {show(field)}" if field else "no column has a usual name for questions"
    hint = "Give the table a header, and name the column: goldgate freeze --questions --field NAME PATH"
    raise InputError(path, f"{wanted}; this row has {show(widest[1], 200)}", widest[0], 1, hint)


def _head(text: str, path: str, delimiter: str) -> list[Row]:
    return list(islice(_rows(text, path, delimiter, strict=False), _TITLE_ROWS))


def _rows(text: str, path: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as fault:
        cause = f"the quotes in the row that starts here do not pair up ({fault})"
        raise InputError(path, cause, line, 1, 'Inside a quoted cell, write a quote as "".') from None
