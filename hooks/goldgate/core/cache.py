"""What is remembered between runs, under the git directory. Losing or damaging it costs time, never a verdict."""

import contextlib
import os
import sys
import time
import zlib
from collections.abc import Iterable
from functools import cache

from goldgate import __version__
from goldgate.core.atomic import write_atomic
from goldgate.core.errors import GoldgateError

_LONGEST_HEADER = 200
_SECONDS_KEPT = 30 * 24 * 3600
_REMEMBERING_CODE = ("core", "extract", "pools", "syntax", "leak")


def recall(git_dir: str, name: str) -> bytes | None:
    """What was remembered under ``name``; None if it is absent, damaged, or from another version of goldgate."""
    try:
        with open(_file(git_dir, name), "rb") as stream:
            header = stream.readline(_LONGEST_HEADER)
            data = stream.read(os.fstat(stream.fileno()).st_size)  # Told the size, it copies nothing.
    except OSError:
        return None
    if header != _header(name, data):
        return None
    return data


def remember(git_dir: str, name: str, data: bytes) -> None:
    with contextlib.suppress(GoldgateError):
        write_atomic(_file(git_dir, name), _header(name, data) + data, durable=False)


def content_name(package: str, content: Iterable[bytes], *settings: object) -> str:
    """The name under which to remember what ``package`` makes of this content with these settings."""
    import hashlib

    digest = hashlib.sha256(ascii((_code_checksum(), settings)).encode())
    for piece in content:
        digest.update(piece)
    return f"{package}/{digest.hexdigest()}"


def forget_old(git_dir: str, package: str) -> None:
    """Delete what was remembered by content long ago. If it is still needed, it is worked out once more."""
    oldest = time.time() - _SECONDS_KEPT
    with contextlib.suppress(OSError), os.scandir(_file(git_dir, package)) as entries:
        for entry in entries:
            if entry.stat().st_mtime < oldest:
                os.remove(entry.path)


@cache
def _code_checksum() -> int:
    """Hooks are installed from any commit, so the version number alone does not tell which code this is."""
    top = os.path.dirname(os.path.dirname(__file__))
    stamps = [top, sys.version]
    folders = [os.path.join(top, package) for package in _REMEMBERING_CODE]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_file():
                    status = entry.stat()
                    stamps.append(f"{entry.name} {status.st_size} {status.st_mtime_ns}")
                elif entry.is_dir() and entry.name != "__pycache__":
                    folders.append(entry.path)
    return zlib.crc32(ascii(sorted(stamps)).encode())


def _file(git_dir: str, name: str) -> str:
    return os.path.join(git_dir, "goldgate", name)


def _header(name: str, data: bytes) -> bytes:
    return f"{__version__} {name} {len(data)} {zlib.crc32(data):08x}\n".encode()
