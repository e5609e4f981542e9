"""Paths as goldgate writes them: from the repository root, with ``/``."""

import os
from collections.abc import Collection, Iterator
from typing import NoReturn

from goldgate.core.filetypes import FileType, file_type


def nfc(path: str) -> str:
    """The composed Unicode form, in which paths are compared. macOS may write が as か plus a mark."""
    if path.isascii():
        return path

    import unicodedata

    return unicodedata.normalize("NFC", path)


def find_root() -> str:
    """The top of the work tree around the current folder, else the current folder. Starts no git."""
    start = os.getcwd()
    folder = start
    while not is_work_tree(folder):
        parent = os.path.dirname(folder)
        if parent == folder:
            return start
        folder = parent
    return folder


def is_work_tree(folder: str) -> bool:
    """Whether ``folder`` is the top of a git work tree."""
    return os.path.exists(os.path.join(folder, ".git"))


def relative(root: str, argument: str) -> str:
    """Write a path from the command line relative to ``root``. One outside the root stays absolute."""
    absolute = os.path.abspath(argument)
    prefix = root if root.endswith(os.sep) else root + os.sep
    if absolute.startswith(prefix):
        return absolute[len(prefix) :].replace(os.sep, "/") or "."

    # The way to the root may lead through a link (/tmp on macOS) or a short name (Windows).
    real_root = os.path.realpath(root)
    if os.path.normcase(os.path.realpath(absolute)) == os.path.normcase(real_root):
        return "."
    folder, name = os.path.split(absolute)
    resolved = os.path.join(os.path.realpath(folder), name)
    prefix = os.path.join(real_root, "")
    if os.path.normcase(resolved).startswith(os.path.normcase(prefix)):
        return resolved[len(prefix) :].replace(os.sep, "/") or "."
    return absolute.replace(os.sep, "/")


def is_under(path: str, folder: str) -> bool:
    """Whether ``path`` is ``folder`` or lies somewhere inside it."""
    return folder in (".", path) or path.startswith(folder + "/")


def parents(path: str) -> Iterator[str]:
    """The folders around ``path``, innermost first."""
    while path := path.rpartition("/")[0]:
        yield path


def is_litter(path: str) -> bool:
    """What a file manager leaves in a folder, and Excel or LibreOffice beside a file that is open."""
    name = os.path.basename(path).lower()
    return name in (".ds_store", "thumbs.db", "desktop.ini") or name.startswith(("~$", ".~lock."))


def files_below(folder: str, kinds: Collection[FileType] | None = None) -> list[str]:
    """The files of these types, or all files, at any depth. Raises OSError if a folder is unreadable."""
    found = []
    for current, folders, names in os.walk(folder, onerror=_raise):
        if ".git" in folders:
            folders.remove(".git")
        for name in names:
            if kinds is None or file_type(name) in kinds:
                found.append(os.path.join(current, name))
    return sorted(found)


def _raise(error: OSError) -> NoReturn:
    raise error
