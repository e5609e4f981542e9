"""The block of YAML at the top of a Markdown or prompt file."""

import re
from typing import NamedTuple

_OPENING = r"(?:[ \t]*+(?:#.*+)?\n)*+---[ \t]*\n"
_CLOSING = r"(?m)^---[ \t]*$\n?"


class FrontMatter(NamedTuple):
    yaml: str
    first_line: int
    body: str


def front_matter(text: str) -> FrontMatter | None:
    """Split off the block between two ``---`` lines at the top. Blank lines and ``#`` lines may come before it."""
    opening = re.match(_OPENING, text)
    if opening is None:
        return None
    closing = re.compile(_CLOSING).search(text, opening.end())
    if closing is None:
        return None
    return FrontMatter(
        yaml=text[opening.end() : closing.start()],
        first_line=opening[0].count("\n") + 1,
        body=text[closing.end() :],
    )
