"""Findings for a lock that breaks an invariant of its history."""

from goldgate.core.findings import Finding, Place
from goldgate.core.quoting import shell_path
from goldgate.lock.history.invariants import LockIndex, StaysClosed, StaysFrozen, StaysRecorded
from goldgate.lock.history.replay import History
from goldgate.lock.lockfile import LOCK, RESTORE, Lock
from goldgate.lock.rules import LOCK_REWRITTEN


def rewrite_findings(history: History, lock: Lock) -> list[Finding]:
    index = LockIndex(lock)
    pools = set()
    for invariant in history.invariants:
        if isinstance(invariant, StaysFrozen) and invariant.is_pool:
            pools.add(invariant.subject)

    findings = []
    for invariant, commit in history.broken_by(lock).items():
        if isinstance(invariant, StaysRecorded):
            findings.append(_lost_record(invariant, commit))
        elif isinstance(invariant, StaysClosed):
            findings += _changed_set(index, invariant, commit)
        else:
            findings.append(_changed_file(index, invariant, commit, is_pool=invariant.subject in pools))
    return findings


def lock_gone(last_commit: str, is_on_disk: bool) -> Finding:
    state = "is no longer tracked" if is_on_disk else "is gone"
    message = f"the lock {state}, but commit {last_commit[:10]} has one"
    data = {"commit": last_commit, "change": "lock"}
    return LOCK_REWRITTEN.finding(Place(LOCK), message, f"Put it back: {RESTORE}", data)


def _lost_record(invariant: StaysRecorded, commit: str) -> Finding:
    record = invariant.record
    message = f"the record of its {record.kind}, made in {commit[:10]}, is gone from {LOCK} or was edited"
    hint = f"These records stay for good. Put it back: {RESTORE}"
    return LOCK_REWRITTEN.finding(Place(record.subject.path), message, hint, {"commit": commit, "change": "record"})


def _changed_set(index: LockIndex, invariant: StaysClosed, commit: str) -> list[Finding]:
    data = {"commit": commit, "change": "set"}
    folders = index.current_paths(invariant)
    if not folders:
        path = invariant.subject.path
        message = f"was a closed set in {commit[:10]}, and {LOCK} no longer says so"
        return [LOCK_REWRITTEN.finding(Place(path), message, _undo_or_retire(path), data)]

    folder = folders[0]
    message = f"was added in {LOCK} to {folder}, a set that was closed in {commit[:10]}"
    hint = _undo_or_retire(folder)
    unlisted = index.unlisted_members(invariant, folder)
    return [LOCK_REWRITTEN.finding(Place(path), message, hint, data) for path in unlisted]


def _changed_file(index: LockIndex, invariant: StaysFrozen, commit: str, is_pool: bool) -> Finding:
    path, expected = invariant.subject
    entry = index.lock.files.get(path)
    if index.current_paths(invariant):
        change = "pool"
        message = f"was a question pool in {commit[:10]}, and {LOCK} no longer says so"
    elif entry:
        change = "digest"
        message = f"has another digest in {LOCK} than the one it was frozen with in {commit[:10]}"
    else:
        change = "entry"
        message = f"was frozen in {commit[:10]}, and is gone from {LOCK} without a move or retirement"
    data = {
        "commit": commit,
        "change": change,
        "expected": expected,
        "actual": entry.sha256 if entry else None,
        "pool": is_pool,
    }
    return LOCK_REWRITTEN.finding(Place(path), message, _undo_or_retire(path), data)


def _undo_or_retire(path: str) -> str:
    return f'Undo it: {RESTORE}  Or, if it is meant: goldgate retire {shell_path(path)} --reason "why"'
