"""Lines and columns of a text."""

from bisect import bisect_right
from itertools import accumulate


def unix_lines(text: str) -> str:
    """Make every line ending a ``\\n``."""
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Lines:
    """Turns offsets in a text into lines and columns."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self._text = text
        self._first_line = first_line
        self._starts: list[int] = []
        self._used_before = False

    def locate(self, offset: int) -> tuple[int, int]:
        # Most texts are asked once, and counting is then cheaper than listing where each line starts.
        if not self._used_before:
            self._used_before = True
            line = self._first_line + self._text.count("\n", 0, offset)
            column = offset - self._text.rfind("\n", 0, offset)
            return line, column

        if not self._starts:
            lengths = (len(line) + 1 for line in self._text.split("\n"))
            self._starts = [0, *accumulate(lengths)]
        index = bisect_right(self._starts, offset) - 1
        return self._first_line + index, offset - self._starts[index] + 1
