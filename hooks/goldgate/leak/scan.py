"""Running the matcher over files, on all cores when there is enough to share."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache, partial
from typing import NamedTuple

from goldgate.core import lfs, progress
from goldgate.core.errors import InputError, unreadable
from goldgate.core.files import open_regular
from goldgate.core.parallel import cores, in_processes
from goldgate.core.stream import read_chunks
from goldgate.core.text import HEAD_BYTES, looks_binary
from goldgate.leak.match.matcher import Match, Matcher

_CHUNK_BYTES = 1 << 17
_MOST_PER_QUESTION = 1_000
_MOST_PER_FILE = 20_000
"""Beyond either, only the first copy and the first rewording of a question in a file are listed."""

_BYTES_WORTH_SHARING = 4 << 20
_COST_OF_OPENING = 4096
"""Opening a file takes about as long as searching this many bytes."""


class Skipped(Enum):
    BINARY = auto()
    LFS_POINTER = auto()


class ScannedFile(NamedTuple):
    name: str
    matches: list[Match]
    skipped: Skipped | None = None
    error: InputError | None = None


class _Job(NamedTuple):
    """A file, or one worker's share of a large one."""

    name: str
    share: int = 0
    shares: int = 1


def scan(root: str, names: Sequence[str], questions: tuple[str, ...]) -> list[ScannedFile]:
    batches = _plan_batches(root, names)
    if len(batches) > 1:
        _matcher_for(questions)  # Built once here, it is inherited where workers are forked.

    files: dict[str, ScannedFile] = {}
    progress.announce("looking for Golden questions")
    results = in_processes(partial(_scan_batch, root, questions), batches)
    for done, batch in enumerate(results, 1):
        progress.announce("looking for Golden questions", done, len(batches))
        for file in batch:
            earlier_share = files.get(file.name)
            files[file.name] = _join_shares(earlier_share, file) if earlier_share else file
    return list(files.values())


def _join_shares(one: ScannedFile, other: ScannedFile) -> ScannedFile:
    matches = sorted(one.matches + other.matches, key=lambda match: (match.position, match.question))
    return ScannedFile(one.name, _capped(matches), other.skipped, one.error or other.error)


def _plan_batches(root: str, names: Sequence[str]) -> list[list[_Job]]:
    """Split each large file among the workers, and gather the small ones into batches of about equal size."""
    costs = {name: _size(os.path.join(root, name)) + _COST_OF_OPENING for name in names}
    total = sum(costs.values())
    workers = cores()
    if total < _BYTES_WORTH_SHARING or workers == 1:
        return [[_Job(name) for name in names]]

    batch_cost = max(total // (workers * 8), _BYTES_WORTH_SHARING // 2)
    shares = []
    batches: list[list[_Job]] = []
    room = 0
    for name, cost in costs.items():
        if cost > 2 * batch_cost:
            shares += [[_Job(name, share, workers)] for share in range(workers)]
            continue
        if room <= 0:
            batches.append([])
            room = batch_cost
        batches[-1].append(_Job(name))
        room -= cost
    return shares + batches


def _size(file: str) -> int:
    try:
        return os.path.getsize(file)
    except OSError:
        return 0


@lru_cache(maxsize=1)
def _matcher_for(questions: tuple[str, ...]) -> Matcher:
    return Matcher(questions)


def _scan_batch(root: str, questions: tuple[str, ...], jobs: list[_Job]) -> list[ScannedFile]:
    return [_scan_file(root, job, _matcher_for(questions)) for job in jobs]


def _scan_file(root: str, job: _Job, matcher: Matcher) -> ScannedFile:
    try:
        with open_regular(os.path.join(root, job.name), job.name) as stream:
            head = stream.read(HEAD_BYTES)
            if looks_binary(head):
                return ScannedFile(job.name, [], Skipped.BINARY)
            if lfs.is_pointer(head):
                return ScannedFile(job.name, [], Skipped.LFS_POINTER)
            stream.seek(0)
            matches = matcher.search(read_chunks(stream, _CHUNK_BYTES), job.share, job.shares)
            return ScannedFile(job.name, _capped(matches))
    except InputError as error:
        return ScannedFile(job.name, [], error=error)
    except OSError as error:
        return ScannedFile(job.name, [], error=unreadable(job.name, error))


def _capped(matches: Iterable[Match]) -> list[Match]:
    """Keep memory bounded in a file that is full of questions. No question that it uses goes unnamed."""
    seen: Counter[tuple[int, bool]] = Counter()
    kept = []
    for number, match in enumerate(matches):
        kind = (match.question, match.is_copy)
        seen[kind] += 1
        within_limits = seen[kind] <= _MOST_PER_QUESTION and number < _MOST_PER_FILE
        if seen[kind] == 1 or within_limits:
            kept.append(match)
    return kept
