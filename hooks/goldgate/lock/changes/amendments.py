"""The files whose content or fields differ between two versions of the lock, with a record or without."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from goldgate.core.quoting import count, show
from goldgate.lock.changes.change import Change, Kind, PoolPaths
from goldgate.lock.history.records import Records
from goldgate.lock.lockfile import Amendment, Entry, Lock, QuestionCounts, member_name


class _File(NamedTuple):
    path: str
    old_path: str | None
    before: Entry | None
    after: Entry | None
    records: list[Amendment]

    @property
    def is_pool(self) -> bool:
        return any(entry and entry.is_pool for entry in (self.before, self.after))

    @property
    def has_new_content(self) -> bool:
        return not self.before or not self.after or self.before.sha256 != self.after.sha256


def amended_files(
    old: Lock, new: Lock, amendments: list[Amendment], paths_before: Mapping[str, str], gained: set[str]
) -> list[Change]:
    """A pool is a change of its own. The other files of a closed set make one change together."""
    changes = []
    members = defaultdict(list)
    for file in _files(old, new, amendments, paths_before, gained):
        folder = next(new.sets_around(file.path), None)
        if file.is_pool:
            changes.append(_pool_change(file))
        elif folder:
            members[folder].append(file)
        else:
            changes.append(Change("amended", file.path, _reason(file.records), _verb([file]), {}, weakens=True))
    return changes + [_set_change(folder, files) for folder, files in members.items()]


def counts_in_words(counts: QuestionCounts, noun: str) -> str:
    """``2 questions removed, 1 added``."""
    parts: list[str] = []
    for number, verb in ((counts.removed, "removed"), (counts.changed, "changed"), (counts.added, "added")):
        if number:
            parts.append(f"{number:,} {verb}" if parts else f"{count(number, noun)} {verb}")
    return ", ".join(parts) or f"no {noun} changed"


def _files(
    old: Lock, new: Lock, amendments: list[Amendment], paths_before: Mapping[str, str], gained: set[str]
) -> list[_File]:
    by_path = defaultdict(list)
    for amendment in amendments:
        by_path[amendment.path].append(amendment)
    new_records = Records(new)

    files = []
    for path, after in sorted(new.files.items()):
        old_path = paths_before.get(path)
        before = old.files[old_path] if old_path else None
        earlier_paths = [source for source in new_records.moved_from(path) if source == path or source not in new.files]
        records = [record for source in earlier_paths for record in by_path.get(source, ())]
        if records or path in gained or (before and before != after):
            files.append(_File(path, old_path, before, after, records))

    for path, records in sorted(by_path.items()):
        if path not in new.files and records[-1].new_sha256 is None:
            files.append(_File(path, path, old.files.get(path), None, records))
    return files


def _pool_change(file: _File) -> Change:
    was_pool = file.before is not None and file.before.is_pool
    is_pool = file.after is not None and file.after.is_pool
    pool = PoolPaths(file.old_path if was_pool else None, file.path if is_pool else None)

    parts = []
    data: dict[str, Any] = {}
    if file.after is None:
        parts.append("is gone from its closed set")
    elif file.records or file.has_new_content:
        parts.append(_verb([file]))
    if file.before and file.after and was_pool != is_pool:
        parts.append("is marked as a pool" if is_pool else "is no longer a pool")
    elif file.before and file.after and file.before.fields != file.after.fields:
        parts.append(f"has other fields ({_fields_in_words(file.before)} before, {_fields_in_words(file.after)} now)")
        data["fields"] = {"old": file.before.fields._asdict(), "new": file.after.fields._asdict()}

    details = [counts_in_words(record.counts, "question") for record in file.records if record.counts]
    is_just_marked = file.before is not None and not was_pool and not file.has_new_content
    kind: Kind = "frozen" if is_just_marked else "amended"
    return Change(kind, file.path, _reason(file.records), " and ".join(parts), data, was_pool, pool, details)


def _set_change(folder: str, files: list[_File]) -> Change:
    data: dict[str, list[str]] = {"added": [], "changed": [], "removed": []}
    for file in files:
        what = "removed" if file.after is None else "changed" if file.before else "added"
        data[what].append(member_name(folder, file.path))
    counts = QuestionCounts(*map(len, data.values()))
    details = [f"{what} {name}" for what in ("removed", "changed", "added") for name in data[what]]
    reason = _reason([record for file in files for record in file.records])
    summary = f"{_verb(files)}, with {counts_in_words(counts, 'file')}"
    return Change("amended", folder, reason, summary, data, bool(counts.changed or counts.removed), details=details)


def _verb(files: Sequence[_File]) -> str:
    return "is amended" if all(file.records for file in files) else "has changed without an amendment"


def _reason(records: Sequence[Amendment]) -> str | None:
    in_order = sorted(records, key=lambda record: record.stamp)
    return "; ".join(dict.fromkeys(record.reason for record in in_order)) or None


def _fields_in_words(entry: Entry) -> str:
    questions = ", ".join(map(show, entry.fields.questions)) or "the usual names"
    answers = ", ".join(map(show, entry.fields.answers))
    return f"{questions} with answers in {answers}" if answers else questions
