"""Users' text in Markdown that we write: it stays text."""

import re
from collections.abc import Iterable

from goldgate.core.quoting import printable


def inline(value: object) -> str:
    """One line in which nothing is markup, a link, a mention or a table's edge."""
    text = re.sub(r"[\\`*\[\]|~$!#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(" ".join(str(value).split())))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # GitHub makes links of these even when they are escaped; a word joiner inside stops it.
    return re.sub(r"(?i)@(?=\w)|:(?=//)|\bwww(?=\.)", r"\g<0>&#8288;", text)


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> list[str]:
    heads = [inline(each) for each in headings]
    lines = [heads, ["---"] * len(heads), *([inline(cell) for cell in row] for row in rows)]
    return [f"| {' | '.join(cells)} |" for cells in lines]


def fenced(text: str) -> list[str]:
    fence = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return [f"{fence}text", text, fence]
