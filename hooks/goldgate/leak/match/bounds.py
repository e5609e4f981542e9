"""Cheap tests of a candidate on the letters alone, before the text around it is read."""

from collections.abc import Callable
from typing import NamedTuple

from goldgate.leak.match.normalise import width
from goldgate.leak.match.pattern import LEAST_PART, Pattern

_LETTERS_WORTH_AN_IMPORT = 60_000
_PROBE = 15
"""Half of the shortest part that is reported."""


class Lead(NamedTuple):
    """A candidate that has passed one of these tests."""

    number: int
    pattern: Pattern
    origin: int
    offset: int
    """Where in the pattern the seed is that the text has."""
    most_similar: float
    """No alignment here can be better. It is 0 if none can be good enough."""
    part: range | None
    """The pattern's letters that the text has without a break, if those are enough to report."""


class CommonLetters:
    """The length of the longest common subsequence. A small commit gets it without the import of rapidfuzz."""

    def __init__(self, bulk: bool = False) -> None:
        self.count: Callable[[str, str], int] = self._count_in_python
        self._letters_seen = _LETTERS_WORTH_AN_IMPORT if bulk else 0

    def _count_in_python(self, text: str, pattern: str) -> int:
        self._letters_seen += len(pattern) + len(text)
        if self._letters_seen > _LETTERS_WORTH_AN_IMPORT:
            from rapidfuzz.distance import LCSseq

            self.count = LCSseq.similarity
            return self.count(text, pattern)

        # One bit for each of the pattern's letters; those that end up cleared are in the subsequence.
        places: dict[str, int] = {}
        for place, letter in enumerate(pattern):
            places[letter] = places.get(letter, 0) | 1 << place
        everything = (1 << len(pattern)) - 1
        unmatched = everything
        for letter in text:
            matches = unmatched & places.get(letter, 0)
            unmatched = (unmatched + matches) | (unmatched - matches)
        return len(pattern) - (unmatched & everything).bit_count()


class Middle(NamedTuple):
    """The middle of a question's own letters. Any half of them has the letters before it, or those after it."""

    own: range
    offset: int
    before: str
    after: str


def middle_of(pattern: Pattern, own: range) -> Middle | None:
    """None if no part of the pattern is ever reported."""
    if pattern.width < LEAST_PART or pattern.is_answer:
        return None
    offset = (own.start + own.stop) // 2
    probe = min(_PROBE, offset)
    return Middle(own, offset, pattern.letters[offset - probe : offset], pattern.letters[offset : offset + probe])


def unbroken_part(pattern: Pattern, middle: Middle, letters: str, origin: int) -> range | None:
    """The pattern's letters that the text repeats from ``origin`` without a break, if they are enough to report."""
    at = origin + middle.offset
    if at < 0 or not (letters.startswith(middle.after, at) or letters.endswith(middle.before, 0, at)):
        return None

    text = pattern.letters
    own = middle.own
    start = middle.offset
    while start > max(0, -origin) and letters[origin + start - 1 : origin + start] == text[start - 1]:
        start -= 1
    end = middle.offset
    while end < len(text) and letters[origin + end : origin + end + 1] == text[end]:
        end += 1

    of_its_own = text[max(start, own.start) : min(end, own.stop)]
    counted = text[start:end] if 2 * (end - start) >= len(text) else of_its_own
    if 2 * len(of_its_own) >= len(own) and width(counted) >= LEAST_PART:
        return range(start, end)
    return None
