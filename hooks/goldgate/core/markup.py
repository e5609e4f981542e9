"""Putting users' text into Markdown so that none of it is taken for markup."""

import re
from collections.abc import Iterable, Sequence

from goldgate.core.quoting import printable

# An underscore between two letters or digits is no markup, and is left alone.
_MARKUP = r"[\\`*\[\]|~$!#]|(?<![^\W_])_|_(?![^\W_])"
_START_OF_LINK = r"(?i)@(?=\w)|:(?=//)|\bwww(?=\.)"
_WORD_JOINER = "&#8288;"


def inline(value: object) -> str:
    """One line in which nothing is markup, a link, a mention or a table's edge."""
    one_line = " ".join(str(value).split())
    text = re.sub(_MARKUP, r"\\\g<0>", printable(one_line))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # GitHub makes links of these even when they are escaped; a word joiner inside stops it.
    return re.sub(_START_OF_LINK, rf"\g<0>{_WORD_JOINER}", text)


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> list[str]:
    lines = [_table_line(headings), _table_line(["---"] * len(headings))]
    for row in rows:
        lines.append(_table_line(row))
    return lines


def _table_line(cells: Iterable[object]) -> str:
    joined = " | ".join(inline(cell) for cell in cells)
    return f"| {joined} |"


def fenced(text: str) -> list[str]:
    """A code block whose fence is longer than any run of backticks in the text."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return [f"{fence}text", text, fence]
