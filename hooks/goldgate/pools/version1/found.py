"""What each of the readers yields."""

from typing import NamedTuple


class Found(NamedTuple):
    line: int
    id: str | int | None
    text: str
