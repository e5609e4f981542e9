"""Putting back into a lock what its history says it must hold."""

from collections import Counter
from collections.abc import Callable

from goldgate.core.git import Repo
from goldgate.lock.history.invariants import LockIndex, StaysClosed, StaysFrozen, StaysRecorded
from goldgate.lock.history.replay import History
from goldgate.lock.lockfile import Entry, Lock


def put_back_records(lock: Lock, history: History) -> None:
    present = Counter(lock.records)
    for invariant in history.invariants:
        if isinstance(invariant, StaysRecorded):
            while present[invariant.record] < invariant.times:
                lock.add_record(invariant.record)
                present[invariant.record] += 1


def put_back_lost(repo: Repo, lock: Lock, history: History, where: Callable[[str], bool] = lambda path: True) -> None:
    """Put back every record, and the files and closed sets whose original path passes ``where``."""
    put_back_records(lock, history)
    broken = [invariant for invariant in history.broken_by(lock) if isinstance(invariant, StaysClosed)]
    if sets := [invariant for invariant in broken if where(invariant.subject.path)]:
        _put_back_sets(lock, sets)

    lost = [invariant for invariant in history.broken_by(lock) if isinstance(invariant, StaysFrozen)]
    if files := [invariant for invariant in lost if where(invariant.subject.path)]:
        index = LockIndex(lock)
        last_lock = history.last_lock(repo) or Lock()
        for file in sorted(files, key=lambda file: file.is_pool):
            _put_back_file(index, file, last_lock)


def disputed_paths(lock: Lock, history: History) -> list[str]:
    """What is still amiss after `put_back_lost`, because two branches want it differently. `amend` decides."""
    index = LockIndex(lock)
    paths = set()
    for invariant in history.broken_by(lock):
        if isinstance(invariant, StaysFrozen):
            paths.add(index.due_file(invariant).path)
        elif isinstance(invariant, StaysClosed):
            paths.add(index.due_set(invariant).path)
    return sorted(paths)


def _put_back_file(index: LockIndex, invariant: StaysFrozen, last_lock: Lock) -> None:
    path, sha256 = index.due_file(invariant)
    committed = last_lock.files.get(path, Entry(sha256))
    current = index.lock.files.get(path, committed)
    is_pool = invariant.is_pool or current.is_pool
    index.lock.files[path] = Entry(sha256, is_pool, current.fields.over(committed.fields))
    for folder in index.lock.sets_around(path):
        index.lock.remove_retired_member(folder, path)


def _put_back_sets(lock: Lock, invariants: list[StaysClosed]) -> None:
    index = LockIndex(lock)
    retired = {retirement.path for retirement in lock.retired} - lock.files.keys()
    folders = {invariant: index.due_set(invariant).path for invariant in invariants}
    for invariant, folder in folders.items():
        if folder not in lock.sets:
            lock.sets[folder] = [name for name in invariant.members if f"{folder}/{name}" in retired]

    index = LockIndex(lock)  # With the members of the sets that are back.
    for invariant, folder in folders.items():
        for path in index.unlisted_members(invariant, folder):
            lock.files.pop(path, None)
            lock.remove_retired_member(folder, path)
