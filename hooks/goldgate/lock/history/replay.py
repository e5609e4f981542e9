"""Replaying the lock's history, to learn which invariants are in force."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

from goldgate.core import progress
from goldgate.core.commits import BlobReader
from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.lock.history.invariants import Invariant, LockIndex, StaysClosed, StaysFrozen, StaysRecorded
from goldgate.lock.history.states import Invariants, States, Versions
from goldgate.lock.lockfile import LOCK, Lock
from goldgate.lock.reader import parse_lock

_ReadVersion = Callable[[str], LockIndex | None]


class History(NamedTuple):
    invariants: Invariants
    last_commit: str | None
    """The newest commit that brought in a lock; None if there never was one."""
    last_readable_oid: str | None

    def last_lock(self, repo: Repo) -> Lock | None:
        """The newest version that can be read."""
        return parse_lock(repo.blob(self.last_readable_oid)) if self.last_readable_oid else None

    def broken_by(self, lock: Lock) -> Invariants:
        index = LockIndex(lock)
        return {invariant: commit for invariant, commit in self.invariants.items() if not index.meets(invariant)}


def replay(
    repo: Repo, tips: Sequence[str] | None = None, parsed: Mapping[str, Lock] | None = None, *, use_cache: bool = True
) -> History:
    """Walk every version of the lock in these commits, or in HEAD and MERGE_HEAD, and in their ancestors.

    ``parsed`` holds versions that need not be read again, by blob id.
    """
    tips = repo.tips() if tips is None else tips
    # In a shallow clone, a commit's ancestors change with the next fetch.
    states = States.recall(repo.git_dir) if use_cache and not repo.shallow else States()
    if any(tip not in states.by_commit for tip in tips):
        graph = repo.ancestry(tips, without=states.tips)
        if not _continues(states, graph, tips):
            states = States()
            graph = repo.ancestry(tips)
        _walk(repo, states, graph, parsed or {})
        states.tips += tips
        if not repo.shallow:
            states.remember(repo.git_dir)

    numbers = [states.by_commit[tip] for tip in tips]
    versions = _last_versions(states, numbers)
    return History(_union(states, numbers), versions.last_commit, versions.last_readable_oid)


def _continues(states: States, graph: dict[str, list[str]], tips: Sequence[str]) -> bool:
    """Whether the state of every commit that the new ones build on is still remembered."""
    needed = {parent for parents in graph.values() for parent in parents}.union(tips)
    return all(commit in graph or commit in states.by_commit for commit in needed)


def _walk(repo: Repo, states: States, graph: dict[str, list[str]], parsed: Mapping[str, Lock]) -> None:
    """Follow parents and not dates, so that no backdated side branch can make a later digest the first."""
    commits = [commit for commit in graph if commit not in states.by_commit]
    oids = repo.blob_ids([f"{commit}:{LOCK}" for commit in commits])
    with closing(BlobReader(repo)) as blobs:

        @lru_cache(maxsize=4)
        def read_version(oid: str) -> LockIndex | None:
            try:
                return LockIndex(parsed.get(oid) or parse_lock(blobs.read(oid)))
            except InputError:
                return None

        for done, commit in enumerate(commits):
            progress.announce("reading the lock's history", done, len(commits))
            parents = list(dict.fromkeys(states.by_commit[parent] for parent in graph[commit])) or [0]
            states.by_commit[commit] = _next_state(states, parents, commit, oids[done], read_version)


def _next_state(states: States, parents: list[int], commit: str, oid: str | None, read_version: _ReadVersion) -> int:
    # Most commits and merges keep a parent's lock. Sharing that parent's state keeps a long history cheap.
    twin = next((parent for parent in parents if states.versions(parent).oid == oid), None)
    if [twin] == parents:
        return parents[0]

    index = read_version(oid) if oid else None
    last = _last_versions(states, parents)
    if oid is None:
        versions = last._replace(oid=None)
    elif twin is not None:
        versions = states.versions(twin)
    else:
        versions = Versions(oid, commit, oid if index else last.last_readable_oid)

    nearest = parents[0] if twin is None else twin
    invariants = _union(states, [nearest, *(parent for parent in parents if parent != nearest)])
    if index:  # A lock that was deleted, or committed broken, demands nothing and releases nothing.
        invariants = _advance(invariants, index, commit)
    return states.add(nearest, versions, invariants)


def _last_versions(states: States, numbers: list[int]) -> Versions:
    """Those of the first of these states whose history has a lock."""
    all_versions = (states.versions(number) for number in numbers)
    return next((versions for versions in all_versions if versions.last_commit), Versions())


def _union(states: States, numbers: list[int]) -> Invariants:
    """Where several have an invariant, the first names its commit."""
    invariants: Invariants = {}
    for number in reversed(numbers):
        invariants |= states.invariants(number)
    return invariants


def _advance(inherited: Invariants, index: LockIndex, commit: str) -> Invariants:
    """Drop the invariants that this version releases, and add those that it brings in."""
    invariants = dict(inherited)
    recorded = index.records.subjects
    for invariant in inherited if recorded else ():
        if not isinstance(invariant, StaysRecorded) and invariant.subject in recorded and index.releases(invariant):
            del invariants[invariant]

    for invariant in _new_invariants(invariants, index):
        invariants.setdefault(invariant, commit)
    return invariants


def _new_invariants(in_force: Iterable[Invariant], index: LockIndex) -> list[Invariant]:
    """What this version demands. An entry that itself breaks an invariant demands nothing: the first digest wins."""
    lock = index.lock
    files = [invariant for invariant in in_force if type(invariant) is StaysFrozen]
    sets = [invariant for invariant in in_force if type(invariant) is StaysClosed]
    new: list[Invariant] = []

    taken_paths = {invariant.subject.path for invariant in files} | index.all_unlisted_members(sets)
    for path in lock.files.keys() - taken_paths:
        new.append(index.stays_frozen(path))

    pools = lock.pools
    for invariant in files:
        if invariant.subject.path in pools and lock.holds(invariant.subject):
            new.append(invariant._replace(is_pool=True))

    taken_folders = {invariant.subject.path for invariant in sets}
    for folder in lock.sets.keys() - taken_folders:
        new.append(index.stays_closed(folder))

    for record, times in index.records.counts.items():
        new.append(StaysRecorded(record, times))
    return new
