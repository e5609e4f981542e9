"""Allowances of the lock's version 1, which name a question by its id or number and not by its text."""

from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.lock.lockfile import NO_QUESTION, Allowance, FrozenFile, Lock, QuestionAllowance


def tied_allowances(repo: Repo, lock: Lock) -> list[Allowance]:
    """The lock's allowances, each tied to the text of its question.

    One stays untied, and covers nothing, for as long as this clone cannot read the pool as it was frozen.
    """
    digests_by_pool: dict[str, dict[str, list[str]] | None] = {}
    allowances: list[Allowance] = []
    for allowance in lock.allowed:
        if not isinstance(allowance, QuestionAllowance):
            allowances.append(allowance)
            continue
        if allowance.question_sha256:
            allowances.append(allowance._replace(pool=_current_path(lock, allowance.pool)))
            continue
        if allowance.pool not in digests_by_pool:
            digests_by_pool[allowance.pool] = _digests_by_id(repo, lock, allowance.pool)
        digests_by_id = digests_by_pool[allowance.pool]
        if digests_by_id is None:
            allowances.append(allowance)
            continue
        for digest in digests_by_id.get(allowance.question) or [NO_QUESTION]:
            allowances.append(allowance._replace(question_sha256=digest))
    return allowances


def _current_path(lock: Lock, pool: str) -> str:
    """One branch may have moved the pool while another gave the allowance."""
    for move in lock.moved:
        if move.path == pool and pool not in lock.files:
            pool = move.to
    return pool


def _digests_by_id(repo: Repo, lock: Lock, pool: str) -> dict[str, list[str]] | None:
    from goldgate.lock.files.content import frozen_content
    from goldgate.pools.load import digests_by_version_1_id

    entry = lock.files.get(pool)
    if entry is None or not entry.is_pool:
        return {}
    # One that a merge has brought in from version 1 means the pool as it was before any amendment.
    amendments = [amendment for amendment in lock.amended if amendment.path == pool and amendment.old_sha256]
    first = min(amendments, key=lambda amendment: amendment.stamp, default=None)
    data = frozen_content(repo, FrozenFile(pool, (first and first.old_sha256) or entry.sha256))
    if data is None:
        return None
    try:
        return digests_by_version_1_id(repo, data, pool, entry.fields)
    except InputError:
        return None
