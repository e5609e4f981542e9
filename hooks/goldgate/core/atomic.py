"""Writing a file so that a reader, or a crash, sees the old content or the new and nothing between."""

import contextlib
import os
import stat

from goldgate.core.errors import GoldgateError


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
        os.replace(temporary, file)
    except OSError as error:
        raise GoldgateError(f"{file}: cannot be written: {error.strerror or error}", "It is unchanged.") from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)
