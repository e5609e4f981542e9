"""Which files are not searched, and which uses are not reported."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from goldgate.core.git import Repo
from goldgate.core.globs import glob_covers
from goldgate.core.paths import nfc
from goldgate.lock.lockfile import LOCK, Allowance, Lock, QuestionAllowance


class Pair(NamedTuple):
    """A file and a question: what a `QuestionAllowance` allows."""

    path: str
    pool: str
    question_sha256: str | None
    rule: str | None
    """The warning that the use gets; None for a copy."""

    @classmethod
    def allowed_by(cls, allowance: QuestionAllowance) -> "Pair":
        return cls(allowance.path, allowance.pool, allowance.question_sha256, allowance.rule)

    @property
    def as_copy(self) -> "Pair":
        """An allowance for this covers every use of the question in the file."""
        return self._replace(rule=None)


class Exemptions:
    def __init__(self, repo: Repo, lock: Lock, allowances: Iterable[Allowance]) -> None:
        self._repo = repo
        self._own_files = {LOCK, *lock.pools}
        self._globs = []
        self._pairs = set()
        for allowance in allowances:
            if isinstance(allowance, QuestionAllowance):
                self._pairs.add(Pair.allowed_by(allowance))
            else:
                self._globs.append(allowance.path)

    def cover_file(self, name: str) -> bool:
        """The lock and the pools, files that may use any question, and links, whose target has its own name."""
        path = nfc(name)
        if path in self._own_files:
            return True
        if any(glob_covers(glob, path) for glob in self._globs):
            return True
        return os.path.islink(self._repo.file(name))

    def cover_pair(self, pair: Pair) -> bool:
        return pair in self._pairs or pair.as_copy in self._pairs
