"""`goldgate retire`: the one way out of the lock."""

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.core.paths import is_under
from goldgate.lock.edit.restore import keep_promises
from goldgate.lock.history.invariants import Frozen, Ledger
from goldgate.lock.history.replay import replay
from goldgate.lock.lockfile import Lock, Retirement


def retire(repo: Repo, lock: Lock, path: str, reason: str) -> list[Retirement]:
    """Retire the file, or everything in the folder, that ``lock`` or only its history holds. Files stay on disk."""
    if not reason.strip():
        raise GoldgateError("the reason is blank", "It stays in the lock for good: say why.")
    past = replay(repo)
    keep_promises(lock, past, lambda _: False)
    ledger = Ledger(lock)
    subjects: set[tuple[str, str | None]] = {(each, entry.sha256) for each, entry in lock.files.items()}
    subjects.update((folder, None) for folder in lock.sets)
    intruders = ledger.all_intruders(past.promises)
    for promise in past.broken_by(lock):
        if isinstance(promise, Frozen) and not ledger.homes(promise):
            subjects.add(((ledger.trail(promise) or [promise.path])[-1], promise.sha256))
    records = [Retirement(each, reason, sha256) for each, sha256 in subjects if is_under(each, path)]
    if not records:
        raise GoldgateError(f"{path} is not frozen", "`goldgate status` lists what is.")
    for record in records:
        if record.sha256 is None:
            lock.sets.pop(record.path, None)
    for record in records:
        if record.sha256 and record.path not in intruders:
            for folder in lock.sets_around(record.path):
                lock.sets[folder] = sorted({*lock.sets[folder], record.path[len(folder) + 1 :]})
        lock.files.pop(record.path, None)
    lock.retired += records
    return sorted(records, key=lambda record: record.path)
