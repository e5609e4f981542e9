"""A Golden question."""

from typing import NamedTuple


class Question(NamedTuple):
    pool: str
    line: int
    id: str | int
    """Its own id or, if it has none, its number in the pool."""
    text: str


class Found(NamedTuple):
    """A question as a format's reader finds it, before it is numbered."""

    line: int
    id: str | int | None
    text: str
