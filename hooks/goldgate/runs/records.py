"""The records in a file: one JSON document, or one per line."""

from collections.abc import Iterator

from goldgate.core import limits
from goldgate.core.document import Document
from goldgate.core.errors import InputError
from goldgate.core.jsondoc import parse_json
from goldgate.core.text import read_lines, read_text

SUFFIXES = (".json", ".jsonl")


def records(file: str, path: str) -> Iterator[Document | InputError]:
    """Yield each record, or why it cannot be read. There is always at least one of the two."""
    try:
        if path.lower().endswith((".jsonl", ".ndjson")):
            yield from _lines(file, path)
        else:
            yield parse_json(read_text(file, path, limits.JSON_BYTES), path)
    except InputError as fault:
        yield fault


def _lines(file: str, path: str) -> Iterator[Document | InputError]:
    empty = True
    for number, line in read_lines(file, path):
        if isinstance(line, InputError):
            empty = False
            yield line
        elif line and not line.isspace():
            empty = False
            try:
                yield parse_json(line, path, number)
            except InputError as fault:
                yield fault
    if empty:
        raise InputError(
            path, "is empty, where a record on each line was expected", 1, 1, "Add a record, or delete it."
        )
