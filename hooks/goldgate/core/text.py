"""Bytes to text, whichever way an editor or PowerShell saved them."""

import codecs
import io
import os
import stat
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import BinaryIO

from goldgate.core import limits
from goldgate.core.errors import InputError, unreadable

_SAVE_AS_UTF8 = "Save the file as UTF-8."
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)


def marked_encoding(head: bytes) -> str | None:
    """Name the codec that a byte-order mark announces. That codec drops the mark."""
    if head.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return None


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(data: bytes, path: str, *, shift_jis: bool = False) -> str:
    """Return the text without its BOM and with ``\\n`` for every line ending.

    Shift_JIS is read if ``shift_jis`` is set, and otherwise refused by name.
    """
    encoding = marked_encoding(data[:4])
    if encoding is None and b"\0" in data[:4]:
        raise InputError(path, "is binary, or UTF-16 without a byte-order mark", 1, 1, _SAVE_AS_UTF8)
    try:
        return unix_lines(data.decode(encoding or "utf-8"))
    except UnicodeDecodeError as fault:
        if encoding is None and _is_shift_jis(data):
            if shift_jis:
                return unix_lines(data.decode("cp932"))
            cause = "is Shift_JIS (cp932), not UTF-8"
        else:
            cause = f"is not valid {(encoding or 'utf-8').removesuffix('-sig').upper()} ({fault.reason})"
        before = unix_lines(fault.object[: fault.start].decode(encoding or "utf-8", "replace"))
        raise InputError(path, cause, *Lines(before).locate(len(before)), _SAVE_AS_UTF8) from None


def _is_shift_jis(data: bytes) -> bool:
    try:
        data.decode("cp932")
    except UnicodeDecodeError:
        return False
    return True


def looks_binary(head: bytes) -> bool:
    """Git's own test, a NUL near the start, except in text that a BOM marks as UTF-16."""
    return b"\0" in head[:8000] and marked_encoding(head) in (None, "utf-8-sig")


def is_lfs_pointer(head: bytes) -> bool:
    return len(head) < 1024 and head.startswith(b"version https://git-lfs.github.com/spec/")


def is_binary(file: str) -> bool:
    try:
        with open_regular(file, file) as stream:
            return looks_binary(stream.read(8000))
    except (InputError, OSError):
        return False


def _open(file: str, path: str) -> tuple[int, int]:
    """A descriptor and the size. A pipe or a device would block or never end, so it is refused."""
    try:
        descriptor = os.open(file, _READ_FLAGS)
    except OSError as fault:
        raise unreadable(path, fault) from None
    except ValueError:
        raise InputError(path, "is not a possible file name") from None
    facts = os.fstat(descriptor)
    if not stat.S_ISREG(facts.st_mode):
        os.close(descriptor)
        raise InputError(path, "is not a regular file", hint="Name a file.")
    return descriptor, facts.st_size


def open_regular(file: str, path: str) -> BinaryIO:
    """Open ``file``, which messages call ``path``."""
    return open(_open(file, path)[0], "rb")


def read_bytes(file: str, path: str, limit: int | None = None) -> bytes:
    descriptor, size = _open(file, path)
    try:
        if limit is not None and size > limit:
            raise InputError(path, limits.too_large(limit), hint="Split the file.")
        # Without a file object, which costs as much as reading a small file does.
        data = os.read(descriptor, size + 1)
        while len(data) != size and (more := os.read(descriptor, 1 << 24)):
            data += more
        return data
    except OSError as fault:
        raise unreadable(path, fault) from None
    finally:
        os.close(descriptor)


def read_text(file: str, path: str, limit: int | None = None, *, shift_jis: bool = False) -> str:
    return decode(read_bytes(file, path, limit), path, shift_jis=shift_jis)


def read_lines(file: str, path: str) -> Iterator[tuple[int, str | InputError]]:
    """Stream the numbered lines of a JSON Lines file. A line that cannot be decoded comes as its error."""
    with open_regular(file, path) as raw:
        head = raw.read(4)
        raw.seek(0)
        encoding = marked_encoding(head) or "utf-8"
        if encoding == "utf-8":
            decode(head if b"\0" in head else b"", path)
        errors = "surrogateescape" if encoding.startswith("utf-8") else "strict"
        with io.TextIOWrapper(raw, encoding, errors) as stream:
            number = 0
            try:
                while line := stream.readline(limits.JSON_BYTES + 1):
                    number += 1
                    if len(line) > limits.JSON_BYTES:
                        raise InputError(path, limits.too_large(limits.JSON_BYTES), number, 1, "Split the record.")
                    yield number, _decoded_line(line.removesuffix("\n"), path, number)
            except UnicodeDecodeError as fault:
                cause = f"is not valid {encoding.upper()} from about here on ({fault.reason})"
                raise InputError(path, cause, number + 1, 1, _SAVE_AS_UTF8) from None


def _decoded_line(line: str, path: str, number: int) -> str | InputError:
    try:
        line.isascii() or line.encode()
    except UnicodeEncodeError:
        try:
            decode(line.encode("utf-8", "surrogateescape"), path)
        except InputError as fault:
            return InputError(path, fault.cause, number, fault.column, fault.hint)
    # Files that were joined with `cat` or `copy` have a BOM at the start of each part.
    return line.removeprefix("\ufeff")


class Lines:
    """Turns offsets in a text into lines and columns."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self._text = text
        self._first_line = first_line
        self._starts: list[int] = []
        self._asked = False

    def locate(self, offset: int) -> tuple[int, int]:
        # One question is answered by counting; only a second one pays for an index.
        if not self._asked:
            self._asked = True
            return self._first_line + self._text.count("\n", 0, offset), offset - self._text.rfind("\n", 0, offset)
        if not self._starts:
            self._starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        index = bisect_right(self._starts, offset) - 1
        return self._first_line + index, offset - self._starts[index] + 1
