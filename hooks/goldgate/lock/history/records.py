"""Following a file or a closed set through one lock's amendments, moves and retirements."""

from collections import Counter, defaultdict
from typing import NamedTuple

from goldgate.lock.lockfile import Amendment, FrozenFile, Lock, Move, Record, Subject


class Since(NamedTuple):
    """A point among a subject's records. Those before it belong to an earlier life of the same path."""

    step: int
    """That of the last record that names its path."""
    retirements: int
    moves: int
    """Records of version 1 have no step, so they are counted."""


class Fate(NamedTuple):
    """What the later records have made of a subject."""

    ends: list[Subject]
    """Where they leave it, and with which content. Two branches may each have given it an end."""
    is_retired: bool
    """It was retired, or lost from its closed set."""
    has_changed: bool


class Records:
    def __init__(self, lock: Lock) -> None:
        self.counts = Counter(lock.records)
        self.subjects: set[Subject] = set()
        """All that a record starts from."""
        self._successors: dict[Subject, list[tuple[int, Subject | None]]] = defaultdict(list)
        self._last_step: dict[str, int] = defaultdict(int)
        self._sources: dict[str, list[str]] = defaultdict(list)
        self._last_gain: dict[str, int] = {}
        self._last_arrival: dict[str, int] = {}
        self._last_loss: dict[str, int] = {}
        self._version_1_retirements: Counter[Subject] = Counter()
        self._version_1_targets: dict[Subject, list[Subject]] = defaultdict(list)
        for record in sorted(lock.records, key=lambda record: record.stamp.step):
            self._add(record)

    def _add(self, record: Record) -> None:
        step = record.stamp.step
        before, after = _before_and_after(record)
        self._last_step[record.path] = step
        if isinstance(record, Move):
            self._last_step[record.to] = step
            self._last_arrival[record.to] = step
            self._sources[record.to].append(record.path)
        elif isinstance(record, Amendment) and after is None:
            self._last_loss[record.path] = step

        if before is None:
            self._last_gain[record.path] = step
            self._last_arrival[record.path] = step
            return
        self.subjects.add(before)
        if step:
            self._successors[before].append((step, after))
        elif after:
            self._version_1_targets[before].append(after)
        else:
            self._version_1_retirements[before] += 1

    def now(self, subject: Subject) -> Since:
        return Since(
            step=self._last_step.get(subject.path, 0),
            retirements=self._version_1_retirements.get(subject, 0),
            moves=len(self._version_1_targets.get(subject, ())),
        )

    def fate(self, subject: Subject, since: Since) -> Fate:
        if subject not in self.subjects:
            return Fate([subject], is_retired=False, has_changed=False)

        # Records of version 1 come first, since the release that writes them cannot read a lock with steps.
        moved_to = self._moved_in_version_1(subject, since)
        is_retired = self._version_1_retirements[subject] > since.retirements
        is_retired |= any(target != subject and target in self._version_1_retirements for target in moved_to)

        ends = []
        starts = moved_to or [subject]
        reached = [(since.step, start) for start in starts]
        seen = set(reached)
        for step, current in reached:  # The list grows while it is walked.
            later = [successor for successor in self._successors.get(current, ()) if successor[0] > step]
            if not later:
                ends.append(current)
            for later_step, successor in later:
                if successor is None:
                    is_retired = True
                elif (later_step, successor) not in seen:
                    seen.add((later_step, successor))
                    reached.append((later_step, successor))
        has_changed = is_retired or bool(moved_to) or len(reached) > len(starts)
        return Fate(list(dict.fromkeys(ends)), is_retired, has_changed)

    def _moved_in_version_1(self, subject: Subject, since: Since) -> list[Subject]:
        """Every place that it has been moved to, over any number of moves. Their order is not known."""
        targets = self._version_1_targets.get(subject, [])
        if len(targets) <= since.moves:
            return []
        reached = list(dict.fromkeys(targets))
        for current in reached:  # The list grows while it is walked.
            for target in self._version_1_targets.get(current, ()):
                if target not in reached:
                    reached.append(target)
        return reached

    def moved_from(self, path: str) -> list[str]:
        """``path``, and every path from which something was moved to it, over any number of moves."""
        reached = [path]
        for target in reached:  # The list grows while it is walked.
            for source in self._sources.get(target, ()):
                if source not in reached:
                    reached.append(source)
        return reached

    def was_gained(self, path: str, since: Since) -> bool:
        return self._last_gain.get(path, 0) > since.step

    def last_loss(self, path: str) -> int:
        return self._last_loss.get(path, 0)

    def stays_lost(self, path: str, since: Since) -> bool:
        """Whether a closed set has lost the member at this path, and nothing has taken its place."""
        return self.last_loss(path) > max(since.step, self._last_arrival.get(path, 0))


def _before_and_after(record: Record) -> tuple[Subject | None, Subject | None]:
    if isinstance(record, Amendment):
        before = FrozenFile(record.path, record.old_sha256) if record.old_sha256 else None
        after = FrozenFile(record.path, record.new_sha256) if record.new_sha256 else None
        return before, after
    if isinstance(record, Move):
        return record.subject, record.subject.at(record.to)
    return record.subject, None
