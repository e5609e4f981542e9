"""A text of any size as a moving window of chunks, with the way back from a letter to its line and column."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from goldgate.leak.match.normalise import MARGIN, letter_bytes, safe_cut

_BLOCK = 512
_MOST_CONTEXT = 4 << 20
"""A question is not followed across more characters than this, however few of them are letters."""


class Position(NamedTuple):
    offset: int
    line: int
    column: int

    def after(self, text: str) -> "Position":
        last = text.rfind("\n")
        if last < 0:
            return Position(self.offset + len(text), self.line, self.column + len(text))
        return Position(self.offset + len(text), self.line + text.count("\n"), len(text) - last)


class Chunk:
    def __init__(self, text: str, position: Position) -> None:
        self.text = text
        self.position = position

    @cached_property
    def data(self) -> bytes:
        """Its letters, in UTF-8."""
        return letter_bytes(self.text)

    @cached_property
    def blocks(self) -> list["Chunk"]:
        """Smaller chunks, which are made only where there is something to look at closely."""
        blocks, start, position = [], 0, self.position
        while start < len(self.text):
            end = safe_cut(self.text, start + _BLOCK)
            blocks.append(Chunk(self.text[start:end], position))
            start, position = end, position.after(blocks[-1].text)
        return blocks

    @cached_property
    def block_starts(self) -> list[int]:
        starts = [0]
        for block in self.blocks:
            starts.append(starts[-1] + len(block.data))
        return starts


class Window:
    """One chunk with as much on either side as a question can reach."""

    def __init__(self, before: list[Chunk], own: Chunk, after: list[Chunk]) -> None:
        self._chunks = [*before, own, *after]
        self.data = b"".join(chunk.data for chunk in self._chunks)
        self.start = sum(len(chunk.data) for chunk in before)
        self.end = self.start + len(own.data)

    def blocks(self, start: int, end: int) -> tuple[int, list[Chunk]]:
        """The blocks that hold these bytes of ``data``, and where in ``data`` the first begins."""
        first, blocks, base = None, [], 0
        for chunk in self._chunks:
            if start <= base + len(chunk.data) and base <= end:
                starts = chunk.block_starts
                low = max(0, min(bisect_right(starts, start - base), len(chunk.blocks)) - 1)
                first = base + starts[low] if first is None else first
                blocks += chunk.blocks[low : bisect_right(starts, end - base)]
            base += len(chunk.data)
        return first or 0, blocks


def into_chunks(texts: Iterable[str]) -> Iterator[Chunk]:
    """Move each boundary between the texts back to where it splits no escape, and no letter from its mark."""
    position, held = Position(0, 1, 1), ""
    for text in texts:
        held += text
        if held.endswith("\n"):
            end = len(held)
        elif len(held) > 4 * MARGIN:
            end = safe_cut(held, len(held) - MARGIN)
        else:
            continue
        chunk = Chunk(held[:end], position)
        held = held[end:]
        position = position.after(chunk.text)
        yield chunk
    if held:
        yield Chunk(held, position)


def windows(chunks: Iterator[Chunk], reach: int, share: int = 0, shares: int = 1, stripe: int = 16) -> Iterator[Window]:
    """A window for each chunk of every ``shares``-th stripe. The others are not normalised, except as context."""
    behind: deque[Chunk] = deque()
    ahead: deque[Chunk] = deque()
    number = 0
    while own := ahead.popleft() if ahead else next(chunks, None):
        while behind and own.position.offset - behind[0].position.offset > _MOST_CONTEXT:
            behind.popleft()
        if number // stripe % shares == share and own.data:
            before = _within_reach(reversed(behind), reach)[::-1]
            behind = deque(before)
            yield Window(before, own, _within_reach(_read_ahead(ahead, chunks), reach))
        behind.append(own)
        number += 1


class Stripe(NamedTuple):
    """Some chunks of a text, with all that another process needs to search them."""

    before: list[Chunk]
    own: list[Chunk]
    after: list[Chunk]

    def windows(self, reach: int) -> Iterator[Window]:
        chunks = [*self.before, *self.own, *self.after]
        for index, own in enumerate(self.own, len(self.before)):
            if own.data:
                before = _within_reach(reversed(chunks[:index]), reach)[::-1]
                yield Window(before, own, _within_reach(chunks[index + 1 :], reach))


def stripes(chunks: Iterator[Chunk], reach: int, length: int) -> Iterator[Stripe]:
    """Cut a text into stripes of ``length`` chunks. Only the chunks at their edges are normalised here."""
    before: list[Chunk] = []
    own = list(islice(chunks, length))
    while own:
        after = _within_reach(chunks, reach)
        yield Stripe(before, own, after)
        before = _within_reach(reversed(before + own), reach)[::-1]
        own = after + list(islice(chunks, max(0, length - len(after))))


def _read_ahead(ahead: deque[Chunk], chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    yield from list(ahead)
    for chunk in chunks:
        ahead.append(chunk)
        yield chunk


def _within_reach(chunks: Iterable[Chunk], reach: int) -> list[Chunk]:
    taken, letters, characters = [], 0, 0
    for chunk in chunks:
        taken.append(chunk)
        letters, characters = letters + len(chunk.data), characters + len(chunk.text)
        if letters >= reach or characters >= _MOST_CONTEXT:
            break
    return taken
