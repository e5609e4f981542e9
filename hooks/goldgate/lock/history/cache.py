"""Remembering that a lock passed against its history, so that most commits need no replay."""

from goldgate.core import cache
from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.lock.lockfile import LOCK

_CACHE = "history"


def passed_before(repo: Repo, oid: str) -> bool:
    """Whether the lock with this blob id passed against a history in which the lock had the same versions."""
    tip = _only_tip(repo)
    remembered = (cache.recall(repo.git_dir, _CACHE) or b"").decode().split()
    if tip is None or len(remembered) != 2:
        return False
    remembered_oid, remembered_tip = remembered
    if remembered_oid != oid:
        return False
    if remembered_tip == tip:
        return True
    if not _same_versions(repo, oid, remembered_tip, tip):
        return False
    remember_pass(repo, oid)
    return True


def remember_pass(repo: Repo, oid: str) -> None:
    if tip := _only_tip(repo):
        cache.remember(repo.git_dir, _CACHE, f"{oid} {tip}".encode())


def _only_tip(repo: Repo) -> str | None:
    """HEAD, unless it does not tell the whole history: during a merge, or in a shallow clone."""
    tips = repo.tips()
    if len(tips) != 1 or repo.shallow:
        return None
    return tips[0]


def _same_versions(repo: Repo, oid: str, one_tip: str, other_tip: str) -> bool:
    """Whether, between the two, only merges touch the lock, and each of them keeps this version."""
    try:
        between = repo.commits_between(LOCK, one_tip, other_tip)
    except GoldgateError:  # The remembered commit has been garbage-collected.
        return False
    if any(len(parents) < 2 for parents in between.values()):
        return False
    merged_oids = repo.blob_ids([f"{merge}:{LOCK}" for merge in between])
    return all(merged_oid == oid for merged_oid in merged_oids)
