"""Writing a file so that a reader, or a crash, sees the old content or the new and nothing between."""

import contextlib
import os
import stat
import time

from goldgate.core.errors import GoldgateError

_SECONDS_BETWEEN_TRIES = (0.05, 0.1, 0.25, 0.6, 1, 1)


def write_atomic(file: str, data: bytes, *, scratch: str | None = None, durable: bool = True) -> None:
    """Replace ``file``.

    The temporary file goes to ``scratch`` if that is on the same volume, so that a kill leaves none in the work tree.
    """
    folder = os.path.dirname(os.path.abspath(file))
    temporary = ""
    try:
        os.makedirs(folder, exist_ok=True)
        if scratch and os.stat(scratch).st_dev == os.stat(folder).st_dev:
            folder = scratch
        temporary = os.path.join(folder, f".goldgate-{os.urandom(6).hex()}.tmp")
        with open(temporary, "xb") as stream:
            stream.write(data)
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        with contextlib.suppress(OSError):
            os.chmod(temporary, stat.S_IMODE(os.stat(file).st_mode) | stat.S_IWUSR)
        _replace(temporary, file)
    except OSError as error:
        hint = "It is unchanged."
        if os.name == "nt" and isinstance(error, PermissionError):
            hint += " Close any program that has it open, and try again."
        raise GoldgateError(f"{file}: cannot be written: {error.strerror or error}", hint) from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)


def _replace(temporary: str, file: str) -> None:
    """Unlike POSIX, Windows refuses while the file is read-only, or an editor or a virus scanner has it open."""
    if os.name == "nt":
        with contextlib.suppress(OSError):
            os.chmod(file, stat.S_IREAD | stat.S_IWRITE)
        for pause in _SECONDS_BETWEEN_TRIES:
            try:
                os.replace(temporary, file)
                return
            except PermissionError:
                time.sleep(pause)
    os.replace(temporary, file)
