"""How closely a passage follows a question, once fillers and one bracketed insertion are set aside."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import LCSseq
from rapidfuzz.fuzz import partial_ratio_alignment

from goldgate.leak.match.passage import Passage
from goldgate.leak.match.pattern import FREE, SIMILAR, Pattern


class Alignment(NamedTuple):
    similarity: float
    start: int
    end: int
    """Both count the passage's letters."""


def align(pattern: Pattern, passage: Passage, seed: range) -> Alignment | None:
    """The best alignment of at least 85% that takes in the letters at ``seed``."""
    margin = len(pattern.text) + pattern.reach
    start, end = max(0, seed.stop - margin), min(len(passage.letters), seed.start + margin)
    branches = passage.branch_numbers() if len(pattern.parts) > 1 else set()
    best = None
    for aside in (range(0), *passage.insertions(start, end)):
        if seed.start in aside:
            continue
        kept = [index for index in range(start, end) if index not in aside and index not in branches]
        if len(pattern.parts) > 1:
            kept = _without_fillers(pattern, passage, kept, seed)
        for found in (_standing_alone if pattern.short else _anywhere)(pattern, passage, kept, seed):
            if found.similarity >= SIMILAR and (best is None or found.similarity > best.similarity):
                best = found
        if best and best.similarity == 100:
            break
    return best


def _spelt(passage: Passage, kept: list[int]) -> str:
    return "".join(map(passage.letters.__getitem__, kept))


def _position(kept: list[int], seed: range) -> int:
    return bisect_left(kept, seed.start)


def _anywhere(pattern: Pattern, passage: Passage, kept: list[int], seed: range) -> Iterator[Alignment]:
    size, at = len(pattern.text), _position(kept, seed)
    first = max(0, at - size + 1)
    text = _spelt(passage, kept[first : at + size + len(seed)])
    if (exact := text.find(pattern.text)) >= 0 and first + exact <= at:
        yield Alignment(100.0, kept[first + exact], kept[first + exact + size - 1] + 1)
        return
    # Padded, because at the edge of a string partial_ratio also tries stretches shorter than the question.
    padding = "\0" * size
    found = partial_ratio_alignment(pattern.text, padding + text + padding, score_cutoff=SIMILAR)
    if found:
        start = max(0, found.dest_start - size)
        blocks = LCSseq.editops(pattern.text, text[start : found.dest_end - size]).as_matching_blocks()[:-1]
        # A stretch may begin with letters that match nothing, on the line before.
        lead = next((block.b for block in blocks if block.size > 1), 0)
        yield Alignment(
            found.score, kept[first + start + lead], kept[first + start + blocks[-1].b + blocks[-1].size - 1] + 1
        )


def _standing_alone(pattern: Pattern, passage: Passage, kept: list[int], seed: range) -> Iterator[Alignment]:
    """A short question is compared with whole strings, cells, lines and sentences only."""
    size, at, text = len(pattern.text), _position(kept, seed), _spelt(passage, kept)
    longest = int(size * 100 / SIMILAR)
    for start in range(max(0, at - longest + 1), min(at + 1, len(kept))):
        if not _edge(passage, kept[start], -1, filler=not pattern.parts[0]):
            continue
        for end in range(max(start + pattern.least, at + 1), min(start + longest, len(kept)) + 1):
            unit = text[start:end]
            similarity = 100 * LCSseq.similarity(pattern.text, unit) / max(size, len(unit))
            embedded = len(unit) > size and pattern.text in unit
            if similarity >= SIMILAR and not embedded and _edge(passage, kept[end - 1] + 1, 1, not pattern.parts[-1]):
                yield Alignment(similarity, kept[start], kept[end - 1] + 1)


def _edge(passage: Passage, index: int, direction: int, filler: bool) -> bool:
    """Whether a unit begins (-1) or ends (1) at this letter, or a filler's length beyond it."""
    at_edge = passage.opens_at if direction < 0 else passage.closes_at
    beyond = (index + direction * step for step in range(FREE + 1 if filler else 1))
    return any(at_edge(each) for each in beyond if 0 <= each <= len(passage.letters))


def _without_fillers(pattern: Pattern, passage: Passage, kept: list[int], seed: range) -> list[int]:
    """Find the part that holds the seed, then its neighbours outwards, and drop what lies between them."""
    text, at = _spelt(passage, kept), _position(kept, seed)
    seed_letters = passage.letters[seed.start : seed.stop]
    parts = [part for part in pattern.parts if part]
    best: tuple[int, list[int]] = -1, kept
    for home in [index for index, part in enumerate(parts) if seed_letters in part][:8]:
        spans = {home: _near(parts[home], text, at - parts[home].index(seed_letters))}
        for index in range(home + 1, len(parts)):
            spans[index] = _next_to(parts[index], text, spans[index - 1].stop)
        for index in range(home - 1, -1, -1):
            mirrored = _next_to(parts[index][::-1], text[::-1], len(text) - spans[index + 1].start)
            spans[index] = range(len(text) - mirrored.stop, len(text) - mirrored.start)
        gaps = (range(spans[index].stop, spans[index + 1].start) for index in range(len(parts) - 1))
        dropped = {each for gap in gaps if gap and passage.is_filler(kept[gap[0]], kept[gap[-1]] + 1) for each in gap}
        shared = sum(LCSseq.similarity(parts[index], text[span.start : span.stop]) for index, span in spans.items())
        if shared > best[0]:
            best = shared, [index for position, index in enumerate(kept) if position not in dropped]
    return best[1]


def _near(part: str, text: str, expected: int) -> range:
    slack = len(part) // 6 + 1
    start = max(0, expected - slack)
    return _best_in(part, text, start, max(start, expected + len(part) + slack)) or range(start, start)


def _next_to(part: str, text: str, start: int) -> range:
    """Where a part follows, after at most a filler. One that is not there leaves no gap."""
    return _best_in(part, text, start, start + FREE + len(part) + len(part) // 6) or range(start, start)


def _best_in(part: str, text: str, start: int, end: int) -> range | None:
    if (exact := text.find(part, start, end)) >= 0:
        return range(exact, exact + len(part))
    stretch = text[start:end]
    found = partial_ratio_alignment(part, stretch.ljust(len(part) + 1, "\0"), score_cutoff=50)
    return (
        range(start + min(found.dest_start, len(stretch)), start + min(found.dest_end, len(stretch))) if found else None
    )
