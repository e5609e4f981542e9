"""golden-leak: no Golden question is used outside its pool."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from goldgate.core.errors import GoldgateError
from goldgate.core.findings import Finding, Place, Report, Severity, from_input_error, warning
from goldgate.core.git import Repo
from goldgate.core.paths import glob_match, is_under, nfc, relative
from goldgate.core.quoting import shell_word, shorten, show
from goldgate.leak.match.pattern import COPY
from goldgate.leak.scan import scan
from goldgate.lock.lockfile import LOCK, Lock, load_lock
from goldgate.pools.read import Question, read_pools

_TEXT_DATA = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".md", ".yaml", ".yml", ".ipynb")


class Use(NamedTuple):
    place: Place
    question: Question
    similarity: float

    @property
    def is_copy(self) -> bool:
        return self.similarity >= COPY

    @property
    def pair(self) -> tuple[str, str, str]:
        """What an allowance for just this use names."""
        return nfc(self.place.path), self.question.pool, str(self.question.id)

    @property
    def what(self) -> str:
        question = self.question
        name = f"{shorten(str(question.id), 40)} ({question.pool}:{question.line})"
        verb = "uses" if self.is_copy else "is close to"
        return f"{verb} the Golden question {name}, {self.similarity:g}% similar: {show(question.text, 60)}"


class Search(NamedTuple):
    checked: int
    uses: list[Use]
    unread: list[Finding]


def check_leaks(repo: Repo, arguments: Sequence[str], *, strict: bool = False) -> Report:
    lock = load_lock(repo)
    search = find_uses(repo, lock, _named(repo, arguments) if arguments else None)
    return Report(search.checked, search.unread + [_finding(use, strict) for use in search.uses])


def golden_questions(repo: Repo, lock: Lock) -> list[Question]:
    if not lock.pools:
        raise GoldgateError(f"{LOCK} marks no question pool", "Mark one: goldgate freeze --questions PATH")
    return read_pools(repo, lock)


def find_uses(repo: Repo, lock: Lock, paths: Sequence[str] | None = None, *, allowed_too: bool = False) -> Search:
    """Search ``paths``, or all tracked files. Pools, the lock, links and binary files are exempt."""
    questions = golden_questions(repo, lock)
    if paths is None:
        paths = _present(repo, repo.tracked())
    allowances = [] if allowed_too else lock.allowed
    globs = [each.path for each in allowances if each.pool is None]
    pairs = {(each.path, each.pool, each.question) for each in allowances}
    exempt = {LOCK, *lock.pools}
    chosen = [
        path
        for path in dict.fromkeys(paths)
        if nfc(path) not in exempt and not any(covers(glob, path) for glob in globs)
        if not os.path.islink(repo.file(path))
    ]
    results = scan(repo.root, chosen, tuple(question.text for question in questions))
    uses = [
        Use(Place(result.path, *match.spot[1:]), questions[match.question], _rounded_down(match.similarity))
        for result in results
        for match in result.matches
    ]
    unread = [from_input_error(result.fault) for result in results if result.fault]
    unread += [_unfetched(each.path) for each in results if each.skipped == "lfs" and each.path.endswith(_TEXT_DATA)]
    checked = sum(not result.skipped for result in results)
    return Search(checked, [use for use in uses if use.pair not in pairs], unread)


def covers(glob: str, path: str) -> bool:
    """An allowance that names a folder covers what is in it."""
    return is_under(nfc(path), glob) or glob_match(glob, path)


def _rounded_down(similarity: float) -> float:
    """94.96 must not be printed as the 95 that would have blocked."""
    return int(similarity * 10 + 1e-6) / 10


def _present(repo: Repo, paths: Sequence[str]) -> list[str]:
    return [path for path in paths if os.path.isfile(repo.file(path))]


def _named(repo: Repo, arguments: Sequence[str]) -> list[str]:
    paths: list[str] = []
    folders: list[str] = []
    for argument in arguments:
        if not os.path.lexists(argument):
            raise GoldgateError(f"{argument} does not exist")
        (folders if os.path.isdir(argument) else paths).append(relative(repo.root, argument))
    if folders:
        known = repo.tracked() + repo.untracked()
        paths += _present(repo, [path for path in known if any(is_under(path, folder) for folder in folders)])
    if not paths:
        raise GoldgateError(f"there is no file to check in {', '.join(arguments[:3])}", "Ignored files are left out.")
    return paths


def _finding(use: Use, strict: bool) -> Finding:
    rule = "golden-consumed" if use.is_copy else "golden-similar"
    severity: Severity = "error" if use.is_copy or strict else "warning"
    hint = f'Write a new question. If this file may use it: goldgate allow {shell_word(use.place.path)} --reason "why"'
    question = use.question
    data = {"question": question.id, "pool": question.pool, "similarity": use.similarity, "pool_line": question.line}
    return Finding(rule, severity, use.place, use.what, hint, data)


def _unfetched(path: str) -> Finding:
    message = "is a Git LFS pointer here, so its content was not searched"
    return warning("leak-unchecked", Place(path), message, "Fetch it with `git lfs pull`, at least in one CI job.")
