"""`goldgate retire`: the one way out of the lock."""

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.core.paths import is_under
from goldgate.lock.history.invariants import LockIndex, StaysClosed, StaysFrozen
from goldgate.lock.history.repair import put_back_records
from goldgate.lock.history.replay import History, replay
from goldgate.lock.lockfile import ClosedSet, FrozenFile, Lock, Retirement, Subject


def retire(repo: Repo, lock: Lock, path: str, reason: str) -> set[str]:
    """Retire the file, or everything in the folder, that ``lock`` or only its history holds.

    Returns the paths of the files, which stay on disk.
    """
    if not reason.strip():
        raise GoldgateError("the reason is blank", "It stays in the lock for good: say why.")
    history = replay(repo)
    put_back_records(lock, history)

    subjects = {subject for subject in _held(lock) | _lost(lock, history) if is_under(subject.path, path)}
    if not subjects:
        raise GoldgateError(f"{path} is not frozen", "`goldgate status` lists what is.")
    return _take_out(lock, history, subjects, reason)


def _take_out(lock: Lock, history: History, subjects: set[Subject], reason: str) -> set[str]:
    folders = {subject.path for subject in subjects if isinstance(subject, ClosedSet)}
    files = {subject.path for subject in subjects if isinstance(subject, FrozenFile)}
    unlisted_members = LockIndex(lock).all_unlisted_members(history.invariants)

    stamp = lock.next_stamp()
    pools = lock.pools
    for subject in subjects:
        pool = pools.get(subject.path) if isinstance(subject, FrozenFile) else None
        lock.retired.append(Retirement(subject, reason, stamp, pool.fields if pool else None))

    for folder in folders:
        lock.sets.pop(folder, None)
    for file in files:
        lock.files.pop(file, None)
    # A retired member may stay in its set. A file that never belonged there may not.
    for file in files - unlisted_members:
        for folder in lock.sets_around(file):
            lock.add_retired_member(folder, file)
    return files


def _held(lock: Lock) -> set[Subject]:
    files = {FrozenFile(path, entry.sha256) for path, entry in lock.files.items()}
    sets = {ClosedSet(folder) for folder in lock.sets}
    return files | sets


def _lost(lock: Lock, history: History) -> set[Subject]:
    """What history demands and ``lock`` no longer holds, each at its last known path."""
    index = LockIndex(lock)
    lost: set[Subject] = set()
    for invariant in history.broken_by(lock):
        if isinstance(invariant, StaysFrozen) and not index.current_paths(invariant):
            lost.add(index.due_file(invariant))
        elif isinstance(invariant, StaysClosed) and not index.current_paths(invariant):
            lost.add(index.due_set(invariant))
    return lost
