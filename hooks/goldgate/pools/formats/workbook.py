"""Pools in workbooks: each sheet is a table."""

from functools import partial

from goldgate.extract.workbook import cell_location, read_workbook
from goldgate.pools.formats.table import Row, Table, find_header, tables_tree
from goldgate.pools.question import Fields, Position
from goldgate.pools.records.tree import Tree


def workbook_tree(data: bytes, path: str, fields: Fields) -> Tree:
    tables = []
    for sheet in read_workbook(data, path):
        rows = [Row(row.number, row.cells) for row in sheet.rows]
        tables.append(Table(find_header(rows, fields), rows, partial(_position, sheet.name)))
    return tables_tree(tables, fields)


def _position(sheet: str, row: int, column: int) -> Position:
    return Position(None, cell_location(sheet, row, column))
