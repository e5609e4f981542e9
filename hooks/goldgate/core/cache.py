"""What is remembered between runs, under the git directory. Losing or damaging it costs time, never a verdict."""

import contextlib
import os
import zlib

from goldgate import __version__
from goldgate.core.atomic import write_atomic
from goldgate.core.errors import GoldgateError

_LONGEST_HEADER = 200


def recall(git_dir: str, name: str) -> bytes | None:
    """What was remembered under ``name``; None if it is absent, damaged, or from another version of goldgate."""
    try:
        with open(_file(git_dir, name), "rb") as stream:
            header = stream.readline(_LONGEST_HEADER)
            data = stream.read()
    except OSError:
        return None
    if header != _header(name, data):
        return None
    return data


def remember(git_dir: str, name: str, data: bytes) -> None:
    with contextlib.suppress(GoldgateError):
        write_atomic(_file(git_dir, name), _header(name, data) + data, durable=False)


def _file(git_dir: str, name: str) -> str:
    return os.path.join(git_dir, "goldgate", name)


def _header(name: str, data: bytes) -> bytes:
    return f"{__version__} {name} {len(data)} {zlib.crc32(data):08x}\n".encode()
