"""A question as the matcher sees it, and its seeds: the exact stretches by which it is looked for."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from math import ceil
from operator import itemgetter

from ahocorasick_rs import BytesAhoCorasick

from goldgate.leak.match.normalise import fold, letter_bytes, unescape

COPY = 95.0
SIMILAR = 85.0
FREE = 40
"""The longest filler, and the longest bracketed insertion, that costs nothing."""

_NUMERALS = "一二三四五六七八九十百千"
# 〇 among numerals is a zero, and braces after \command, ^, _ or } are LaTeX's.
_PLACEHOLDER = re.compile(
    rf"[○◯]+|(?<![{_NUMERALS}〇])〇+(?![{_NUMERALS}〇])|\{{\{{ ?[\w.]{{1,40}} ?\}}\}}"
    r"|(\\[a-z]+\{|[\^_}]\{)|\{[^\W\d][\w.]{0,40}\}"
)
_WIDE = re.compile("[\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]")
_SHORT = 40
_STOCK = 100


class Pattern:
    __slots__ = ("data", "least", "parts", "reach", "reach_bytes", "short", "text", "wide")

    def __init__(self, question: str) -> None:
        raw_parts = _split(question)
        self.parts = [letter_bytes(part).decode() for part in raw_parts]
        """The normalised text between its placeholders."""
        self.text = "".join(self.parts)
        self.data = self.text.encode()
        self.wide = 0 if self.text.isascii() else len(_WIDE.findall(self.text))
        self.short = len(self.text) < _SHORT and _width(self, " ".join(raw_parts)) < _SHORT
        self.least = ceil(len(self.text) * SIMILAR / 100)
        """How many of its letters a similar text has, in order."""
        self.reach = len(self.text) - self.least + FREE * len(self.parts)
        """How far edits, fillers and an insertion can push a letter from where it is expected."""
        self.reach_bytes = self.reach * (1 if self.text.isascii() else 3)


def _split(question: str) -> list[str]:
    if question.isascii() and "{" not in question:
        return [question]
    return _PLACEHOLDER.sub(lambda match: match[1] or "\0", fold(unescape(question)).replace("\0", " ")).split("\0")


def _width(pattern: Pattern, text: str) -> int:
    """Its length in Latin characters. A Japanese one counts for two, and so does a digit beside it."""
    if pattern.wide:
        return len(pattern.text) + pattern.wide + sum(map(str.isdigit, pattern.text))
    return len(" ".join(re.findall(r"[^\W_]+", text)))


def _possible_seeds(pattern: Pattern) -> list[tuple[bytes, int]]:
    """Cut the question into seeds, each with its offset in bytes. An edit spoils one, and one intact is enough."""
    length = len(pattern.text)
    size = min(max(length // 6, 3), 6) if pattern.wide * 2 > length else min(max(length // 6, 6), 12)
    seeds, offset = [], 0
    longest = max(pattern.parts, key=len)
    for part in pattern.parts:
        number = len(part) // size or int(part is longest)
        cuts = [len(part) * index // number for index in range(number + 1)] if number else [0]
        at = offset
        for start, end in pairwise(cuts):
            seeds.append((part[start:end].encode(), at))
            at += len(seeds[-1][0])
        offset += len(part.encode())
    return seeds


def choose_seeds(patterns: Sequence[Pattern]) -> dict[bytes, list[tuple[int, int]]]:
    """Map each seed to the patterns that it belongs to, by number, and its offset in each.

    A seed that questions share is a stock phrase, and would be all over the scanned text too. So a question
    keeps its unique seeds, and of the others only as many as it takes for one to outlast the edits of a copy.
    """
    cut = [_possible_seeds(pattern) if pattern.text else [] for pattern in patterns]
    distinct = list({seed: None for seed, _ in chain.from_iterable(cut)})
    pool = b" ".join(pattern.data for pattern in patterns)
    counts = Counter(map(itemgetter(0), BytesAhoCorasick(distinct).find_matches_as_indexes(pool, overlapping=True)))
    # A run such as 000000 counts as stock too: a table of numbers would match it at every position.
    uses = {seed: counts[at] + _STOCK * (seed[2:] == seed[:-2]) for at, seed in enumerate(distinct)}
    seeds: dict[bytes, list[tuple[int, int]]] = {}
    for number, (pattern, possible) in enumerate(zip(patterns, cut, strict=True)):
        needed = len(pattern.text) // 20 + 2
        for rank, (seed, offset) in enumerate(sorted(possible, key=lambda cut: uses[cut[0]])):
            if uses[seed] == 1 or rank == 0 or (rank < needed and uses[seed] <= _STOCK):
                seeds.setdefault(seed, []).append((number, offset))
    return seeds
