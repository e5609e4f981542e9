"""`lock-rewritten`: the lock against its own history."""

from collections.abc import Iterator

from goldgate.core import cache
from goldgate.core.errors import GoldgateError
from goldgate.core.findings import Finding, Place, error
from goldgate.core.git import Repo
from goldgate.core.quoting import shell_path
from goldgate.lock.history.invariants import Frozen, Ledger, Recorded
from goldgate.lock.history.replay import Past
from goldgate.lock.lockfile import LOCK, RESTORE, Lock, Move

_MEMORY = "history"


def rewrites(past: Past, lock: Lock) -> Iterator[Finding]:
    ledger = Ledger(lock)
    pools = {(each.path, each.sha256) for each in past.promises if isinstance(each, Frozen) and each.questions}
    for promise, commit in past.broken_by(lock).items():
        if isinstance(promise, Recorded):
            yield _lost_record(promise, commit)
        elif promise.sha256 is None:
            yield from _changed_set(ledger, promise, commit)
        else:
            yield _changed_entry(ledger, promise, commit, (promise.path, promise.sha256) in pools)


def _lost_record(promise: Recorded, commit: str) -> Finding:
    record = promise.record
    kind = "move" if isinstance(record, Move) else "retirement"
    message = f"the record of its {kind}, made in {commit[:10]}, is gone from {LOCK} or was edited"
    hint = f"These records stay for good. Put it back: {RESTORE}"
    return error("lock-rewritten", Place(record.path), message, hint, commit=commit, change="record")


def _changed_set(ledger: Ledger, promise: Frozen, commit: str) -> Iterator[Finding]:
    homes = ledger.homes(promise)
    if not homes:
        message = f"was a closed set in {commit[:10]}, and {LOCK} no longer says so"
        yield error("lock-rewritten", Place(promise.path), message, _way_out(promise.path), commit=commit, change="set")
        return
    for path in ledger.intruders(promise, homes[0]):
        message = f"was added in {LOCK} to {homes[0]}, a set that was closed in {commit[:10]}"
        yield error("lock-rewritten", Place(path), message, _way_out(homes[0]), commit=commit, change="set")


def _changed_entry(ledger: Ledger, promise: Frozen, commit: str, pool: bool) -> Finding:
    now = ledger.lock.files.get(promise.path)
    if ledger.homes(promise):
        change, message = "pool", f"was a question pool in {commit[:10]}, and {LOCK} no longer says so"
    elif now:
        change, message = "digest", f"has another digest in {LOCK} than the one it was frozen with in {commit[:10]}"
    else:
        change, message = "entry", f"was frozen in {commit[:10]}, and is gone from {LOCK} without a move or retirement"
    data = {"commit": commit, "change": change, "expected": promise.sha256, "actual": now and now.sha256, "pool": pool}
    return error("lock-rewritten", Place(promise.path), message, _way_out(promise.path), **data)


def _way_out(path: str) -> str:
    return f'Undo it: {RESTORE}  Or, if it is meant: goldgate retire {shell_path(path)} --reason "why"'


def lock_gone(past: Past, how: str) -> Finding:
    commit = past.last_commit or ""
    message = f"the lock {how}, but commit {commit[:10]} has one"
    return error("lock-rewritten", Place(LOCK), message, f"Put it back: {RESTORE}", commit=commit, change="lock")


def known_sound(repo: Repo, oid: str) -> bool:
    """Whether this very lock passed before, against a history in which the lock had the same versions."""
    tips = repo.tips()
    remembered = (cache.recall(repo.git_dir, _MEMORY) or b"").decode().split()
    if repo.shallow or len(tips) != 1 or len(remembered) != 2 or remembered[0] != oid:
        return False
    if remembered[1] == tips[0]:
        return True
    try:
        between = repo.commits_between(LOCK, remembered[1], tips[0])
    except GoldgateError:  # The remembered commit has been collected.
        return False
    if any(len(parents) < 2 for parents in between.values()):
        return False
    if any(each != oid for each in repo.blob_ids([f"{merge}:{LOCK}" for merge in between])):
        return False
    note_sound(repo, oid)
    return True


def note_sound(repo: Repo, oid: str) -> None:
    tips = repo.tips()
    if len(tips) == 1 and not repo.shallow:
        cache.remember(repo.git_dir, _MEMORY, f"{oid} {tips[0]}".encode())
