"""`goldgate amend`: recording that frozen content has changed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.git import Repo
from goldgate.core.index import RepoPath
from goldgate.lock.conflict import readable_lock
from goldgate.lock.edit.amendable import Contents, contents_to_amend
from goldgate.lock.edit.move import record_file_moves
from goldgate.lock.edit.pools import compare_with_frozen, follow_corrections
from goldgate.lock.edit.selection import watched_on_disk
from goldgate.lock.edit.transaction import save
from goldgate.lock.files.content import keep_copy
from goldgate.lock.hints import amend_command
from goldgate.lock.history.invariants import LockIndex, StaysFrozen
from goldgate.lock.history.records import Records, Since
from goldgate.lock.history.repair import disputed_paths, put_back_lost
from goldgate.lock.history.replay import History, replay
from goldgate.lock.lockfile import Amendment, Entry, FrozenFile, Lock, QuestionCounts
from goldgate.lock.reader import no_lock
from goldgate.pools.compare import Comparison
from goldgate.pools.load import parse_frozen_pool, pool_bytes, require_answers
from goldgate.pools.question import Fields, NoQuestionError, Reading


class Amended(NamedTuple):
    """One file's new records. After a merge it has one for each side."""

    records: list[Amendment]
    reading: Reading | None = None
    comparison: Comparison | None = None
    """With the first record's old content."""


class Outcome(NamedTuple):
    lock: Lock
    amended: dict[str, Amended]
    disputed: list[str]
    """Other paths that still need an amendment."""


def amend(repo: Repo, names: Sequence[str], reason: str, fields: Fields) -> Outcome:
    """Record what these files and folders hold now, and stage them with the lock. Every refusal comes before that."""
    if not reason.strip():
        raise GoldgateError("the reason is blank", "It stays in the lock for good: say why.")
    history = replay(repo)
    lock = readable_lock(repo, history)
    if lock is None:
        raise no_lock()
    former_pools = lock.pools
    put_back_lost(repo, lock, history)
    _finish_merged_moves(repo, lock)

    index = repo.index()
    contents = contents_to_amend(repo, lock, index, names)
    amended = _new_records(lock, history, contents, reason)
    pools = _update_entries(lock, contents, former_pools)
    if any(fields) and not pools:
        raise GoldgateError("--field and --answer-field belong to a question pool, and none was named")
    for pool in pools:
        if pool.path in amended or any(fields):
            amended[pool.path] = _amend_pool(repo, lock, pool, amended.get(pool.path, Amended([])), fields)
    for change in amended.values():
        lock.amended += change.records

    lost = [file.name for file, digest in contents.items() if digest is None]
    save(repo, lock, stage_too=lost + watched_on_disk(repo, index, contents))
    return Outcome(lock, amended, disputed_paths(lock, history))


def _finish_merged_moves(repo: Repo, lock: Lock) -> None:
    """Where one branch moved a file and the other amended it, git has moved the amended content too."""
    records = Records(lock)
    targets = {}
    for move in lock.moved:
        if move.path not in lock.files or os.path.lexists(repo.file(move.path)):
            continue
        ends = records.fate(move.subject, Since(0, 0, 0)).ends
        elsewhere = [end.path for end in ends if end.path != move.path and end.path in lock.files]
        if elsewhere and FrozenFile(move.path, lock.files[move.path].sha256) in ends:
            targets[move.path] = elsewhere[-1]
    record_file_moves(lock, targets, lock.next_stamp())


def _new_records(lock: Lock, history: History, contents: Contents, reason: str) -> dict[str, Amended]:
    """Lead every chain of records that ends at one of these files to its new content."""
    index = LockIndex(lock)
    due_digests = _due_digests(index, history)
    unlisted = index.all_unlisted_members(history.invariants)
    stamp = lock.next_stamp()

    amended = {}
    for file, new in contents.items():
        entry = lock.files.get(file.path)
        demands = due_digests.get(file.path) or ([{entry.sha256}] if entry else [])
        unmet = {digest for digests in demands if new not in digests for digest in digests}
        olds: list[str | None] = sorted(unmet, key=lambda old: (not entry or old != entry.sha256, old))
        if new and (entry is None or file.path in unlisted):
            olds.append(None)
        if olds:
            amended[file.path] = Amended([Amendment(file.path, old, new, reason, stamp) for old in olds])
    return amended


def _due_digests(index: LockIndex, history: History) -> dict[str, list[set[str]]]:
    """For each path and each invariant that leads to it, the digests that would meet that invariant."""
    due = defaultdict(list)
    for invariant in history.invariants:
        if not isinstance(invariant, StaysFrozen) or index.fate(invariant).is_retired:
            continue
        path = index.due_file(invariant).path
        ends = index.fate(invariant).ends
        due[path].append({end.sha256 for end in ends if isinstance(end, FrozenFile) and end.path == path})
    return due


def _update_entries(lock: Lock, contents: Contents, former_pools: dict[str, Entry]) -> list[RepoPath]:
    """Returns the pools among the files. One that joins a set of nothing but pools is taken for a pool too."""
    sets_of_pools = lock.sets_of_pools()
    pools = []
    for file, digest in contents.items():
        if digest is None:
            del lock.files[file.path]
            continue
        is_among_pools = not sets_of_pools.isdisjoint(lock.sets_around(file.path))
        entry = lock.files.get(file.path) or former_pools.get(file.path) or Entry(digest, is_among_pools)
        lock.files[file.path] = entry._replace(sha256=digest)
        if entry.is_pool:
            pools.append(file)
    return pools


def _amend_pool(repo: Repo, lock: Lock, pool: RepoPath, change: Amended, given: Fields) -> Amended:
    entry = lock.files[pool.path]
    data = pool_bytes(repo, pool.name)
    is_gained = [record.old_sha256 for record in change.records] == [None]
    try:
        reading = _read_pool(data, pool.path, entry.fields, given, is_gained)
    except InputError:
        if not is_gained or any(given):
            raise
        lock.files[pool.path] = Entry(entry.sha256)
        return change
    lock.files[pool.path] = entry._replace(fields=reading.fields)
    keep_copy(repo, entry.sha256, data)

    records = []
    comparisons = []
    for record in change.records:
        comparison: Comparison | None = Comparison(reading.questions, [], [], [])
        if record.old_sha256:
            old = FrozenFile(pool.path, record.old_sha256)
            comparison = compare_with_frozen(repo, lock, old, entry.fields, reading.questions)
        if comparison:
            follow_corrections(lock, pool.path, comparison, reading.questions)
        records.append(record._replace(counts=QuestionCounts(*comparison.counts) if comparison else None))
        comparisons.append(comparison)
    return Amended(records, reading, comparisons[0] if comparisons else None)


def _read_pool(data: bytes, path: str, recorded: Fields, given: Fields, is_gained: bool) -> Reading:
    """The recorded fields stay, unless others are given or the answers are no longer under theirs."""
    fields = given.over(recorded)
    try:
        reading = parse_frozen_pool(data, path, fields)
    except NoQuestionError as error:
        error.hint = f"If its questions are under another name now: {amend_command([path])} --field NAME"
        raise
    if given.answers:
        require_answers(reading, given)
    if fields.answers and not any(question.answer for question in reading.questions):
        return parse_frozen_pool(data, path, fields._replace(answers=()))
    if not fields.answers and not is_gained:
        reading.fields = reading.fields._replace(answers=())
        reading.questions = [question._replace(answer=None) for question in reading.questions]
    return reading
