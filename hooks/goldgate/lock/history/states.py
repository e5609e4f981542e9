"""The invariants in force after each commit, kept between runs so that only new commits are replayed."""

import io
import pickle
from itertools import islice
from typing import Any, NamedTuple

from goldgate.core import cache
from goldgate.lock.history.invariants import Invariant

_CACHE = "states-1"
"""Raise its number whenever an invariant changes its fields or its meaning."""
_MOST_COMMITS = 20_000
_MOST_TIPS = 20
_OWN_MODULES = (
    "goldgate.lock.history.invariants",
    "goldgate.lock.history.records",
    "goldgate.lock.history.states",
    "goldgate.lock.lockfile",
    "goldgate.pools.question",
)

Invariants = dict[Invariant, str]
"""Each invariant in force, with the commit that brought it in."""


class Versions(NamedTuple):
    """The versions of the lock that a commit has, or had last."""

    oid: str | None = None
    """The blob id of its own lock."""
    last_commit: str | None = None
    """The commit that brought in that lock or, if it has none, the last one before it."""
    last_readable_oid: str | None = None


class State(NamedTuple):
    """Most commits share their parent's state. The others keep just how theirs differs."""

    versions: Versions
    parent: int | None
    dropped: list[Invariant]
    added: Invariants


class States:
    """Numbered states. Number 0 is that before the first commit."""

    def __init__(self) -> None:
        self.by_commit: dict[str, int] = {}
        self.tips: list[str] = []
        """Commits whose whole history has been replayed, the latest last."""
        self._states = [State(Versions(), None, [], {})]
        self._latest: tuple[int, Invariants] = (0, {})

    def versions(self, number: int) -> Versions:
        return self._states[number].versions

    def invariants(self, number: int) -> Invariants:
        """The result is shared, and must not be changed."""
        latest_number, latest = self._latest
        if number == latest_number:
            return latest
        chain = []
        current: int | None = number
        while current is not None and current != latest_number:
            chain.append(self._states[current])
            current = self._states[current].parent

        invariants = {} if current is None else dict(latest)
        for state in reversed(chain):
            for invariant in state.dropped:
                del invariants[invariant]
            invariants |= state.added
        self._latest = (number, invariants)
        return invariants

    def add(self, parent: int, versions: Versions, invariants: Invariants) -> int:
        """Return the number of this state, which is the parent's if nothing differs."""
        inherited = self.invariants(parent)
        dropped = [invariant for invariant in inherited if invariant not in invariants]
        added = {invariant: commit for invariant, commit in invariants.items() if inherited.get(invariant) != commit}
        if not dropped and not added and versions == self.versions(parent):
            return parent
        self._states.append(State(versions, parent, dropped, added))
        self._latest = (len(self._states) - 1, invariants)
        return len(self._states) - 1

    def remember(self, git_dir: str) -> None:
        """A branch that starts from an older commit than those kept here costs one whole replay."""
        older = max(0, len(self.by_commit) - _MOST_COMMITS)
        by_commit = dict(islice(self.by_commit.items(), older, None))
        cache.remember(git_dir, _CACHE, pickle.dumps((by_commit, self.tips[-_MOST_TIPS:], self._states)))

    @classmethod
    def recall(cls, git_dir: str) -> "States":
        states = cls()
        if data := cache.recall(git_dir, _CACHE):
            try:
                states.by_commit, states.tips, states._states = _RecordsOnly(io.BytesIO(data)).load()
            except (pickle.UnpicklingError, AttributeError, TypeError):
                return cls()
        return states


class _RecordsOnly(pickle.Unpickler):
    """Builds our named tuples, and calls nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name) if module in _OWN_MODULES else None
        if not (isinstance(found, type) and issubclass(found, tuple)):
            raise pickle.UnpicklingError(name)
        return found
