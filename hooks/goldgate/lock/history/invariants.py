"""What one version of the lock demands of all later ones, and whether a later one meets it.

docs/development.md explains the idea.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from goldgate.lock.lockfile import ClosedSet, FrozenFile, Lock, Record, Subject, member_name


class Departures(NamedTuple):
    """How many records of each kind a file or a set has. A path can be retired and frozen anew, so they add up."""

    retirements: int
    moves: int


class StaysFrozen(NamedTuple):
    """This file keeps its content, and its pool mark if it has one, until a later record retires or moves it."""

    subject: FrozenFile
    departures: Departures
    """Those that it had when it was frozen. They do not release it."""
    is_pool: bool


class StaysClosed(NamedTuple):
    """This set gains no member until a later record retires or moves it."""

    subject: ClosedSet
    departures: Departures
    members: frozenset[str]


class StaysRecorded(NamedTuple):
    """This record stays for good, and at least this many times."""

    record: Record
    times: int


StaysInLock = StaysFrozen | StaysClosed
Invariant = StaysFrozen | StaysClosed | StaysRecorded


class LockIndex:
    """One version of the lock, with its records indexed."""

    def __init__(self, lock: Lock) -> None:
        self.lock = lock
        self.records = Counter(lock.records)
        self._retirements = Counter(retirement.subject for retirement in lock.retired)
        self._targets: dict[Subject, list[str]] = defaultdict(list)
        self._sources: dict[str, list[str]] = defaultdict(list)
        for move in lock.moved:
            self._targets[move.subject].append(move.to)
            self._sources[move.to].append(move.subject.path)

    # What this version demands

    def stays_frozen(self, path: str) -> StaysFrozen:
        entry = self.lock.files[path]
        subject = FrozenFile(path, entry.sha256)
        return StaysFrozen(subject, self._departures(subject), entry.is_pool)

    def stays_closed(self, folder: str) -> StaysClosed:
        subject = ClosedSet(folder)
        return StaysClosed(subject, self._departures(subject), self._members(folder))

    def _departures(self, subject: Subject) -> Departures:
        return Departures(self._retirements.get(subject, 0), len(self._targets.get(subject, ())))

    def _members(self, folder: str) -> frozenset[str]:
        frozen = [member_name(folder, path) for path in self.lock.files_in(folder)]
        retired = self.lock.sets[folder]
        return frozenset(frozen + retired)

    # Whether it meets what an earlier version demands

    def meets(self, invariant: Invariant) -> bool:
        if isinstance(invariant, StaysRecorded):
            return self.records[invariant.record] >= invariant.times
        if self._is_retired(invariant):
            return True
        return any(self._is_intact_at(invariant, path) for path in self.current_paths(invariant))

    def releases(self, invariant: StaysInLock) -> bool:
        """Whether a later record has taken the subject from its path, and nothing was lost on the way."""
        before = invariant.departures
        now = self._departures(invariant.subject)
        has_departed = now.retirements > before.retirements or now.moves > before.moves
        return has_departed and self.meets(invariant)

    def _is_retired(self, invariant: StaysInLock) -> bool:
        """Whether it has been retired since, at its own path or at one that it was moved to."""
        subject = invariant.subject
        if self._retirements.get(subject, 0) > invariant.departures.retirements:
            return True
        return any(path != subject.path and subject.at(path) in self._retirements for path in self.moved_to(invariant))

    def _is_intact_at(self, invariant: StaysInLock, path: str) -> bool:
        if isinstance(invariant, StaysClosed):
            return not self.unlisted_members(invariant, path)
        return self.lock.files[path].is_pool or not invariant.is_pool

    # Where its subject is now

    def moved_to(self, invariant: StaysInLock) -> list[str]:
        """Every path that it has been moved to since, over any number of moves."""
        subject = invariant.subject
        targets = self._targets.get(subject, ())
        if len(targets) <= invariant.departures.moves:
            return []
        reached = list(dict.fromkeys(targets))
        for path in reached:  # The list grows while it is walked.
            for target in self._targets.get(subject.at(path), ()):
                if target not in reached:
                    reached.append(target)
        return reached

    def current_paths(self, invariant: StaysInLock) -> list[str]:
        """Where this version holds it. Empty if it was retired or lost."""
        if self._is_retired(invariant):
            return []
        subject = invariant.subject
        paths = self.moved_to(invariant) or [subject.path]
        return [path for path in paths if self.lock.holds(subject.at(path))]

    def last_known_path(self, invariant: StaysInLock) -> str:
        """Where this version holds it or, if it is lost, should."""
        paths = self.current_paths(invariant) or self.moved_to(invariant) or [invariant.subject.path]
        return paths[-1]

    # What has got into a closed set

    def unlisted_members(self, invariant: StaysClosed, folder: str) -> list[str]:
        """The paths that this version has in the set, now at ``folder``, and that were never members by any name."""
        original_paths = {f"{invariant.subject.path}/{name}" for name in invariant.members}
        unlisted = []
        for name in self._members(folder) - invariant.members:
            path = f"{folder}/{name}"
            if original_paths.isdisjoint(self._moved_from(path)):
                unlisted.append(path)
        return sorted(unlisted)

    def all_unlisted_members(self, invariants: Iterable[Invariant]) -> set[str]:
        """Those of every closed set among ``invariants``, wherever it is now."""
        unlisted: set[str] = set()
        for invariant in invariants:
            if isinstance(invariant, StaysClosed):
                for folder in self.current_paths(invariant):
                    unlisted.update(self.unlisted_members(invariant, folder))
        return unlisted

    def _moved_from(self, path: str) -> list[str]:
        """``path``, and every path from which something was moved to it, over any number of moves."""
        reached = [path]
        for target in reached:  # The list grows while it is walked.
            for source in self._sources.get(target, ()):
                if source not in reached:
                    reached.append(source)
        return reached
