"""`goldgate allow`: where Golden questions may be used."""

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.core.paths import nfc
from goldgate.core.quoting import did_you_mean
from goldgate.leak.check import Use, covers, find_uses
from goldgate.lock.lockfile import Allowance, Lock


def allow(lock: Lock, glob: str, reason: str) -> None:
    others = [each for each in lock.allowed if each.pool or each.path != glob]
    lock.allowed = [*others, Allowance(glob, reason)]


def allow_uses(lock: Lock, uses: list[Use], reason: str) -> None:
    """Allow just these pairs of file and question."""
    lock.allowed += [Allowance(path, reason, pool, question) for path, pool, question in {use.pair for use in uses}]


def disallow(lock: Lock, glob: str) -> int:
    """Take back the allowance with this glob, or else the pairs whose file it matches."""
    named = [each for each in lock.allowed if each.path == glob]
    gone = set(named or (each for each in lock.allowed if each.pool and covers(glob, each.path)))
    if not gone:
        known = [each.path for each in lock.allowed]
        raise GoldgateError(f"{glob} is not allowed{did_you_mean(glob, known)}", "`goldgate status` lists what is.")
    lock.allowed = [each for each in lock.allowed if each not in gone]
    return len(gone)


def stale(repo: Repo, lock: Lock) -> set[Allowance]:
    """The allowances that cover no use any more."""
    if not lock.pools or not lock.allowed:
        return set(lock.allowed)
    globs = [each.path for each in lock.allowed if each.pool is None]
    files = {each.path for each in lock.allowed if each.pool}
    paths = [path for path in repo.tracked() if nfc(path) in files or any(covers(glob, path) for glob in globs)]
    pairs = {use.pair for use in find_uses(repo, lock, paths, allowed_too=True).uses}
    return {
        each
        for each in lock.allowed
        if (each.path, each.pool, each.question) not in pairs
        and (each.pool or not any(covers(each.path, path) for path, _, _ in pairs))
    }
