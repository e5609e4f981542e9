"""`goldgate freeze --restore`: the way back from a rewritten, deleted or conflicted lock."""

from collections.abc import Callable

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.git import Repo
from goldgate.lock.history.invariants import Frozen, Ledger, Promise, Recorded
from goldgate.lock.history.replay import Past, replay
from goldgate.lock.lockfile import LOCK, Entry, Lock, Move, NewerLockError, lock_bytes, parse_lock


def restored_lock(repo: Repo) -> Lock:
    """The lock with everything that history, and both sides of a merge, say it must hold."""
    past = replay(repo)
    lock = _parsed(lock_bytes(repo)) or _from_git(repo, past)
    keep_promises(lock, past)
    for promise in past.broken_by(lock):
        if isinstance(promise, Frozen):
            hint = "Resolve the lock to one side, `goldgate retire` that path, and freeze the content that you keep."
            raise GoldgateError(f"{promise.path} was frozen differently on two branches", hint)
    return lock


def keep_promises(lock: Lock, past: Past, wanted: Callable[[Frozen], bool] = lambda _: True) -> None:
    """Put back into ``lock`` what it has lost: every record, and the entries and sets that are ``wanted``."""
    _restore_records(lock, list(past.promises))
    broken = [each for each in past.broken_by(lock) if isinstance(each, Frozen) and wanted(each)]
    ledger = Ledger(lock)
    for promise in sorted(broken, key=lambda each: (each.sha256 is None, each.questions)):
        home = (ledger.homes(promise) or ledger.trail(promise) or [promise.path])[-1]
        if promise.sha256 is None:
            _restore_set(lock, ledger, promise, home)
        else:
            before = (past.latest.files if past.latest else {}).get(home) or Entry(promise.sha256)
            now = lock.files.get(home, before)
            lock.files[home] = Entry(promise.sha256, promise.questions or now.questions, now.field or before.field)


def _restore_records(lock: Lock, promises: list[Promise]) -> None:
    records = Ledger(lock).records
    for promise in promises:
        if isinstance(promise, Recorded) and (lacking := promise.times - records[promise.record]) > 0:
            records[promise.record] += lacking
            if isinstance(promise.record, Move):
                lock.moved += [promise.record] * lacking
            else:
                lock.retired += [promise.record] * lacking


def _restore_set(lock: Lock, ledger: Ledger, promise: Frozen, home: str) -> None:
    if home not in lock.sets:
        retired = {each.path for each in lock.retired} - lock.files.keys()
        lock.sets[home] = [name for name in promise.members if f"{home}/{name}" in retired]
    for path in ledger.intruders(promise, home):
        lock.files.pop(path, None)
        lock.sets[home] = [name for name in lock.sets[home] if f"{home}/{name}" != path]


def _parsed(data: bytes | None) -> Lock | None:
    try:
        return None if data is None else parse_lock(data)
    except NewerLockError:
        raise
    except InputError:
        return None


def _from_git(repo: Repo, past: Past) -> Lock:
    base, ours, theirs = (_parsed(repo.blob(oid)) if oid else None for oid in repo.conflict_sides(LOCK))
    if ours and theirs:
        return _merged(base or Lock(), ours, theirs)
    staged = repo.blob_ids([f":0:{LOCK}"])[0]
    lock = ours or theirs or (_parsed(repo.blob(staged)) if staged else None) or _resolved(repo) or past.latest
    if lock is None:
        raise GoldgateError(f"git holds no readable {LOCK} to restore", "Delete it, and freeze the files again.")
    return lock


def _resolved(repo: Repo) -> Lock | None:
    """Conflict markers that were staged or committed: git has forgotten the sides, but the text still has them."""
    sides: tuple[list[bytes], list[bytes]] = [], []
    active: tuple[int, ...] = (0, 1)
    for line in (lock_bytes(repo) or b"").splitlines(keepends=True):
        if line[:7] in _MARKERS:
            active = _MARKERS[line[:7]]
        else:
            for side in active:
                sides[side].append(line)
    ours, theirs = (_parsed(b"".join(side)) for side in sides)
    return _merged(Lock(), ours, theirs) if ours and theirs else None


_MARKERS = {b"<<<<<<<": (0,), b"|||||||": (), b"=======": (1,), b">>>>>>>": (0, 1)}


def _merged(base: Lock, ours: Lock, theirs: Lock) -> Lock:
    """A three-way merge, record by record."""
    lock = Lock()
    for path in ours.files.keys() | theirs.files.keys():
        mine, other = ours.files.get(path), theirs.files.get(path)
        entry = other if mine == base.files.get(path) else mine if other == base.files.get(path) else mine or other
        if entry:
            lock.files[path] = entry
    for folder in ours.sets.keys() | theirs.sets.keys():
        if folder not in base.sets or (folder in ours.sets and folder in theirs.sets):
            lock.sets[folder] = sorted({*ours.sets.get(folder, ()), *theirs.sets.get(folder, ())})
    records = Ledger(ours).records | Ledger(theirs).records
    _restore_records(lock, [Recorded(record, times) for record, times in records.items()])
    taken_back = set(base.allowed) - (set(ours.allowed) & set(theirs.allowed))
    lock.allowed = [each for each in (*ours.allowed, *theirs.allowed) if each not in taken_back]
    return lock
