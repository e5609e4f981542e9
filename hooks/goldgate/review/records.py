"""The lock's amendments, moves and retirements as lines of `goldgate status`, in order of date."""

from collections import defaultdict

from goldgate.core.quoting import count, shorten
from goldgate.lock.changes.amendments import counts_in_words
from goldgate.lock.changes.compare import moved_with_their_set, retired_with_their_set
from goldgate.lock.lockfile import Amendment, ClosedSet, Lock, Move, Record

LONGEST_REASON = 60

_MOST_FILES = 3
"""If one command amended more files of a closed set, the set takes one line for them."""


def record_lines(lock: Lock) -> list[str]:
    """Those of version 1 have no date, and come first."""
    with_their_set: set[Record] = {*moved_with_their_set(lock.moved), *retired_with_their_set(lock.retired)}
    lines = []
    in_sets = defaultdict(list)
    for record in lock.records:
        folder = next(lock.sets_around(record.path), None)
        if isinstance(record, Amendment) and folder and not record.counts:
            in_sets[record.stamp, folder, record.reason].append(record)
        elif record not in with_their_set:
            lines.append((record.stamp, _line(record)))

    for (stamp, folder, reason), records in in_sets.items():
        if len(records) > _MOST_FILES:
            amended = f"amended ({count(len(records), 'file')})"
            lines.append((stamp, f"{folder}/  {amended}: {shorten(reason, LONGEST_REASON)}"))
        else:
            lines += [(stamp, _line(record)) for record in records]

    # The sides of a merge are each amended to the same content, often with the same words.
    dated = dict.fromkeys((stamp.date, stamp.step, line) for stamp, line in lines)
    return [f"{date or 'undated':<10}  {line}" for date, _, line in sorted(dated)]


def _line(record: Record) -> str:
    if isinstance(record, Amendment):
        return f"{record.path}  {_what_changed(record)}: {shorten(record.reason, LONGEST_REASON)}"
    path = f"{record.path}/" if isinstance(record.subject, ClosedSet) else record.path
    if isinstance(record, Move):
        return f"{path}  moved to {record.to}"
    return f"{path}  retired: {shorten(record.reason, LONGEST_REASON)}"


def _what_changed(amendment: Amendment) -> str:
    if amendment.old_sha256 is None:
        return "joined its set"
    if amendment.new_sha256 is None:
        return "left its set"
    return f"amended ({counts_in_words(amendment.counts, 'question')})" if amendment.counts else "amended"
