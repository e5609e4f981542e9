"""Paths as goldgate spells them: from the repository root, with ``/``."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache


def nfc(path: str) -> str:
    """macOS may spell が as か plus a mark; names are compared in the composed form."""
    if path.isascii():
        return path
    import unicodedata

    return unicodedata.normalize("NFC", path)


def find_root() -> str:
    """The top of the work tree around the current folder, else the current folder. Starts no git."""
    folder = start = os.getcwd()
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return start
    return folder


def relative(root: str, argument: str) -> str:
    """Spell a path from the command line relative to ``root``. One outside the root stays absolute."""
    absolute = os.path.abspath(argument)
    prefix = root if root.endswith(os.sep) else root + os.sep
    if not absolute.startswith(prefix):
        # The way to the root may lead through a link (/tmp on macOS) or a short name (Windows).
        resolved = os.path.realpath(absolute)
        if os.path.normcase(resolved) == os.path.normcase(os.path.realpath(root)):
            return "."
        resolved = os.path.join(os.path.realpath(os.path.dirname(absolute)), os.path.basename(absolute))
        prefix = os.path.join(os.path.realpath(root), "")
        if not os.path.normcase(resolved).startswith(os.path.normcase(prefix)):
            return absolute.replace(os.sep, "/")
        absolute = resolved
    return absolute[len(prefix) :].replace(os.sep, "/") or "."


def is_under(path: str, folder: str) -> bool:
    """Whether ``path`` is ``folder`` or lies somewhere inside it."""
    return folder in (".", path) or path.startswith(folder + "/")


def parents(path: str) -> Iterator[str]:
    """The folders around ``path``, innermost first."""
    while path := path.rpartition("/")[0]:
        yield path


def files_below(folder: str, suffixes: tuple[str, ...]) -> list[str]:
    """The files at any depth whose names end, in any case, in one of ``suffixes``. Raises if a folder is unreadable."""

    def refuse(fault: OSError) -> None:
        raise fault

    found = []
    for current, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if name != ".git"]
        found += [os.path.join(current, name) for name in names if name.lower().endswith(suffixes)]
    return sorted(found)


def glob_match(pattern: str, path: str) -> bool:
    """Match from the root. ``*``, ``?`` and ``[…]`` stay within a name, ``**`` spans folders, ``{a,b}`` is either."""
    pattern, path = nfc(pattern), nfc(path)
    names = path.split("/")
    return pattern == path or any(_match_names(parts, names) for parts in _alternatives(pattern))


@lru_cache(maxsize=1024)
def _alternatives(pattern: str) -> list[list[str]]:
    pending = [pattern.replace("\\", "/").removeprefix("./").lstrip("/")]
    done: list[list[str]] = []
    while pending:
        text = pending.pop()
        close = text.find("}")
        start = text.rfind("{", 0, max(close, 0))
        if start < 0 or "," not in text[start:close] or len(pending) + len(done) > 1024:
            done.append((text + "**" if text.endswith("/") else text).split("/"))
        else:
            pending += [text[:start] + choice + text[close + 1 :] for choice in text[start + 1 : close].split(",")]
    return done


def _match_names(parts: list[str], names: list[str]) -> bool:
    reached = {0}
    for index, part in enumerate(parts):
        if part == "**":
            # At the end it means what is inside a folder, not a file with the folder's name.
            reached = set(range(min(reached) + (index == len(parts) - 1), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _match_name(part, names[at])}
        if not reached:
            return False
    return len(names) in reached


def _match_name(part: str, name: str) -> bool:
    return part == name or fnmatchcase(name, part)
