"""The records in a file: one document, or one on each line."""

import math
from collections.abc import Iterator

from goldgate.core import filetypes, limits
from goldgate.core.document import Document, walk
from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.jsondoc import parse_json
from goldgate.core.loading import load_document
from goldgate.core.text import read_lines, read_text


def read_records(file: str, path: str, *, allow_yaml: bool = False) -> Iterator[Document | InputError]:
    """Yield each record, or the error that keeps it from being read. Something is always yielded."""
    kind = file_type(path)
    try:
        if kind is FileType.JSON_LINES:
            yield from _read_json_lines(file, path)
        elif allow_yaml and kind is FileType.YAML:
            document = load_document(file, path)
            refuse_non_json(document)
            yield document
        else:
            text = read_text(file, path, limits.JSON_BYTES)
            yield parse_json(text, path)
    except InputError as error:
        yield error


def _read_json_lines(file: str, path: str) -> Iterator[Document | InputError]:
    is_empty = True
    for number, line in read_lines(file, path):
        if isinstance(line, InputError):
            is_empty = False
            yield line
        elif line and not line.isspace():
            is_empty = False
            try:
                yield parse_json(line, path, number)
            except InputError as error:
                yield error
    if is_empty:
        cause = "is empty, where a record on each line was expected"
        raise InputError(path, cause, 1, 1, "Add a record, or delete it.")


def refuse_non_json(document: Document) -> None:
    """Raise for YAML's ``.nan`` and ``.inf``. The first would pass every ``minimum`` and ``maximum``."""
    if file_type(document.path) is FileType.JSON:
        return
    for keys, value in walk(document.value):
        if isinstance(value, float) and not math.isfinite(value):
            raise document.place(keys).error(f"{value} is not a JSON number")


def record_suffixes(conjunction: str) -> str:
    """List the suffixes of record files for a message, with "and" or "or" before the last."""
    *others, last = filetypes.suffixes_of(filetypes.RECORDS)
    return f"{', '.join(others)} {conjunction} {last}"
