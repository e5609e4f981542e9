"""Reading a document for the search, or recalling what was read from the same bytes before."""

import json
import os
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec

from goldgate.core.cache import content_name, forget_old, recall, remember
from goldgate.core.errors import InputError
from goldgate.extract import errors, parquet
from goldgate.extract.blocks import Document, Section, read_blocks
from goldgate.extract.kinds import Kind

_FOLDER = "extract"
_LIBRARIES = {
    Kind.WORKBOOK: "python_calamine",
    Kind.PDF: "pypdfium2",
    Kind.PARQUET: "pyarrow",
}


def read_document(kind: Kind, data: bytes, path: str, git_dir: str) -> Document:
    if kind is Kind.PARQUET:
        parquet.require_extra(path)

    name = content_name(_FOLDER, [data], kind.name, _installation(kind))
    remembered = recall(git_dir, name)
    if remembered is not None:
        return _from_bytes(remembered, path)

    document = _extract(kind, data, path)
    if not isinstance(document.error, errors.ReaderError):
        _forget_old_once(git_dir)
        remember(git_dir, name, _to_bytes(document))
    return document


def sections(kind: Kind, data: bytes, path: str) -> Iterator[Section]:
    """This runs in the process that may die."""
    from goldgate.extract import office, pdf, workbook

    readers = {
        Kind.WORKBOOK: workbook.sections,
        Kind.WORD: office.word_sections,
        Kind.SLIDES: office.slide_sections,
        Kind.PDF: pdf.sections,
        Kind.PARQUET: parquet.sections,
    }
    return readers[kind](data, path)


def _extract(kind: Kind, data: bytes, path: str) -> Document:
    from goldgate.extract.isolation import isolated

    blocks = []
    try:
        for block in isolated(partial(read_blocks, partial(sections, kind)), data, path):
            blocks.append(block)
    except errors.TooLargeError as error:
        return Document([], error)
    except InputError as error:
        return Document(blocks, error)
    return Document(blocks, None)


@cache
def _installation(kind: Kind) -> tuple[str, int] | None:
    """Another version of a library may read another text. Unlike the version, this is known without an import."""
    spec = find_spec(_LIBRARIES[kind]) if kind in _LIBRARIES else None
    if spec is None or spec.origin is None:
        return None
    return spec.origin, os.stat(spec.origin).st_mtime_ns


@cache
def _forget_old_once(git_dir: str) -> None:
    forget_old(git_dir, _FOLDER)


def _to_bytes(document: Document) -> bytes:
    """One line of JSON, then the blocks. The path is left out, since a copy under another name is the same content."""
    error = document.error
    header = {
        "sizes": [len(block) for block in document.blocks],
        "error": {"cause": error.cause, "hint": error.hint} if error else None,
    }
    return b"".join([json.dumps(header).encode(), b"\n", *document.blocks])


def _from_bytes(data: bytes, path: str) -> Document:
    start = data.index(b"\n") + 1
    header = json.loads(data[:start])
    blocks = []
    for size in header["sizes"]:
        blocks.append(data[start : start + size])
        start += size
    error = InputError(path, **header["error"]) if header["error"] else None
    return Document(blocks, error)
