"""A stretch of scanned text: its letters, and the punctuation between them that shows where sentences end."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import compress, count

from goldgate.leak.match.normalise import fold, unescape
from goldgate.leak.match.pattern import FREE

_GROUP = (
    rf"\([^()]{{1,{2 * FREE}}}\)|\[[^\[\]]{{1,{2 * FREE}}}\]|"
    + "|".join(
        rf"{pair[0]}[^{pair}]{{1,{2 * FREE}}}{pair[1]}"
        for pair in ("【】", "「」", "『』", "〔〕", "〈〉", "《》", "“”", "<>")
    )
    + rf"|\{{[^{{}}]{{1,{2 * FREE}}}\}}"
)
_GROUPS = re.compile(f"(?=({_GROUP}))")
_BRANCH = re.compile(r"(?<=[条項号])(?:の[0-9一二三四五六七八九十]+)+")

# What parts cells, strings and sentences. A comma before a space, a dot inside a number and an apostrophe do not.
_BREAK = r"""[\n\t。?!|"`]|[,;](?! )|\.(?![a-z0-9])|(?<![a-z0-9])'|'(?![a-z0-9])"""
_OPENS = re.compile(rf"""{_BREAK}|[:>=#「『“‘«(\[{{]|//|(?<=[frbu])'(?<![a-z]{{3}}')""")
_CLOSES = re.compile(rf"{_BREAK}|[<」』”»#]|’(?![a-z])")
_MARKER = re.compile(
    r"(?:[(\[【〔][^\n)\]】〕]{1,40}[)\]】〕]|(?:[a-z]{1,12}[-_]?|問|質問|設問)?\d+(?:[-_.]\d+)*(?:[.)、]|\s)"
    r"|[a-zア-ン][).]|(?:q|質問|問|例)\s)\W*$"
)
_NOTE = re.compile(rf"[ *_]*(?:{_GROUP})")


class Passage:
    def __init__(self, raw: str) -> None:
        text = unescape(raw)
        if not text.isascii():
            # Folding would turn these into the comma between cells, and into a bare digit.
            text = re.sub("[①-⑳]", r"\g<0>)", text.replace("，", "、"))
        self.plain = fold(text)
        self.letters = "".join(filter(str.isalnum, self.plain))

    @cached_property
    def _offsets(self) -> list[int]:
        return list(compress(count(), map(str.isalnum, self.plain)))

    def insertions(self, start: int, end: int) -> list[range]:
        """The letters of each short bracketed group between two letters."""
        offsets = self._offsets
        groups = _GROUPS.finditer(self.plain, offsets[start], offsets[end - 1] + 1) if start < end else ()
        spans = (range(bisect_left(offsets, group.start()), bisect_left(offsets, group.end(1))) for group in groups)
        return [span for span in spans if 0 < len(span) <= FREE]

    def branch_numbers(self) -> set[int]:
        """The letters of の2 in 第3条の2, which belong to the number that fills 第○条."""
        return {index for match in _BRANCH.finditer(self.letters) for index in range(*match.span())}

    def _gap(self, index: int) -> tuple[int, int]:
        """The offsets of what stands before the letter with this index."""
        start = self._offsets[index - 1] + 1 if index else 0
        return start, self._offsets[index] if index < len(self.letters) else len(self.plain)

    def _has(self, marks: re.Pattern[str], start: int, end: int) -> bool:
        match = marks.search(self.plain, start, end + 1)
        return match is not None and match.start() < end

    def opens_at(self, index: int) -> bool:
        """Whether a string, cell, line, sentence or quotation begins at this letter, perhaps after a marker."""
        start, end = self._gap(index)
        if index == 0 or self._has(_OPENS, start, end):
            return True
        marker = _MARKER.search(self.plain, max(0, start - 44), end) if start < end else None
        if marker is None:
            return False
        before = re.search(r"\W*$", self.plain[max(0, marker.start() - 80) : marker.start()])
        gap = marker.start() - len(before[0] if before else "")
        return gap == 0 or self._has(_OPENS, gap, marker.start())

    def closes_at(self, index: int) -> bool:
        """Whether one ends before this letter, perhaps with a bracketed note."""
        start, end = self._gap(index)
        if index == len(self.letters) or self._has(_CLOSES, start, end):
            return True
        note = _NOTE.match(self.plain, start)
        rest = re.compile(r"\W*").match(self.plain, note.end()) if note else None
        return rest is not None and (rest.end() == len(self.plain) or self._has(_CLOSES, *rest.span()))

    def is_filler(self, start: int, end: int) -> bool:
        """Whether these letters can stand for a placeholder: they are few, and within one sentence."""
        between = self.plain[self._gap(start)[0] : self._gap(end)[1]] if start < end else ""
        return end - start <= FREE and not re.search(r"[。?!|]|\. |\n\s*\n|\"[,:]", between)
