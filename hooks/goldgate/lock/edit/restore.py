"""`goldgate freeze --restore`: the way back from a rewritten, deleted or conflicted lock."""

from collections import Counter
from collections.abc import Callable

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.git import Repo
from goldgate.lock.edit.merge import merge_locks, split_conflict
from goldgate.lock.history.invariants import LockIndex, StaysClosed, StaysFrozen, StaysRecorded
from goldgate.lock.history.replay import History, replay
from goldgate.lock.lockfile import LOCK, Entry, Lock
from goldgate.lock.reader import NewerLockError, lock_bytes, parse_lock
from goldgate.lock.upgrade import tied_allowances


def restored_lock(repo: Repo) -> Lock:
    """The lock with everything that history, and both sides of a merge, say it must hold."""
    history = replay(repo)
    lock = _best_readable_lock(repo) or history.last_lock
    if lock is None:
        raise GoldgateError(f"git holds no readable {LOCK} to restore", "Delete it, and freeze the files again.")

    put_back_lost(lock, history)
    for invariant in history.broken_by(lock):
        if not isinstance(invariant, StaysRecorded):
            hint = "Resolve the lock to one side, `goldgate retire` that path, and freeze the content that you keep."
            raise GoldgateError(f"{invariant.subject.path} was frozen differently on two branches", hint)
    lock.allowed = tied_allowances(repo, lock)
    return lock


def put_back_records(lock: Lock, history: History) -> None:
    """Put back into ``lock`` every move and retirement that it has lost."""
    present = Counter(lock.records)
    for invariant in history.invariants:
        if isinstance(invariant, StaysRecorded):
            while present[invariant.record] < invariant.times:
                lock.add_record(invariant.record)
                present[invariant.record] += 1


def put_back_lost(lock: Lock, history: History, where: Callable[[str], bool] = lambda path: True) -> None:
    """Put back every record, and the files and closed sets whose original path passes ``where``."""
    put_back_records(lock, history)
    files = []
    sets = []
    for invariant in history.broken_by(lock):
        if isinstance(invariant, StaysFrozen) and where(invariant.subject.path):
            files.append(invariant)
        elif isinstance(invariant, StaysClosed) and where(invariant.subject.path):
            sets.append(invariant)

    index = LockIndex(lock)
    for file in sorted(files, key=lambda file: file.is_pool):
        _put_back_file(index, file, history.last_lock or Lock())
    for closed_set in sets:
        _put_back_set(index, closed_set)


def _put_back_file(index: LockIndex, invariant: StaysFrozen, last_lock: Lock) -> None:
    path = index.last_known_path(invariant)
    sha256 = invariant.subject.sha256
    committed = last_lock.files.get(path, Entry(sha256))
    current = index.lock.files.get(path, committed)
    is_pool = invariant.is_pool or current.is_pool
    index.lock.files[path] = Entry(sha256, is_pool, current.fields.over(committed.fields))


def _put_back_set(index: LockIndex, invariant: StaysClosed) -> None:
    lock = index.lock
    folder = index.last_known_path(invariant)
    if folder not in lock.sets:
        retired = {retirement.subject.path for retirement in lock.retired} - lock.files.keys()
        lock.sets[folder] = [name for name in invariant.members if f"{folder}/{name}" in retired]
    for path in index.unlisted_members(invariant, folder):
        lock.files.pop(path, None)
        lock.remove_retired_member(folder, path)


def _best_readable_lock(repo: Repo) -> Lock | None:
    """The working lock; else the sides of its conflict, merged; else the staged one."""
    working = lock_bytes(repo.root)
    return _parse_if_readable(working) or _merged_sides(repo) or _staged_lock(repo) or _merged_markers(working or b"")


def _merged_sides(repo: Repo) -> Lock | None:
    base, ours, theirs = (_read_blob(repo, oid) for oid in repo.conflict_sides(LOCK))
    for side in filter(None, (base, ours, theirs)):
        side.allowed = tied_allowances(repo, side)
    if ours and theirs:
        return merge_locks(base or Lock(), ours, theirs)
    return ours or theirs


def _staged_lock(repo: Repo) -> Lock | None:
    [oid] = repo.blob_ids([f":0:{LOCK}"])
    return _read_blob(repo, oid)


def _merged_markers(text: bytes) -> Lock | None:
    """Once conflict markers are staged or committed, git has forgotten the sides, but the text still has them."""
    ours, theirs = map(_parse_if_readable, split_conflict(text))
    if ours and theirs:
        return merge_locks(Lock(), ours, theirs)
    return None


def _read_blob(repo: Repo, oid: str | None) -> Lock | None:
    return _parse_if_readable(repo.blob(oid)) if oid else None


def _parse_if_readable(data: bytes | None) -> Lock | None:
    if data is None:
        return None
    try:
        return parse_lock(data)
    except NewerLockError:
        raise
    except InputError:
        return None
