"""Whether a term is in an answer: by plain substring, in which ``○○`` stands for a few characters."""

import re
from collections.abc import Iterable
from functools import lru_cache

_FEW = 12


@lru_cache(maxsize=4096)
def _pattern(term: str) -> re.Pattern[str]:
    first, *rest = map(re.escape, re.split("[○◯]+|〇{2,}", term))
    # Each hole is closed for good once the text after it is found, so many holes cannot multiply the work.
    return re.compile(first + "".join(f"(?>[^\n。]{{1,{_FEW}}}?{part})" for part in rest))


def hits(terms: Iterable[str], answer: str) -> list[str]:
    return [term for term in terms if term and _pattern(term).search(answer)]


def highlighted(terms: Iterable[str], answer: str) -> list[tuple[str, bool]]:
    """The whole answer in stretches, each with whether it belongs to a term."""
    stretches, done = [], 0
    for start, end in sorted(match.span() for term in terms if term for match in _pattern(term).finditer(answer)):
        if start > done:
            stretches.append((answer[done:start], False))
        if end > done:
            stretches.append((answer[max(start, done) : end], True))
            done = end
    return [*stretches, (answer[done:], False)]
