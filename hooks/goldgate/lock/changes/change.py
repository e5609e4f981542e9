"""One change to what is guarded."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

Kind = Literal["frozen", "amended", "moved", "retired", "allowed", "disallowed", "policy", "hooks"]


class PoolPaths(NamedTuple):
    """Where a pool was and where it is; None if it was none, or is none."""

    before: str | None
    after: str | None


class Change(NamedTuple):
    kind: Kind
    path: str
    reason: str | None
    summary: str
    """What has happened, as words that follow the path."""
    data: Mapping[str, Any]
    weakens: bool = False
    """Whether less is guarded than before, or something else."""
    pool: PoolPaths | None = None
    """Set where the questions are worth comparing."""
    details: Sequence[str] = ()
