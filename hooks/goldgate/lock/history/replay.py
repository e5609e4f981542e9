"""Replaying the lock's history to learn what it has promised."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing

from goldgate.core import progress
from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.core.history import OldBlobs
from goldgate.lock.history.invariants import Frozen, Ledger, Promise, Recorded
from goldgate.lock.lockfile import LOCK, Lock, parse_lock

Promises = dict[Promise, str]
"""Each open promise, with the commit that made it."""


class Past:
    def __init__(self, promises: Promises, last_commit: str | None, latest: Lock | None) -> None:
        self.promises = promises
        self.last_commit = last_commit
        """The newest commit that had a lock; None if there never was one."""
        self.latest = latest

    def broken_by(self, lock: Lock) -> Promises:
        ledger = Ledger(lock)
        return {promise: commit for promise, commit in self.promises.items() if not ledger.keeps(promise)}


class _State:
    """The open promises after one commit, and the lock that the commit held."""

    def __init__(self, promises: Promises, lock: Lock | None = None, oid: str | None = None) -> None:
        self.promises = promises
        self.lock = lock
        self.oid = oid


def replay(repo: Repo, known: dict[str, Lock] | None = None) -> Past:
    """Walk every version of the lock in HEAD, MERGE_HEAD and their ancestors. ``known`` has some by blob id.

    The walk follows parents and not dates, so no backdated side branch can make a later digest the first.
    """
    tips = repo.tips()
    graph = repo.commits_touching(LOCK, tips) if tips else {}
    oids = dict(zip(graph, repo.blob_ids([f"{commit}:{LOCK}" for commit in graph]), strict=True))
    waiting = Counter(parent for parents in graph.values() for parent in parents)
    states: dict[str, _State] = {}
    past = Past({}, None, None)
    with closing(OldBlobs(repo)) as blobs:

        def read(oid: str) -> Lock | None:
            """A version that was committed broken promises nothing, and releases nothing either."""
            try:
                return (known or {}).get(oid) or parse_lock(blobs.read(oid))
            except InputError:
                return None

        for done, (commit, parents) in enumerate(graph.items()):
            progress.announce("reading the lock's history", done, len(graph))
            before = [states[parent] for parent in parents if parent in states]
            states[commit] = state = _next_state(before, commit, oids[commit], read)
            if oids[commit]:
                past.last_commit, past.latest = commit, state.lock or past.latest
            for parent in parents:
                waiting[parent] -= 1
                if not waiting[parent]:
                    states.pop(parent, None)
    past.promises = _union(list(states.values()))
    return past


def _union(states: list[_State]) -> Promises:
    if len(states) == 1:
        return states[0].promises
    return {promise: commit for state in reversed(states) for promise, commit in state.promises.items()}


def _next_state(before: list[_State], commit: str, oid: str | None, read: Callable[[str], Lock | None]) -> _State:
    promises = _union(before)
    same = next((state for state in before if state.oid == oid), None)
    if same and all(state.promises is same.promises for state in before):
        return same
    lock = same.lock if same else read(oid) if oid else None
    if lock is None:
        return _State(promises, None, oid)
    advanced = _advance(promises, Ledger(lock), commit)
    return same if same and advanced == same.promises else _State(advanced, lock, oid)


def _advance(before: Promises, ledger: Ledger, commit: str) -> Promises:
    """Drop what this version released, and add what it promises, unless that only overwrites an open promise."""
    departed = {record.path for record in ledger.records}
    promises = {
        promise: origin
        for promise, origin in before.items()
        if not (type(promise) is Frozen and promise.path in departed and ledger.releases(promise))
    }
    for promise in list(_new_promises(promises, ledger)):
        promises.setdefault(promise, commit)
    return promises


def _new_promises(promises: Promises, ledger: Ledger) -> Iterator[Promise]:
    lock = ledger.lock
    frozen = [promise for promise in promises if type(promise) is Frozen]
    closed = [promise for promise in frozen if promise.sha256 is None]
    taken = {promise.path for promise in frozen if promise.sha256} | ledger.all_intruders(closed)
    yield from ledger.promises(lock.files.keys() - taken)
    pools = lock.pools
    for promise in frozen:
        if promise.path in pools and pools[promise.path].sha256 == promise.sha256:
            yield promise._replace(questions=True)
    yield from map(ledger.set_promise, lock.sets.keys() - {each.path for each in closed})
    yield from (Recorded(record, times) for record, times in ledger.records.items())
