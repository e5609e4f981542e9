"""golden-lock: frozen files still match the lock, and the lock was not rewritten."""

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.findings import Finding, Place, Report
from goldgate.core.git import Repo
from goldgate.core.index import Index
from goldgate.lock.files.digests import blob_id
from goldgate.lock.files.verify import find_additions, find_mismatches
from goldgate.lock.history import cache
from goldgate.lock.lockfile import LOCK, Lock
from goldgate.lock.reader import NewerLockError, lock_bytes, no_lock, parse_lock
from goldgate.lock.rules import HISTORY_SHALLOW


def check_lock(repo: Repo, *, require_history: bool = False, use_cache: bool = True) -> Report:
    index = repo.index()
    locks = _locks_to_check(repo, index)

    findings = _check_history(repo, locks, is_tracked=LOCK in index, use_cache=use_cache)
    if not findings and not any(lock.files or lock.retired for lock in locks.values()):
        raise GoldgateError(f"{LOCK} holds no file to check", "Add one with `goldgate freeze PATH`.")

    frozen_paths: set[str] = set()
    for lock in locks.values():
        frozen_paths.update(lock.files)
        findings += _check_files(repo, lock, index, use_cache)

    if repo.shallow:
        message = "this clone is shallow, so a rewrite of the lock before its first commit would go unseen"
        findings.append(HISTORY_SHALLOW.finding(Place(LOCK), message, HISTORY_SHALLOW.remedy, strict=require_history))
    return Report(len(frozen_paths), without_repeats(findings))


def _locks_to_check(repo: Repo, index: Index) -> dict[str, Lock]:
    """The working lock and, where it differs, the staged one, by blob id: either may be what gets committed."""
    working = lock_bytes(repo.root)
    if working is None:
        return {}
    working = working.replace(b"\r\n", b"\n")
    working_oid = blob_id(working, repo.object_format)
    locks = {working_oid: _parse_working_lock(repo, working)}

    entry = index.get(LOCK)
    if entry is None or entry.oid == working_oid or entry.is_unmerged:
        return locks
    staged = repo.blob(entry.oid)
    if staged.replace(b"\r\n", b"\n") == working:
        return locks
    try:
        locks[entry.oid] = parse_lock(staged)
    except InputError as error:
        raise GoldgateError(f"as it is staged, {error.message}", f"Stage it again: git add {LOCK}") from None
    return locks


def _parse_working_lock(repo: Repo, data: bytes) -> Lock:
    try:
        return parse_lock(data)
    except NewerLockError:
        raise
    except InputError as error:
        from goldgate.lock.conflict import repair_hint

        raise InputError(LOCK, error.cause, error.line, error.column, repair_hint(repo)) from None


def _check_history(repo: Repo, locks: dict[str, Lock], is_tracked: bool, use_cache: bool) -> list[Finding]:
    # A verdict is remembered only in the everyday state: one lock, which git tracks.
    if len(locks) != 1 or not is_tracked:
        return _replay_and_compare(repo, locks, is_tracked, use_cache)
    [oid] = locks
    if use_cache and cache.passed_before(repo, oid):
        return []
    findings = _replay_and_compare(repo, locks, is_tracked, use_cache)
    if not findings:
        cache.remember_pass(repo, oid)
    return findings


def _replay_and_compare(repo: Repo, locks: dict[str, Lock], is_tracked: bool, use_cache: bool) -> list[Finding]:
    from goldgate.lock.history.findings import lock_gone, rewrite_findings
    from goldgate.lock.history.replay import replay

    history = replay(repo, parsed=locks, use_cache=use_cache)
    if not locks and not history.last_commit:
        raise no_lock()

    findings: list[Finding] = []
    for lock in locks.values():
        findings += rewrite_findings(repo, history, lock)
    if history.last_commit and not (locks and is_tracked):
        findings.append(lock_gone(history.last_commit, is_on_disk=bool(locks)))
    return findings


def _check_files(repo: Repo, lock: Lock, index: Index, use_cache: bool) -> list[Finding]:
    mismatches = find_mismatches(repo, lock, index, use_cache=use_cache)
    additions = find_additions(lock, index)
    if not mismatches and not additions:
        return []

    from goldgate.lock.files.findings import file_findings

    return file_findings(repo, lock, index, mismatches, additions)


def without_repeats(findings: list[Finding]) -> list[Finding]:
    """The working lock, the staged one and a commit's often give the same finding. The last is kept."""
    unique = {}
    for finding in findings:
        unique[finding.rule.id, finding.place.path, finding.data.get("change")] = finding
    return list(unique.values())
