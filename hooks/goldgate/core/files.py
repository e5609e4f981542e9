"""Opening and reading users' files. ``file`` is where one lies on disk, and ``path`` what messages call it."""

import errno
import os
import stat
from typing import BinaryIO

from goldgate.core import limits
from goldgate.core.errors import InputError, unreadable
from goldgate.core.longpaths import is_too_long

_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)

_WINDOWS_INVALID_NAME = 123


def may_be_file(file: str) -> bool:
    """As ``os.path.isfile``, but true for a path that cannot be looked at, so that opening it names the cause."""
    try:
        return stat.S_ISREG(os.stat(file).st_mode)
    except OSError as error:
        if getattr(error, "winerror", None) == _WINDOWS_INVALID_NAME:  # Such as a wildcard that matched nothing.
            return False
        return is_too_long(error) or error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


def open_regular(file: str, path: str) -> BinaryIO:
    descriptor, _ = _open(file, path)
    return open(descriptor, "rb")


def read_bytes(file: str, path: str, limit: int | None = None) -> bytes:
    descriptor, size = _open(file, path)
    try:
        if limit is not None and size > limit:
            raise InputError(path, limits.too_large(limit), hint="Split the file.")
        # Without a file object, which costs as much as reading a small file does.
        data = os.read(descriptor, size + 1)
        while len(data) != size:
            more = os.read(descriptor, 1 << 24)
            if not more:
                break
            data += more
        return data
    except OSError as error:
        raise unreadable(path, error) from None
    finally:
        os.close(descriptor)


def read_if_present(file: str, path: str, limit: int | None = None) -> bytes | None:
    if not os.path.lexists(file):
        return None
    return read_bytes(file, path, limit)


def _open(file: str, path: str) -> tuple[int, int]:
    """A descriptor and the size. A pipe or a device would block or never end, so it is refused."""
    try:
        descriptor = os.open(file, _READ_FLAGS)
    except OSError as error:
        raise unreadable(path, error) from None
    except ValueError:
        raise InputError(path, "is not a possible file name") from None

    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        os.close(descriptor)
        raise InputError(path, "is not a regular file", hint="Name a file.")
    return descriptor, status.st_size
