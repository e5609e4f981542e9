"""A Golden question."""

from typing import NamedTuple


class Question(NamedTuple):
    pool: str
    line: int | None
    id: str | int
    """Its own id or, if it has none, its number in the pool."""
    text: str
    answer: str | None = None
    location: str | None = None
    """Its place in a pool that has no lines, such as ``Sheet1!B7``."""

    @property
    def place(self) -> str:
        return f"{self.pool}:{self.location or self.line}"


class Found(NamedTuple):
    """A question as a format's reader finds it, before it is numbered."""

    line: int
    id: str | int | None
    text: str
