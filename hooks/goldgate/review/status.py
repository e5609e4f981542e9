"""`goldgate status`: what is guarded, on one screen."""

import os

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.git import Repo
from goldgate.core.quoting import count, shorten
from goldgate.leak.allow import stale_allowances
from goldgate.lock.lockfile import LOCK, Allowance, Lock, QuestionAllowance
from goldgate.lock.reader import load_lock
from goldgate.lock.upgrade import tied_allowances
from goldgate.pools.load import frozen_questions, pool_bytes
from goldgate.review.parameters import parameter_sections
from goldgate.review.records import LONGEST_REASON, record_lines

_RECORDS = "Retired, amended and moved"


def status_lines(repo: Repo, policy: str | None, most: int | None) -> list[str]:
    """``most`` limits the lines of each section."""
    sections = _lock_sections(repo) | parameter_sections(repo, policy)
    lines = []
    for title, items in sections.items():
        lines.append(f"{title}:" if items else f"{title}: none")
        if most is None or len(items) <= most:
            shown = items
        elif title == _RECORDS:
            shown = [f"{len(items) - most:,} earlier (--all shows them)", *items[-most:]]
        else:
            shown = [*items[:most], f"and {len(items) - most:,} more (--all shows them)"]
        lines += [f"  {item}" for item in shown]
    return lines


def _lock_sections(repo: Repo) -> dict[str, list[str]]:
    if not os.path.lexists(repo.file(LOCK)):
        return {"Frozen": [f"there is no {LOCK}: start with `goldgate init`"]}
    lock = load_lock(repo.root)
    return {
        f"Frozen ({count(len(lock.files), 'file')})": _frozen(repo, lock),
        _RECORDS: record_lines(lock),
        "Allowed": _allowed(repo, lock),
    }


def _frozen(repo: Repo, lock: Lock) -> list[str]:
    lines = []
    for path, entry in sorted(lock.pools.items()):
        try:
            questions = frozen_questions(repo, pool_bytes(repo, path), path, entry.fields)
            size = count(len(questions), "question")
        except InputError as error:
            size = f"unreadable: {error.cause}"
        lines.append(f"{path}  question pool, {size}")
    for folder, members in sorted(lock.files_by_set().items()):
        lines.append(f"{folder}/  closed set, {count(len(members), 'file')}")
    for path, entry in sorted(lock.files.items()):
        if not entry.is_pool and not any(lock.sets_around(path)):
            lines.append(path)
    return lines


def _allowed(repo: Repo, lock: Lock) -> list[str]:
    lock.allowed = tied_allowances(repo, lock)
    try:
        stale = stale_allowances(repo, lock)
    except GoldgateError:  # The pool's own line says why.
        stale = set()

    def stale_first(allowance: Allowance) -> tuple[bool, str, str]:
        return allowance not in stale, allowance.path, _question_of(allowance)

    lines = []
    for allowance in sorted(lock.allowed, key=stale_first):
        mark = "(stale) " if allowance in stale else ""
        question = _question_of(allowance) or "any question"
        lines.append(f"{mark}{allowance.path}  {question}: {shorten(allowance.reason, LONGEST_REASON)}")
    return lines


def _question_of(allowance: Allowance) -> str:
    return allowance.question if isinstance(allowance, QuestionAllowance) else ""
