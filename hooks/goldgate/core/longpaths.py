"""Paths that are too long for the system."""

import errno
import os
import sys

_WINDOWS_LIMIT = 260


def is_too_long(error: OSError) -> bool:
    """Whether that is why a file could not be opened. Windows says of such a file that it does not exist."""
    if error.errno == errno.ENAMETOOLONG:
        return True
    if not isinstance(error, FileNotFoundError) or not isinstance(error.filename, str):
        return False
    return len(os.path.abspath(error.filename)) >= _WINDOWS_LIMIT and _has_windows_limit()


def _has_windows_limit() -> bool:
    if sys.platform != "win32":
        return False
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
            is_lifted, _ = winreg.QueryValueEx(key, "LongPathsEnabled")
    except OSError:
        return True
    return not is_lifted
