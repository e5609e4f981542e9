"""Comparing two versions of the lock. No file is read."""

from collections import Counter, defaultdict

from goldgate.core.paths import parents
from goldgate.core.quoting import count
from goldgate.lock.changes.allowances import allowance_changes
from goldgate.lock.changes.amendments import amended_files
from goldgate.lock.changes.change import Change, PoolPaths
from goldgate.lock.history.records import Records
from goldgate.lock.lockfile import Amendment, ClosedSet, FrozenFile, Lock, Move, Retirement, Subject, member_name

_NO_RECORD = "is gone from the lock without a record"


def compare_locks(old: Lock, new: Lock) -> list[Change]:
    made = sorted((Counter(new.records) - Counter(old.records)).elements(), key=lambda record: record.stamp)
    amendments = [record for record in made if isinstance(record, Amendment)]
    moves = [record for record in made if isinstance(record, Move)]
    retirements = [record for record in made if isinstance(record, Retirement)]

    now_at = _paths_now(old, new)
    files_before = {path: subject.path for subject, path in now_at.items() if isinstance(subject, FrozenFile)}
    kept_sets = {path for subject, path in now_at.items() if isinstance(subject, ClosedSet)}
    new_files = new.files.keys() - files_before.keys()
    gained = {path for path in new_files if path not in old.files and not kept_sets.isdisjoint(parents(path))}

    changes = amended_files(old, new, amendments, files_before, gained)
    changes += _frozen(old, new, new_files - gained, new.sets.keys() - kept_sets)
    changes += _moved(moves)
    changes += _retired(old, retirements)
    for subject, path in now_at.items():
        if path not in (new.files if isinstance(subject, FrozenFile) else new.sets):
            changes.append(Change("retired", subject.path, None, _NO_RECORD, {}, weakens=True))
    return changes + allowance_changes(old, new, moves, {before: now for now, before in files_before.items()})


def _paths_now(old: Lock, new: Lock) -> dict[Subject, str]:
    """Where the new lock's records leave each file and closed set of the old one, unless they retire it."""
    old_records = Records(old)
    new_records = Records(new)
    subjects: list[Subject] = [FrozenFile(path, entry.sha256) for path, entry in old.files.items()]
    subjects += [ClosedSet(folder) for folder in old.sets]
    paths = {}
    for subject in subjects:
        fate = new_records.fate(subject, old_records.now(subject))
        if not fate.is_retired:
            held = [end for end in fate.ends if new.holds(end)]
            paths[subject] = (held or fate.ends)[-1].path
    return paths


def _frozen(old: Lock, new: Lock, files: set[str], folders: set[str]) -> list[Change]:
    """A closed set stands for its files, but for the pools."""
    changes = []
    members = new.files_by_set()
    for folder in sorted(folders):
        size = len(members[folder])
        summary = f"is frozen as a closed set of {count(size, 'file')}"
        changes.append(Change("frozen", folder, None, summary, {"files": size}))

    for path in sorted(files):
        is_pool = new.files[path].is_pool
        was_pool = path in old.files and old.files[path].is_pool
        anew = " anew" if path in old.files else ""
        if is_pool:
            pool = PoolPaths(path if was_pool else None, path)
            changes.append(Change("frozen", path, None, f"is frozen{anew} as a pool", {"pool": True}, pool=pool))
        elif was_pool:
            summary = "is frozen anew, and is no longer a pool"
            changes.append(Change("frozen", path, None, summary, {"pool": False}, True, PoolPaths(path, None)))
        elif folders.isdisjoint(parents(path)):
            changes.append(Change("frozen", path, None, f"is frozen{anew}", {"pool": False}))
    return changes


def _moved(moves: list[Move]) -> list[Change]:
    with_their_set = moved_with_their_set(moves)
    shown = [move for move in moves if move not in with_their_set]
    return [Change("moved", move.path, None, f"has moved to {move.to}", {"to": move.to}) for move in shown]


def moved_with_their_set(moves: list[Move]) -> set[Move]:
    targets = defaultdict(set)
    for move in moves:
        if isinstance(move.subject, ClosedSet):
            targets[move.path, move.stamp].add(move.to)

    covered = set()
    for move in moves:
        for folder in parents(move.path):
            if any(move.to == f"{target}/{member_name(folder, move.path)}" for target in targets[folder, move.stamp]):
                covered.add(move)
    return covered


def _retired(old: Lock, retirements: list[Retirement]) -> list[Change]:
    """A closed set stands for its files, but for the pools."""
    changes = []
    in_retired_set = retired_with_their_set(retirements)
    for retirement in retirements:
        entry = old.files.get(retirement.path)
        is_pool = retirement.pool_fields is not None or (entry is not None and entry.is_pool)
        if is_pool:
            summary = "is retired as a pool"
        elif retirement in in_retired_set:
            continue
        else:
            summary = "is retired as a closed set" if isinstance(retirement.subject, ClosedSet) else "is retired"
        changes.append(Change("retired", retirement.path, retirement.reason, summary, {"pool": is_pool}, weakens=True))
    return changes


def retired_with_their_set(retirements: list[Retirement]) -> set[Retirement]:
    of_sets = [record for record in retirements if isinstance(record.subject, ClosedSet)]
    sets = {(record.path, record.reason, record.stamp) for record in of_sets}
    covered = set()
    for record in retirements:
        if any((folder, record.reason, record.stamp) in sets for folder in parents(record.path)):
            covered.add(record)
    return covered
