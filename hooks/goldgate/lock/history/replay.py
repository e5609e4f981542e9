"""Replaying the lock's history, to learn which invariants are in force."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from typing import NamedTuple

from goldgate.core import progress
from goldgate.core.commits import BlobReader
from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.lock.history.invariants import Invariant, LockIndex, StaysClosed, StaysFrozen, StaysRecorded
from goldgate.lock.lockfile import LOCK, Lock
from goldgate.lock.reader import parse_lock

Invariants = dict[Invariant, str]
"""Each invariant in force, with the commit that brought it in."""


class History(NamedTuple):
    invariants: Invariants
    last_commit: str | None
    """The newest commit that had a lock; None if there never was one."""
    last_lock: Lock | None
    """The newest version that can be read."""

    def broken_by(self, lock: Lock) -> Invariants:
        index = LockIndex(lock)
        return {invariant: commit for invariant, commit in self.invariants.items() if not index.meets(invariant)}


class _State(NamedTuple):
    """The invariants in force after one commit, and the lock that the commit held."""

    invariants: Invariants
    oid: str | None
    lock: Lock | None


def replay(repo: Repo, parsed: Mapping[str, Lock] | None = None) -> History:
    """Walk every version of the lock in HEAD, MERGE_HEAD and their ancestors.

    ``parsed`` holds versions that need not be read again, by blob id.
    """
    tips = repo.tips()
    graph = repo.commits_touching(LOCK, tips) if tips else {}
    oids = repo.blob_ids([f"{commit}:{LOCK}" for commit in graph])
    with closing(BlobReader(repo)) as blobs:

        def read_version(oid: str) -> Lock | None:
            if parsed and oid in parsed:
                return parsed[oid]
            try:
                return parse_lock(blobs.read(oid))
            except InputError:
                return None

        return _walk(graph, oids, read_version)


def _walk(graph: dict[str, list[str]], oids: list[str | None], read_version: Callable[[str], Lock | None]) -> History:
    """Follow parents and not dates, so that no backdated side branch can make a later digest the first."""
    children_left = Counter(parent for parents in graph.values() for parent in parents)
    states: dict[str, _State] = {}
    last_commit = None
    last_lock = None
    for done, (commit, parents) in enumerate(graph.items()):
        progress.announce("reading the lock's history", done, len(graph))
        parent_states = [states[parent] for parent in parents if parent in states]
        state = _next_state(parent_states, commit, oids[done], read_version)
        states[commit] = state
        if state.oid:
            last_commit = commit
            last_lock = state.lock or last_lock

        # Only the states of the tips are left at the end.
        for parent in parents:
            children_left[parent] -= 1
            if not children_left[parent]:
                states.pop(parent, None)
    return History(_union(list(states.values())), last_commit, last_lock)


def _union(states: list[_State]) -> Invariants:
    """Where several have an invariant, the first names its commit."""
    if len(states) == 1:
        return states[0].invariants
    invariants: Invariants = {}
    for state in reversed(states):
        invariants |= state.invariants
    return invariants


def _next_state(
    parents: list[_State], commit: str, oid: str | None, read_version: Callable[[str], Lock | None]
) -> _State:
    # Most merges keep one parent's lock. Sharing that parent's state keeps a history of many merges cheap.
    twin = next((parent for parent in parents if parent.oid == oid), None)
    if twin and all(parent.invariants is twin.invariants for parent in parents):
        return twin

    inherited = _union(parents)
    if twin:
        lock = twin.lock
    elif oid:
        lock = read_version(oid)
    else:
        lock = None
    if lock is None:
        # A lock that was deleted, or committed broken, demands nothing and releases nothing.
        return _State(inherited, oid, None)

    invariants = _advance(inherited, LockIndex(lock), commit)
    if twin and invariants == twin.invariants:
        return twin
    return _State(invariants, oid, lock)


def _advance(inherited: Invariants, index: LockIndex, commit: str) -> Invariants:
    """Drop the invariants that this version releases, and add those that it brings in."""
    invariants = dict(inherited)
    recorded = {record.subject for record in index.records}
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

    for record, times in index.records.items():
        new.append(StaysRecorded(record, times))
    return new
