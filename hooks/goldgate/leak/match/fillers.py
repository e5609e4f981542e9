"""Which letters of a passage stand for a question's placeholders."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.fuzz import partial_ratio_alignment

from goldgate.leak.match.passage import Passage
from goldgate.leak.match.pattern import FREE, Pattern


def without_fillers(pattern: Pattern, passage: Passage, kept: Sequence[int], seed: int, offset: int) -> list[int]:
    """Find the part that holds the seed, then its neighbours outwards, and drop what lies between them.

    The seed begins at the passage's letter ``seed``, and at the pattern's letter ``offset``.
    """
    text = passage.spell(kept)
    numbers = [number for number, part in enumerate(pattern.parts) if part]
    parts = [pattern.parts[number] for number in numbers]
    ends = list(accumulate(map(len, parts)))
    home = bisect_left(ends, offset + 1)
    expected = bisect_left(kept, seed) - (offset - (ends[home] - len(parts[home])))
    spans = _spans(parts, text, home, expected)

    dropped: set[int] = set()
    for (before, left), (after, right) in pairwise(zip(numbers, spans, strict=True)):
        if left.stop >= right.start:
            continue
        written = pattern.written_parts[before : after + 1]
        if passage.is_filler(kept[left.stop], kept[right.start - 1] + 1, written):
            dropped.update(kept[left.stop : right.start])
    return [index for index in kept if index not in dropped]


def _spans(parts: list[str], text: str, home: int, expected: int) -> list[range]:
    spans = [_near(parts[home], text, expected)]
    for part in parts[home + 1 :]:
        spans.append(_next_to(part, text, spans[-1].stop))
    backwards = text[::-1]
    for part in reversed(parts[:home]):
        mirrored = _next_to(part[::-1], backwards, len(text) - spans[0].start)
        spans.insert(0, range(len(text) - mirrored.stop, len(text) - mirrored.start))
    return spans


def _near(part: str, text: str, expected: int) -> range:
    slack = len(part) // 6 + 1
    start = max(0, expected - slack)
    return _best_in(part, text, start, max(start, expected + len(part) + slack))


def _next_to(part: str, text: str, start: int) -> range:
    """Where a part follows, after at most a filler."""
    return _best_in(part, text, start, start + FREE + len(part) + len(part) // 6)


def _best_in(part: str, text: str, start: int, end: int) -> range:
    """A part that is not there is an empty range at ``start``, and so leaves no gap."""
    exact = text.find(part, start, end)
    if exact >= 0:
        return range(exact, exact + len(part))
    stretch = text[start:end]
    found = partial_ratio_alignment(part, stretch.ljust(len(part) + 1, "\0"), score_cutoff=50)
    if found is None:
        return range(start, start)
    return range(start + min(found.dest_start, len(stretch)), start + min(found.dest_end, len(stretch)))
