"""Frozen files against the lock: in the index, and in the working tree."""

from enum import Enum, auto
from typing import NamedTuple

from goldgate.core import cache
from goldgate.core.git import Repo
from goldgate.core.index import Index, IndexEntry
from goldgate.core.longpaths import is_too_long
from goldgate.lock.files.digests import Hashes, blob_digests, hash_working_files
from goldgate.lock.lockfile import Lock

_CACHE = "verified"


class Location(Enum):
    INDEX = "index"
    WORKING_TREE = "working tree"
    COMMIT = "commit"


class State(Enum):
    """What was found in place of the frozen content."""

    GONE = auto()
    OTHER_CONTENT = auto()
    NOT_A_FILE = auto()
    UNMERGED = auto()
    UNREADABLE = auto()


class Mismatch(NamedTuple):
    """A frozen file that is not as the lock says."""

    path: str
    staged: IndexEntry | None
    location: Location
    state: State
    actual: str | None = None
    """The digest of the other content."""
    error: OSError | None = None
    """Why it is unreadable."""

    @property
    def name(self) -> str:
        return self.staged.name if self.staged else self.path


class Addition(NamedTuple):
    """A tracked file in a closed set of which it is no member."""

    name: str
    folder: str


def find_mismatches(repo: Repo, lock: Lock, index: Index, *, use_cache: bool) -> list[Mismatch]:
    """Compare every frozen file. With the cache, one that passed before and that git calls unchanged is not read."""
    mismatches = [Mismatch(path, None, Location.INDEX, State.GONE) for path in lock.files if path not in index]

    entries = _frozen_entries(lock, index)
    passed_before = _recall_passes(repo) if use_cache else set()
    to_compare = _not_known_to_pass(repo, entries, passed_before)
    if not to_compare:
        return mismatches

    mismatches += _compare(repo, lock, to_compare)
    passed = _passed_now(entries, mismatches)
    if passed != passed_before:
        _remember_passes(repo, passed)
    return mismatches


def _frozen_entries(lock: Lock, index: Index) -> dict[str, IndexEntry]:
    """Key each by the line that the cache has once its working file matched this blob, and the blob this digest."""
    entries = {}
    for entry in index:
        if entry.path in lock.files:
            entries[f"{entry.oid} {lock.files[entry.path].sha256} {entry.name}"] = entry
    return entries


def _not_known_to_pass(repo: Repo, entries: dict[str, IndexEntry], passed_before: set[str]) -> list[IndexEntry]:
    if not passed_before:
        return list(entries.values())
    touched = repo.touched()
    unknown = []
    for line, entry in entries.items():
        if line not in passed_before or entry.name in touched or not entry.is_watched:
            unknown.append(entry)
    return unknown


def _passed_now(entries: dict[str, IndexEntry], mismatches: list[Mismatch]) -> set[str]:
    failed = {mismatch.name for mismatch in mismatches}
    return {line for line, entry in entries.items() if entry.name not in failed and entry.is_watched}


def _recall_passes(repo: Repo) -> set[str]:
    data = cache.recall(repo.git_dir, _CACHE)
    if not data:
        return set()
    return set(data.decode("utf-8", "surrogateescape").split("\0"))


def _remember_passes(repo: Repo, lines: set[str]) -> None:
    cache.remember(repo.git_dir, _CACHE, "\0".join(lines).encode("utf-8", "surrogateescape"))


def _compare(repo: Repo, lock: Lock, entries: list[IndexEntry]) -> list[Mismatch]:
    mismatches = []
    files = []
    for entry in entries:
        if entry.is_regular:
            files.append(entry)
        else:
            mismatches.append(Mismatch(entry.path, entry, Location.INDEX, State.NOT_A_FILE))

    working = hash_working_files(repo, [entry.name for entry in files])
    digests = blob_digests(repo, [entry.oid for entry in files], working.values())
    for entry in files:
        mismatch = _compare_file(entry, lock.files[entry.path].sha256, digests[entry.oid], working[entry.name])
        if mismatch:
            mismatches.append(mismatch)
    return _without_conversions(repo, mismatches)


def _compare_file(entry: IndexEntry, expected: str, staged: str, working: Hashes | OSError) -> Mismatch | None:
    if entry.is_unmerged:
        return Mismatch(entry.path, entry, Location.INDEX, State.UNMERGED)
    if staged != expected:
        return Mismatch(entry.path, entry, Location.INDEX, State.OTHER_CONTENT, actual=staged)

    if isinstance(working, Hashes):
        if working.sha256 == expected:
            return None
        return Mismatch(entry.path, entry, Location.WORKING_TREE, State.OTHER_CONTENT, actual=working.sha256)
    if not isinstance(working, FileNotFoundError | NotADirectoryError) or is_too_long(working):
        return Mismatch(entry.path, entry, Location.WORKING_TREE, State.UNREADABLE, error=working)
    if entry.is_sparse:
        return None
    return Mismatch(entry.path, entry, Location.WORKING_TREE, State.GONE)


def _without_conversions(repo: Repo, mismatches: list[Mismatch]) -> list[Mismatch]:
    """Other bytes on disk may be the same file to git: CRLF under core.autocrlf, or a smudge filter's output."""
    staged_oids = {}
    for mismatch in mismatches:
        if mismatch.staged and mismatch.location is Location.WORKING_TREE and mismatch.state is State.OTHER_CONTENT:
            staged_oids[mismatch.name] = mismatch.staged.oid
    oids_if_added = repo.ids_if_added(list(staged_oids))
    converted = {name for name, oid in oids_if_added.items() if oid == staged_oids[name]}
    return [mismatch for mismatch in mismatches if mismatch.name not in converted]


def find_additions(lock: Lock, index: Index) -> list[Addition]:
    top_folders = {folder.partition("/")[0] for folder in lock.sets}
    additions = []
    for entry in index if lock.sets else ():
        if entry.path in lock.files or entry.path.partition("/")[0] not in top_folders:
            continue
        if folder := lock.set_closed_to(entry.path):
            additions.append(Addition(entry.name, folder))
    return additions


def find_mismatches_in_commit(repo: Repo, lock: Lock, tree: Index) -> list[Mismatch]:
    """Compare the frozen files of a commit. A blob that has passed in the checkout is not read again."""
    mismatches = [Mismatch(path, None, Location.COMMIT, State.GONE) for path in lock.files if path not in tree]
    passed_before = _recall_passes(repo)
    entries = [entry for line, entry in _frozen_entries(lock, tree).items() if line not in passed_before]
    digests = blob_digests(repo, [entry.oid for entry in entries if entry.is_regular])
    for entry in entries:
        if not entry.is_regular:
            mismatches.append(Mismatch(entry.path, entry, Location.COMMIT, State.NOT_A_FILE))
        elif digests[entry.oid] != lock.files[entry.path].sha256:
            mismatches.append(Mismatch(entry.path, entry, Location.COMMIT, State.OTHER_CONTENT, digests[entry.oid]))
    return mismatches
