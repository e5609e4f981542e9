"""Merging two versions of the lock record by record, where git's merge of their lines conflicts."""

from collections import Counter

from goldgate.lock.lockfile import Entry, Lock
from goldgate.pools.question import Fields


def merge_locks(base: Lock, ours: Lock, theirs: Lock) -> Lock:
    merged = Lock()
    merged.version = min(ours.version, theirs.version)
    for path in ours.files.keys() | theirs.files.keys():
        entry = _merge_entry(base.files.get(path), ours.files.get(path), theirs.files.get(path))
        if entry:
            merged.files[path] = entry

    for folder in ours.sets.keys() | theirs.sets.keys():
        on_both_sides = folder in ours.sets and folder in theirs.sets
        if on_both_sides or folder not in base.sets:
            merged.sets[folder] = sorted({*ours.sets.get(folder, ()), *theirs.sets.get(folder, ())})

    # What the base has and we lack belongs to commits that a cherry-pick leaves behind.
    new_on_their_side = Counter(theirs.records) - Counter(base.records)
    made_by_them = Counter(record for record in theirs.records if record in new_on_their_side)
    for record in (Counter(ours.records) | made_by_them).elements():
        merged.add_record(record)

    kept_by_both = set(ours.allowed) & set(theirs.allowed)
    taken_back = set(base.allowed) - kept_by_both
    merged.allowed = [allowance for allowance in ours.allowed + theirs.allowed if allowance not in taken_back]
    return merged


def _merge_entry(base: Entry | None, ours: Entry | None, theirs: Entry | None) -> Entry | None:
    """In each part, the side that changed it wins. If both did, ours does, unless we removed the entry."""
    if ours == base:
        return theirs
    if theirs == base:
        return ours
    if ours is None or theirs is None:
        return ours or theirs
    return Entry(
        sha256=theirs.sha256 if base and ours.sha256 == base.sha256 else ours.sha256,
        is_pool=ours.is_pool or theirs.is_pool,
        fields=theirs.fields if ours.fields == (base.fields if base else Fields()) else ours.fields,
    )


def changed_on_both_sides(base: Lock, ours: Lock, theirs: Lock) -> set[str]:
    """The paths that each side has given other content, or that one has and the other has taken away."""
    paths = set()
    for path in ours.files.keys() | theirs.files.keys():
        entries = (lock.files.get(path) for lock in (base, ours, theirs))
        if len({entry.sha256 if entry else None for entry in entries}) == 3:
            paths.add(path)
    return paths


def split_conflict(text: bytes) -> tuple[bytes, bytes]:
    """Our and their version of a text with conflict markers."""
    ours: list[bytes] = []
    theirs: list[bytes] = []
    sides_after_marker = {
        b"<<<<<<<": [ours],
        b"|||||||": [],
        b"=======": [theirs],
        b">>>>>>>": [ours, theirs],
    }
    sides = [ours, theirs]
    for line in text.splitlines(keepends=True):
        if line[:7] in sides_after_marker:
            sides = sides_after_marker[line[:7]]
            continue
        for side in sides:
            side.append(line)
    return b"".join(ours), b"".join(theirs)
