"""The block of YAML at the top of a Markdown or prompt file."""

import re
from typing import NamedTuple

DASHES = "---"

_BEFORE_OPENING = r"(?:[ \t]*+(?:#.*+)?\n)*+"


class FrontMatter(NamedTuple):
    yaml: str
    first_line: int
    body: str


def front_matter(text: str, fence: str = DASHES) -> FrontMatter | None:
    """Split off the block between two lines that match ``fence``. Blank lines and ``#`` lines may come before it."""
    opening = re.match(rf"{_BEFORE_OPENING}(?:{fence})[ \t]*\n", text)
    if opening is None:
        return None
    closing = re.compile(rf"(?m)^(?:{fence})[ \t]*$\n?").search(text, opening.end())
    if closing is None:
        return None
    return FrontMatter(
        yaml=text[opening.end() : closing.start()],
        first_line=opening[0].count("\n") + 1,
        body=text[closing.end() :],
    )
