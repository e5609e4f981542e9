"""Frozen files against the lock: in the index, and in the working tree."""

from collections.abc import Iterator
from typing import NamedTuple

from goldgate.core import cache
from goldgate.core.git import Repo, Staged
from goldgate.core.paths import nfc
from goldgate.lock.files.digests import Working, digests_by_oid, read_working
from goldgate.lock.lockfile import Lock

_MEMORY = "verified"


class Fault(NamedTuple):
    path: str
    """As the lock spells it."""
    name: str
    """As the index spells it, which may be another Unicode form."""
    where: str
    """``index`` or ``working tree``."""
    actual: str | None
    """The digest that was found; None if there is no file."""
    cause: str | None = None
    """Why there is no digest although something is there."""


def faults(repo: Repo, lock: Lock, index: dict[str, Staged], *, afresh: bool) -> list[Fault]:
    """Compare every frozen file. Unless ``afresh``, one that passed before and that git calls unchanged is not read."""
    names = {name: path for name in index if (path := nfc(name)) in lock.files}
    found = [Fault(path, path, "index", None) for path in lock.files.keys() - names.values()]
    # One line says: the working file was once seen to match this blob, and this blob to have this digest.
    lines = {name: f"{index[name].oid} {lock.files[path].sha256} {name}" for name, path in names.items()}
    passed = set() if afresh else _recall(repo)
    touched = repo.touched() if passed else set()
    doubted = [name for name, line in lines.items() if line not in passed or name in touched or not index[name].watched]
    expected = {name: lock.files[names[name]].sha256 for name in doubted if index[name].regular}
    found += [
        Fault(names[name], name, "index", None, "it is now a symbolic link or a submodule")
        for name in doubted
        if name not in expected
    ]
    found += _compare(repo, expected, index)
    if doubted:
        failed = {fault.name for fault in found}
        sound = {line for name, line in lines.items() if name not in failed and index[name].watched}
        if sound != passed:
            cache.remember(repo.git_dir, _MEMORY, "\0".join(sound).encode("utf-8", "surrogateescape"))
    return found


def _recall(repo: Repo) -> set[str]:
    data = cache.recall(repo.git_dir, _MEMORY)
    return set(data.decode("utf-8", "surrogateescape").split("\0")) if data else set()


def _compare(repo: Repo, expected: dict[str, str], index: dict[str, Staged]) -> Iterator[Fault]:
    working = read_working(repo, list(expected))
    staged = digests_by_oid(repo, (index[name].oid for name in expected), working.values())
    converted: dict[str, str] = {}
    for name, digest in expected.items():
        file = working[name]
        if index[name].unmerged:
            yield Fault(nfc(name), name, "index", None, "it has an unresolved merge conflict")
        elif staged[index[name].oid] != digest:
            yield Fault(nfc(name), name, "index", staged[index[name].oid])
        elif isinstance(file, FileNotFoundError | NotADirectoryError):
            if not index[name].sparse:
                yield Fault(nfc(name), name, "working tree", None)
        elif isinstance(file, OSError):
            yield Fault(nfc(name), name, "working tree", None, f"it cannot be read: {file.strerror}")
        elif file.sha256 != digest:
            converted[name] = file.sha256
    # Other bytes on disk may be the same file to git: CRLF under core.autocrlf, or a smudge filter's output.
    for name, oid in zip(converted, repo.ids_if_added(list(converted)), strict=True):
        if oid != index[name].oid:
            yield Fault(nfc(name), name, "working tree", converted[name])


def additions(lock: Lock, index: dict[str, Staged]) -> dict[str, str]:
    """Map each tracked file that has no place in its closed set to that set."""
    prefixes = tuple(f"{folder}/" for folder in lock.sets)
    strangers = (name for name in index if (path := nfc(name)).startswith(prefixes) and path not in lock.files)
    return {name: folder for name in strangers if (folder := lock.set_closed_to(nfc(name)))} if prefixes else {}


def changed(repo: Repo, expected: dict[str, str], index: dict[str, Staged]) -> list[str]:
    """The working files that would not have their expected digest once staged. Nothing is staged."""
    files = {name: each for name, each in read_working(repo, list(expected)).items() if isinstance(each, Working)}
    absent = [name for name in expected if name not in files and not (name in index and index[name].sparse)]
    # Bytes that the index holds already are stored as they are; any others go through git's conversion.
    as_is = {name for name, file in files.items() if name in index and index[name].oid == file.oid}
    others = [name for name in files if name not in as_is]
    oids = dict(zip(others, repo.ids_if_added(others, store=True), strict=True))
    digests = digests_by_oid(repo, oids.values(), files.values())
    return absent + [name for name, file in files.items() if digests[oids.get(name, file.oid)] != expected[name]]
