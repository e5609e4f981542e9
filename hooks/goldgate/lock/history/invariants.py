"""What one version of the lock promises about all later ones, and whether a later one keeps it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from goldgate.lock.lockfile import Lock, Move, Retirement

Subject = tuple[str, str | None]
"""A path with its digest; a closed set has None."""


class Frozen(NamedTuple):
    """This file, pool mark or closed set stays until it is retired or moved."""

    path: str
    sha256: str | None
    exits: tuple[int, int]
    """How often it had been retired and moved away before. Only a later record releases it."""
    questions: bool = False
    members: frozenset[str] = frozenset()


class Recorded(NamedTuple):
    """This record stays for good, and at least this many times."""

    record: Move | Retirement
    times: int


Promise = Frozen | Recorded


class Ledger:
    """One version of the lock, indexed for questions about promises."""

    def __init__(self, lock: Lock) -> None:
        self.lock = lock
        self.records: Counter[Move | Retirement] = Counter([*lock.moved, *lock.retired])
        self._retired: Counter[Subject] = Counter((each.path, each.sha256) for each in lock.retired)
        self._moves: dict[Subject, list[str]] = defaultdict(list)
        self._sources: dict[str, list[str]] = defaultdict(list)
        for move in lock.moved:
            self._moves[move.path, move.sha256].append(move.to)
            self._sources[move.to].append(move.path)

    def exits(self, subject: Subject) -> tuple[int, int]:
        return self._retired.get(subject, 0), len(self._moves.get(subject, ()))

    def holds(self, path: str, sha256: str | None) -> bool:
        if sha256 is None:
            return path in self.lock.sets
        return path in self.lock.files and self.lock.files[path].sha256 == sha256

    def keeps(self, promise: Promise) -> bool:
        if isinstance(promise, Recorded):
            return self.records[promise.record] >= promise.times
        homes = self.homes(promise)
        return homes is None or any(self._intact(promise, home) for home in homes)

    def releases(self, promise: Frozen) -> bool:
        """Whether it has left its path by a recorded way."""
        retired, moved = self.exits((promise.path, promise.sha256))
        return (retired > promise.exits[0] or moved > promise.exits[1]) and self.keeps(promise)

    def homes(self, promise: Frozen) -> list[str] | None:
        """Where the lock holds it now, moves followed; None if it was retired."""
        path, sha256 = promise.path, promise.sha256
        trail = self.trail(promise)
        if self._retired[path, sha256] > promise.exits[0]:
            return None
        if any(self._retired[each, sha256] for each in trail if each != path):
            return None
        return [each for each in trail or [path] if self.holds(each, sha256)]

    def trail(self, promise: Frozen) -> list[str]:
        """The paths that it has been moved to since the promise was made."""
        targets = self._moves.get((promise.path, promise.sha256), ())
        reached = list(dict.fromkeys(targets)) if len(targets) > promise.exits[1] else []
        for each in reached:
            reached += [to for to in dict.fromkeys(self._moves.get((each, promise.sha256), ())) if to not in reached]
        return reached

    def _intact(self, promise: Frozen, home: str) -> bool:
        if promise.sha256 is None:
            return not self.intruders(promise, home)
        return self.lock.files[home].questions or not promise.questions

    def members(self, folder: str) -> frozenset[str]:
        prefix = folder + "/"
        frozen = (path[len(prefix) :] for path in self.lock.files if path.startswith(prefix))
        return frozenset((*frozen, *self.lock.sets[folder]))

    def intruders(self, closed: Frozen, home: str) -> list[str]:
        """The paths that the lock lists in a closed set and that are no member of it, by any earlier name."""
        newcomers = (f"{home}/{name}" for name in self.members(home) - closed.members)
        originals = {f"{closed.path}/{name}" for name in closed.members}
        return sorted(path for path in newcomers if originals.isdisjoint(self._earlier_names(path)))

    def all_intruders(self, promises: Iterable[Promise]) -> set[str]:
        """The intruders of every closed set among ``promises``, wherever it is now."""
        closed = (each for each in promises if type(each) is Frozen and each.sha256 is None)
        return {path for each in closed for home in self.homes(each) or () for path in self.intruders(each, home)}

    def _earlier_names(self, path: str) -> list[str]:
        names = [path]
        for name in names:
            names += [source for source in self._sources.get(name, ()) if source not in names]
        return names

    def promises(self, paths: Iterable[str]) -> Iterator[Frozen]:
        """What the entries at ``paths`` promise."""
        for path in paths:
            entry = self.lock.files[path]
            yield Frozen(path, entry.sha256, self.exits((path, entry.sha256)), entry.questions)

    def set_promise(self, folder: str) -> Frozen:
        return Frozen(folder, None, self.exits((folder, None)), members=self.members(folder))
