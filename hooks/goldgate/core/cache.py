"""What is remembered between runs, under the git directory. Losing or damaging it costs time, never a verdict."""

import contextlib
import os
import zlib

from goldgate import __version__
from goldgate.core.atomic import write_atomic
from goldgate.core.errors import GoldgateError


def recall(git_dir: str, name: str) -> bytes | None:
    try:
        with open(os.path.join(git_dir, "goldgate", name), "rb") as stream:
            seal, data = stream.readline(200), stream.read()
    except OSError:
        return None
    return data if seal == _seal(name, data) else None


def remember(git_dir: str, name: str, data: bytes) -> None:
    with contextlib.suppress(GoldgateError):
        write_atomic(os.path.join(git_dir, "goldgate", name), _seal(name, data) + data, durable=False)


def _seal(name: str, data: bytes) -> bytes:
    return f"{__version__} {name} {len(data)} {zlib.crc32(data):08x}\n".encode()
