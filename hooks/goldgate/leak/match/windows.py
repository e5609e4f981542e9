"""A text of any size as a moving window of pieces, with the way back from a letter to its line and column."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from goldgate.leak.match.normalise import MARGIN, letter_bytes, safe_cut

_BLOCK = 512
_MOST_CONTEXT = 4 << 20
"""A question is not followed across more characters than this, however few of them are letters."""


class Spot(NamedTuple):
    offset: int
    line: int
    column: int

    def after(self, text: str) -> "Spot":
        last = text.rfind("\n")
        if last < 0:
            return Spot(self.offset + len(text), self.line, self.column + len(text))
        return Spot(self.offset + len(text), self.line + text.count("\n"), len(text) - last)


class Piece:
    def __init__(self, text: str, spot: Spot) -> None:
        self.text = text
        self.spot = spot

    @cached_property
    def data(self) -> bytes:
        """Its letters, in UTF-8."""
        return letter_bytes(self.text)

    @cached_property
    def blocks(self) -> list["Piece"]:
        """Smaller pieces, which are made only where there is something to look at closely."""
        blocks, start, spot = [], 0, self.spot
        while start < len(self.text):
            end = safe_cut(self.text, start + _BLOCK)
            blocks.append(Piece(self.text[start:end], spot))
            start, spot = end, spot.after(blocks[-1].text)
        return blocks

    @cached_property
    def block_starts(self) -> list[int]:
        starts = [0]
        for block in self.blocks:
            starts.append(starts[-1] + len(block.data))
        return starts


class Window:
    """One piece with as much on either side as a question can reach."""

    def __init__(self, before: list[Piece], own: Piece, after: list[Piece]) -> None:
        self._pieces = [*before, own, *after]
        self.data = b"".join(piece.data for piece in self._pieces)
        self.start = sum(len(piece.data) for piece in before)
        self.end = self.start + len(own.data)

    def blocks(self, start: int, end: int) -> tuple[int, list[Piece]]:
        """The blocks that hold these bytes of ``data``, and where in ``data`` the first begins."""
        first, blocks, base = None, [], 0
        for piece in self._pieces:
            if start <= base + len(piece.data) and base <= end:
                starts = piece.block_starts
                low = max(0, min(bisect_right(starts, start - base), len(piece.blocks)) - 1)
                first = base + starts[low] if first is None else first
                blocks += piece.blocks[low : bisect_right(starts, end - base)]
            base += len(piece.data)
        return first or 0, blocks


def cut(texts: Iterable[str]) -> Iterator[Piece]:
    """Move each boundary back to where it tears nothing."""
    spot, held = Spot(0, 1, 1), ""
    for text in texts:
        held += text
        end = len(held) if held.endswith("\n") else safe_cut(held, len(held) - MARGIN) if len(held) > 4 * MARGIN else 0
        if end:
            piece, held = Piece(held[:end], spot), held[end:]
            spot = spot.after(piece.text)
            yield piece
    if held:
        yield Piece(held, spot)


def windows(pieces: Iterator[Piece], reach: int, share: int = 0, shares: int = 1, stripe: int = 16) -> Iterator[Window]:
    """A window for each piece of every ``shares``-th stripe. The others are not normalised, except as context."""
    behind: deque[Piece] = deque()
    ahead: deque[Piece] = deque()
    number = 0
    while own := ahead.popleft() if ahead else next(pieces, None):
        while behind and own.spot.offset - behind[0].spot.offset > _MOST_CONTEXT:
            behind.popleft()
        if number // stripe % shares == share and own.data:
            before = _enough(reversed(behind), reach)[::-1]
            behind = deque(before)
            yield Window(before, own, _enough(_drawing(ahead, pieces), reach))
        behind.append(own)
        number += 1


def _drawing(ahead: deque[Piece], pieces: Iterator[Piece]) -> Iterator[Piece]:
    yield from list(ahead)
    for piece in pieces:
        ahead.append(piece)
        yield piece


def _enough(pieces: Iterable[Piece], reach: int) -> list[Piece]:
    taken, letters, characters = [], 0, 0
    for piece in pieces:
        taken.append(piece)
        letters, characters = letters + len(piece.data), characters + len(piece.text)
        if letters >= reach or characters >= _MOST_CONTEXT:
            break
    return taken
