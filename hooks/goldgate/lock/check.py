"""golden-lock: frozen files still match the lock, and the lock was not rewritten."""

import hashlib
from collections.abc import Iterator

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.findings import Finding, Place, Report, error, warning
from goldgate.core.git import Repo, Staged
from goldgate.lock.files.verify import additions, faults
from goldgate.lock.history.findings import known_sound, lock_gone, note_sound, rewrites
from goldgate.lock.history.replay import replay
from goldgate.lock.lockfile import LOCK, Lock, lock_bytes, no_lock, parse_lock


def check_lock(repo: Repo, *, require_history: bool = False, afresh: bool = False) -> Report:
    """With ``afresh``, nothing that an earlier run remembered is used."""
    index = repo.index()
    locks = _locks(repo, index.get(LOCK))
    findings = list(_history_findings(repo, locks, LOCK in index, afresh))
    if not findings and not any(lock.files or lock.retired for lock in locks.values()):
        raise GoldgateError(f"{LOCK} holds no file to check", "Add one with `goldgate freeze PATH`.")
    for lock in locks.values():
        wrong, added = faults(repo, lock, index, afresh=afresh), additions(lock, index)
        if wrong or added:
            from goldgate.lock.files.findings import explain

            findings += explain(repo, lock, index, wrong, added)
    if repo.shallow:
        findings.append(_shallow(require_history))
    unique = {(finding.rule, finding.place.path, finding.data.get("change")): finding for finding in findings}
    return Report(len({path for lock in locks.values() for path in lock.files}), list(unique.values()))


def _locks(repo: Repo, staged: Staged | None) -> dict[str, Lock]:
    """The working lock and, where it differs, the staged one, by blob id: either may be what gets committed."""
    data = lock_bytes(repo)
    if data is None:
        return {}
    data = data.replace(b"\r\n", b"\n")
    oid = hashlib.new(repo.object_format, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
    locks = {oid: parse_lock(data)}
    if staged and staged.oid != oid and not staged.unmerged:
        content = repo.blob(staged.oid)
        if content.replace(b"\r\n", b"\n") != data:
            try:
                locks[staged.oid] = parse_lock(content)
            except InputError as fault:
                raise GoldgateError(f"as it is staged, {fault.message}", f"Stage it again: git add {LOCK}") from None
    return locks


def _history_findings(repo: Repo, locks: dict[str, Lock], tracked: bool, afresh: bool) -> Iterator[Finding]:
    only = next(iter(locks)) if len(locks) == 1 and tracked else None
    if only and not afresh and known_sound(repo, only):
        return
    past = replay(repo, locks)
    if not locks and not past.last_commit:
        raise no_lock()
    findings = [finding for lock in locks.values() for finding in rewrites(past, lock)]
    if past.last_commit and not (locks and tracked):
        findings.append(lock_gone(past, "is no longer tracked" if locks else "is gone"))
    if only and not findings:
        note_sound(repo, only)
    yield from findings


def _shallow(required: bool) -> Finding:
    message = "this clone is shallow, so a rewrite of the lock before its first commit would go unseen"
    hint = "Run `git fetch --unshallow`. In CI, set `fetch-depth: 0` (GitHub Actions) or `GIT_DEPTH: 0` (GitLab)."
    return (error if required else warning)("history-shallow", Place(LOCK), message, hint)
