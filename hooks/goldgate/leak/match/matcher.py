"""Finding questions in a text: exact seeds first, a cheap bound around each, and alignment for the few that remain."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick

from goldgate.leak.match.normalise import offset_of_letter
from goldgate.leak.match.passage import Passage
from goldgate.leak.match.pattern import COPY, Pattern, choose_seeds
from goldgate.leak.match.windows import Chunk, Position, Stripe, Window, into_chunks, stripes, windows

_CONTEXT = 150
"""Bytes of letters beyond a question's reach, in which its sentence can be seen to begin and end."""


class Match(NamedTuple):
    question: int
    """Its index among the matcher's questions."""
    similarity: float
    position: Position

    @property
    def is_copy(self) -> bool:
        return self.similarity >= COPY


class _Located(NamedTuple):
    """A match with its extent in the window's bytes."""

    start: int
    end: int
    similarity: float
    pattern: int


class _SeedUse(NamedTuple):
    """One pattern that has a seed."""

    pattern: int
    back: int
    forth: int
    """How far the question can reach from the seed, in bytes."""
    text: str | bytes
    least: int


class Matcher:
    def __init__(self, questions: Sequence[str]) -> None:
        numbers: dict[str, list[int]] = {}
        for number, question in enumerate(questions):
            numbers.setdefault(question, []).append(number)
        self._numbers = list(numbers.values())
        """For each pattern, the questions with its text."""
        self._patterns = [Pattern(question) for question in numbers]
        seeds = choose_seeds(self._patterns)
        self._automaton = BytesAhoCorasick(list(seeds))
        self._uses = [[self._seed_use(number, offset) for number, offset in uses] for uses in seeds.values()]
        longest = max((len(pattern.data) + pattern.reach_bytes for pattern in self._patterns), default=0)
        self._reach = longest * 2 + _CONTEXT

    def _seed_use(self, number: int, offset: int) -> _SeedUse:
        pattern = self._patterns[number]
        back = offset + pattern.reach_bytes
        forth = len(pattern.data) - offset + pattern.reach_bytes
        text = pattern.data if pattern.text.isascii() else pattern.text
        return _SeedUse(number, back, forth, text, pattern.least)

    def search(self, texts: Iterable[str], share: int = 0, shares: int = 1) -> Iterator[Match]:
        """Search a text that comes in chunks. Several processes can each take a ``share`` of the same text."""
        return self._matches(windows(into_chunks(texts), self._reach, share, shares))

    def stripes(self, texts: Iterable[str], length: int = 16) -> Iterator[Stripe]:
        """Cut up a text that only one process can read, so that several can search it."""
        return stripes(into_chunks(texts), self._reach, length)

    def search_stripe(self, stripe: Stripe) -> Iterator[Match]:
        return self._matches(stripe.windows(self._reach))

    def _matches(self, all_windows: Iterable[Window]) -> Iterator[Match]:
        for window in all_windows:
            for found in _best_at_each_place(list(self._located(window))):
                # Neighbouring windows see it too; it belongs to the one in whose own chunk it begins.
                if window.start <= found.start < window.end:
                    position = _position(window, found.start)
                    yield from (Match(number, found.similarity, position) for number in self._numbers[found.pattern])

    def _candidates(self, window: Window) -> Iterator[tuple[int, int, int]]:
        """The pattern and extent of each seed around which the text has enough of the question's letters, in order."""
        data, base = window.data, max(0, window.start - self._reach // 2)
        hits = self._automaton.find_matches_as_indexes(data[base : window.end + self._reach // 2], overlapping=True)
        if not hits:
            return
        from rapidfuzz.distance.LCSseq import similarity

        uses = self._uses
        origins: dict[int, int] = {}
        for seed, start, end in hits:
            at = base + start
            for number, back, forth, text, least in uses[seed]:
                # Another seed of the same occurrence would only lead to the same alignment.
                if number in origins and abs(at - back - origins[number]) <= len(text) - least:
                    continue
                around = data[at - back if at > back else 0 : at + forth]
                if similarity(text, around if type(text) is bytes else around.decode("utf-8", "ignore")) >= least:
                    origins[number] = at - back
                    yield number, at, base + end

    def _located(self, window: Window) -> Iterator[_Located]:
        passages: dict[tuple[int, int], Passage] = {}
        for number, start, end in self._candidates(window):
            if found := self._aligned(window, passages, number, start, end):
                yield found

    def _aligned(
        self, window: Window, passages: dict[tuple[int, int], Passage], number: int, start: int, end: int
    ) -> _Located | None:
        from goldgate.leak.match.align import align

        pattern = self._patterns[number]
        reach = len(pattern.data) + pattern.reach_bytes + _CONTEXT
        base, blocks = window.blocks(start - reach, end + reach)
        if (base, len(blocks)) not in passages:
            passages[base, len(blocks)] = Passage("".join(block.text for block in blocks))
        passage = passages[base, len(blocks)]
        first = len(window.data[base:start].decode("utf-8", "ignore"))
        seed = range(first, first + len(window.data[start:end].decode("utf-8", "ignore")))
        found = align(pattern, passage, seed) if seed.stop <= len(passage.letters) else None
        if found is None:
            return None
        begins = base + len(passage.letters[: found.start].encode())
        return _Located(
            begins, begins + len(passage.letters[found.start : found.end].encode()), found.similarity, number
        )


def _best_at_each_place(found: list[_Located]) -> list[_Located]:
    """One stretch of text is one use: of the question that it is closest to, and not of all that resemble it."""
    clusters: list[list[_Located]] = []
    end = -1
    for match in sorted(set(found)):
        if match.start >= end:
            clusters.append([])
        clusters[-1].append(match)
        end = max(end, match.end)
    best = []
    for cluster in clusters:
        kept: list[_Located] = []
        for match in sorted(cluster, key=lambda match: -match.similarity):
            if not any(_displaces(other, match) for other in kept):
                kept.append(match)
        best += sorted(kept)
    return best


def _displaces(better: _Located, other: _Located) -> bool:
    shared = min(better.end, other.end) - max(better.start, other.start)
    rival = better.pattern == other.pattern or better.similarity > other.similarity or other.similarity < COPY
    return rival and 2 * shared > other.end - other.start


def _position(window: Window, at: int) -> Position:
    base, blocks = window.blocks(at, at)
    block: Chunk = blocks[0]
    for block in blocks:
        if at < base + len(block.data):
            break
        base += len(block.data)
    number = len(window.data[base:at].decode("utf-8", "ignore"))
    return block.position.after(block.text[: offset_of_letter(block.text, number)])
