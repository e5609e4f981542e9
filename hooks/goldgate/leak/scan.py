"""Running the matcher over files, on all cores when there is enough to share."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from goldgate.core import progress
from goldgate.core.errors import InputError, unreadable
from goldgate.core.parallel import cores, in_processes
from goldgate.core.stream import read_pieces
from goldgate.core.text import is_lfs_pointer, looks_binary, open_regular
from goldgate.leak.match.matcher import Match, Matcher

PIECE = 1 << 17
MOST_PER_QUESTION = 1_000
MOST_PER_FILE = 20_000
"""Beyond either, only the first copy and the first rewording of a question in a file are listed."""

_WORTH_SHARING = 4 << 20
_COST_OF_OPENING = 4096


class Job(NamedTuple):
    path: str
    share: int = 0
    shares: int = 1


class Scanned(NamedTuple):
    path: str
    matches: list[Match]
    skipped: str | None = None
    """``binary`` or ``lfs``."""
    fault: InputError | None = None


@lru_cache(maxsize=1)
def matcher_for(questions: tuple[str, ...]) -> Matcher:
    return Matcher(questions)


def scan(root: str, paths: Sequence[str], questions: tuple[str, ...]) -> list[Scanned]:
    batches = _batches(root, paths)
    if len(batches) > 1:
        matcher_for(questions)  # Built once here, it is inherited where workers are forked.
    results: dict[str, Scanned] = {}
    progress.announce("looking for Golden questions")
    for done, batch in enumerate(in_processes(partial(_scan_batch, root, questions), batches), 1):
        progress.announce("looking for Golden questions", done, len(batches))
        for each in batch:
            if earlier := results.get(each.path):
                merged = sorted(earlier.matches + each.matches, key=lambda match: (match.spot, match.question))
                results[each.path] = Scanned(each.path, _capped(merged), each.skipped, earlier.fault or each.fault)
            else:
                results[each.path] = each
    return list(results.values())


def _batches(root: str, paths: Sequence[str]) -> list[list[Job]]:
    sizes = {path: _size(os.path.join(root, path)) + _COST_OF_OPENING for path in paths}
    total, workers = sum(sizes.values()), cores()
    if total < _WORTH_SHARING or workers == 1:
        return [[Job(path) for path in paths]]
    fair = max(total // (workers * 8), _WORTH_SHARING // 2)
    shared = [[Job(path, share, workers)] for path in paths if sizes[path] > 2 * fair for share in range(workers)]
    batches: list[list[Job]] = []
    load = fair
    for path in (path for path in paths if sizes[path] <= 2 * fair):
        if load >= fair:
            batches.append([])
            load = 0
        batches[-1].append(Job(path))
        load += sizes[path]
    return shared + batches


def _size(file: str) -> int:
    try:
        return os.path.getsize(file)
    except OSError:
        return 0


def _scan_batch(root: str, questions: tuple[str, ...], jobs: list[Job]) -> list[Scanned]:
    return [_scan_file(os.path.join(root, job.path), job, matcher_for(questions)) for job in jobs]


def _scan_file(file: str, job: Job, matcher: Matcher) -> Scanned:
    try:
        with open_regular(file, job.path) as stream:
            head = stream.read(8000)
            if looks_binary(head) or is_lfs_pointer(head):
                return Scanned(job.path, [], "binary" if looks_binary(head) else "lfs")
            stream.seek(0)
            return Scanned(job.path, _capped(matcher.search(read_pieces(stream, PIECE), job.share, job.shares)))
    except InputError as fault:
        return Scanned(job.path, [], fault=fault)
    except OSError as fault:
        return Scanned(job.path, [], fault=unreadable(job.path, fault))


def _capped(matches: Iterable[Match]) -> list[Match]:
    """Keep memory bounded in a file that is full of questions. No question that it uses goes unnamed."""
    seen: Counter[tuple[int, bool]] = Counter()

    def kept() -> Iterator[Match]:
        for number, match in enumerate(matches):
            seen[kind := (match.question, match.is_copy)] += 1
            if seen[kind] == 1 or (seen[kind] <= MOST_PER_QUESTION and number < MOST_PER_FILE):
                yield match

    return list(kept())
