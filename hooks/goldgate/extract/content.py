"""What a file holds for the search: its text, the places in it, and why some or all of it cannot be had."""

from collections.abc import Iterator
from typing import Protocol

from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.core.filetypes import unpacked_name
from goldgate.core.text import HEAD_BYTES, SAVE_AS_UTF8
from goldgate.extract import errors
from goldgate.extract.gzip import Unpacker
from goldgate.extract.kinds import Format, Kind, tell_format
from goldgate.extract.stream import Readable, TextStream


class Content(Protocol):
    @property
    def error(self) -> InputError | None:
        """Why the text is not all that the file holds. It is known once the chunks have been read."""

    def chunks(self) -> Iterator[str]: ...

    def location(self, offset: int) -> str | None:
        """The place of this character, such as ``page 3``; None if the file has lines."""


_REFUSALS = {
    Kind.ARCHIVE: ("is an archive", "Commit its files unpacked, or pack each by itself with gzip."),
    Kind.LFS_POINTER: ("is a Git LFS pointer here", "Fetch it with `git lfs pull`, at least in one CI job."),
    Kind.NO_READER: ("is in a format that goldgate cannot read", "Export it as text, a workbook or a PDF."),
    Kind.EMPTY: ("is damaged: it has no bytes", "Save or export it again."),
    Kind.NOT_TEXT: ("has bytes that do not decode as text", SAVE_AS_UTF8),
}


def open_content(stream: Readable, path: str, git_dir: str) -> Content | None:
    """None for a picture, a program or the like. Data of which nothing can be read is an `InputError`."""
    head = stream.read(HEAD_BYTES)
    form = tell_format(head, path)
    if form.kind is Kind.GZIP:
        return _open_packed(head, stream, path, git_dir)
    return _open_as(form, head, stream, path, git_dir)


def _open_as(form: Format, head: bytes, rest: Readable, path: str, git_dir: str) -> Content | None:
    kind, encoding = form
    if kind is Kind.TEXT:
        return TextStream(head, rest, path, encoding)
    if kind is Kind.NOT_DATA:
        return None
    if kind in _REFUSALS:
        cause, hint = _REFUSALS[kind]
        raise InputError(path, cause, hint=hint)

    from goldgate.extract.documents import read_document

    data = _read_up_to(limits.UNPACKED_BYTES + 1, head, rest)
    if len(data) > limits.UNPACKED_BYTES:
        raise errors.too_large(path)
    return read_document(kind, data, path, git_dir)


def _read_up_to(limit: int, head: bytes, rest: Readable) -> bytes:
    """In steps, because a single read sets aside all that it is asked for."""
    parts = [head]
    size = len(head)
    while size < limit and (part := rest.read(limits.MIB)):
        parts.append(part)
        size += len(part)
    return b"".join(parts)


def _open_packed(packed_head: bytes, packed_rest: Readable, path: str, git_dir: str) -> Content | None:
    unpacker = Unpacker(packed_head, packed_rest, path)
    head = unpacker.read(HEAD_BYTES)
    if unpacker.error and not head:
        raise unpacker.error
    form = tell_format(head, unpacked_name(path))
    if form.kind is Kind.GZIP:  # Packed twice. A gzip file can hold itself.
        form = Format(Kind.ARCHIVE)
    content = _open_as(form, head, unpacker, path, git_dir)
    return _Packed(content, unpacker) if content else None


class _Packed:
    def __init__(self, content: Content, unpacker: Unpacker) -> None:
        self._content = content
        self._unpacker = unpacker

    @property
    def error(self) -> InputError | None:
        return self._unpacker.error or self._content.error

    def chunks(self) -> Iterator[str]:
        return self._content.chunks()

    def location(self, offset: int) -> str | None:
        return self._content.location(offset)
