"""Reading a pool, whatever its format."""

import re
from typing import TYPE_CHECKING

from goldgate.core import filetypes, lfs, limits
from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type, unpacked_name
from goldgate.core.text import looks_binary
from goldgate.pools.question import Fields, NoQuestionError, Reading

if TYPE_CHECKING:
    from goldgate.pools.records.tree import Tree

_MARKUP_OR_JSON = re.compile(r'\s*(?:<\?xml|<!DOCTYPE|<html|\{\s*"|\[\s*\{)')
_NO_FIELDS = Fields()
_SIZE_LIMITS = {FileType.JSON: limits.JSON_BYTES, FileType.YAML: limits.YAML_BYTES}
_FORMATS = "CSV, a workbook, JSON, JSON Lines, YAML, TOML, Parquet, Markdown, text, Python, TypeScript or JavaScript"


def size_limit(path: str) -> int | None:
    kind = file_type(path)
    return limits.YAML_BYTES if kind in filetypes.SOURCE_CODE else _SIZE_LIMITS.get(kind)


def parse_pool(data: bytes, path: str, fields: Fields = _NO_FIELDS) -> Reading:
    """A pool that yields no question is an error: it would guard nothing."""
    if lfs.is_pointer(data):
        raise InputError(path, "this question pool is a Git LFS pointer", hint="Fetch its content: git lfs pull")
    name = unpacked_name(path)
    if name != path:
        from goldgate.extract.gzip import unpack

        data = unpack(data, path)
    limit = size_limit(name)
    if limit is not None and len(data) > limit:
        raise InputError(path, limits.too_large(limit), hint="Split the file.")

    reading = _read_format(file_type(name), data, path, fields)
    if not reading.questions:
        raise NoQuestionError(path, "no question was found", "A text file has one question on each line.")
    return reading


def _read_format(kind: FileType, data: bytes, path: str, fields: Fields) -> Reading:
    """Each reader, with its library, is imported only for a pool in its format."""
    if kind is FileType.MARKDOWN:
        from goldgate.pools.formats.markdown import read_markdown_pool

        return read_markdown_pool(_text(data, path), path, fields)

    tree = _tree(kind, data, path, fields)
    if tree is not None:
        from goldgate.pools.records.read import read_tree

        return read_tree(tree, path, fields)

    from goldgate.pools.formats.text import read_text_pool

    if kind in (FileType.TEXT, FileType.UNKNOWN):
        text = _text(data, path)
        if not _MARKUP_OR_JSON.match(text):
            return read_text_pool(text, path, fields)
    cause = "is in no format that questions are read from, and its lines are not questions"
    raise NoQuestionError(path, cause, f"Keep the pool as {_FORMATS}, with that suffix.")


def _tree(kind: FileType, data: bytes, path: str, fields: Fields) -> "Tree | None":
    """None if the format has no records."""
    from goldgate.pools.formats import structured

    match kind:
        case FileType.JSON | FileType.JSON_LINES:
            return structured.json_tree(_text(data, path), path, as_lines=kind is FileType.JSON_LINES)
        case FileType.YAML:
            return structured.yaml_tree(_text(data, path), path)
        case FileType.TOML:
            return structured.toml_tree(_text(data, path), path)
        case FileType.PARQUET:
            return structured.parquet_tree(data, path)
        case FileType.CSV:
            from goldgate.pools.formats.delimited import csv_tree

            return csv_tree(_text(data, path), path, fields)
        case FileType.WORKBOOK:
            from goldgate.pools.formats.workbook import workbook_tree

            return workbook_tree(data, path, fields)
        case FileType.PYTHON | FileType.TYPESCRIPT | FileType.TSX | FileType.JAVASCRIPT:
            from goldgate.pools.formats.source import source_tree

            return source_tree(_text(data, path), path)
        case FileType.NOTEBOOK:
            return _notebook_tree(_text(data, path), path)
        case _:
            return None


def _notebook_tree(text: str, path: str) -> "Tree":
    from goldgate.pools.formats.source import source_tree

    try:
        return source_tree(text, path)
    except InputError as error:
        # The first release read a notebook's lines, and a pool that it froze is still guarded in that way.
        raise NoQuestionError(path, error.cause, "Correct this cell, or delete it.", line=error.line) from None


def _text(data: bytes, path: str) -> str:
    from goldgate.extract.text import decode_text

    if looks_binary(data):
        hint = f"Save the pool as {_FORMATS}; text as UTF-8."
        line = data.count(b"\n", 0, data.find(b"\0")) + 1
        raise InputError(path, "has a NUL byte, so it is binary, or UTF-16 without a byte-order mark", line, 1, hint)
    return decode_text(data, path)
