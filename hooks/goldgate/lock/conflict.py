"""A lock to work from, whatever a merge, a rebase, a cherry-pick or a revert has left of it."""

from collections import Counter

from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.lock.hints import amend_command
from goldgate.lock.history.repair import disputed_paths, put_back_lost
from goldgate.lock.history.replay import History, replay
from goldgate.lock.lockfile import LOCK, RESTORE, Lock
from goldgate.lock.merge import changed_on_both_sides, merge_locks, split_conflict
from goldgate.lock.reader import NewerLockError, lock_bytes, parse_lock
from goldgate.lock.upgrade import tied_allowances
from goldgate.lock.writer import dump_lock


def readable_lock(repo: Repo, history: History) -> Lock | None:
    """The sides of a conflict, merged; else the working lock, the staged one, or the last one that was committed."""
    text = lock_bytes(repo.root)
    working = _parse_if_readable(text)
    lock = _merged_sides(repo, working) or working or _lock_at(repo, ":0") or _merged_markers(text or b"")
    lock = lock or history.last_lock(repo)
    if lock:
        _add_picked_records(repo, lock)
        lock.allowed = tied_allowances(repo, lock)
    return lock


def repair_hint(repo: Repo) -> str:
    """The one command that ends a conflict in the lock, or other damage to it."""
    history = replay(repo)
    lock = readable_lock(repo, history)
    disputed = set()
    if lock:
        put_back_lost(repo, lock, history)
        disputed.update(disputed_paths(lock, history))
        base, ours, theirs = _sides(repo)
        if ours and theirs:
            disputed.update(changed_on_both_sides(base or Lock(), ours, theirs))
    if not disputed:
        return f"Rebuild it from git, both sides of a merge included: {RESTORE}"
    return f"Both sides changed frozen content. Settle the files, then record that: {amend_command(sorted(disputed))}"


def _sides(repo: Repo) -> list[Lock | None]:
    """Base, ours and theirs, for as long as git holds the lock unmerged."""
    return [_read_blob(repo, oid) for oid in repo.conflict_sides(LOCK)]


def _merged_sides(repo: Repo, working: Lock | None) -> Lock | None:
    """None if there is no conflict, or if it has been resolved by hand to more than just one side."""
    base, ours, theirs = _sides(repo)
    if working and dump_lock(working) not in [dump_lock(side) for side in (ours, theirs) if side]:
        return None
    for side in filter(None, (base, ours, theirs)):
        side.allowed = tied_allowances(repo, side)
    if ours and theirs:
        return merge_locks(base or Lock(), ours, theirs)
    return ours or theirs


def _merged_markers(text: bytes) -> Lock | None:
    """Once conflict markers are staged or committed, git has forgotten the sides, but the text still has them."""
    ours, theirs = map(_parse_if_readable, split_conflict(text))
    if ours and theirs:
        return merge_locks(Lock(), ours, theirs)
    return None


def _add_picked_records(repo: Repo, lock: Lock) -> None:
    """The commit that a rebase or a cherry-pick applies is no ancestor, so history does not hold its amendments."""
    commit = repo.picked_commit()
    picked = _lock_at(repo, commit) if commit else None
    if picked is None:
        return
    before = _lock_at(repo, f"{commit}^") or Lock()
    missing = Counter(picked.amended) - Counter(before.amended) - Counter(lock.amended)
    lock.amended += missing.elements()


def _lock_at(repo: Repo, revision: str) -> Lock | None:
    [oid] = repo.blob_ids([f"{revision}:{LOCK}"])
    return _read_blob(repo, oid)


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
