"""Findings for frozen files that are not as the lock says, each with the command that ends it."""

import re
from collections.abc import Iterator

from goldgate.core.findings import Finding, Place, error
from goldgate.core.git import Repo, Staged
from goldgate.core.quoting import shell_path, shell_word
from goldgate.lock.files.diagnose import Difference, Original, difference, new_homes, originals
from goldgate.lock.files.verify import Fault
from goldgate.lock.lockfile import Lock

_MOST_COMPARED = 200


def explain(
    repo: Repo, lock: Lock, index: dict[str, Staged], faults: list[Fault], added: dict[str, str]
) -> Iterator[Finding]:
    sources = originals(repo, index, {fault.name: lock.files[fault.path].sha256 for fault in faults})
    missing = {fault.path: sources.get(fault.name) for fault in faults if not fault.actual and not fault.cause}
    homes = new_homes(repo, lock, index, missing) if missing else {}
    for number, fault in enumerate(sorted(faults)):
        entry, source = lock.files[fault.path], sources.get(fault.name)
        remedy = _restore(fault.name, source, index.get(fault.name))
        data = {"expected": entry.sha256, "pool": entry.questions}
        if fault.path in homes:
            home = homes[fault.path]
            hint = f"Record it: goldgate move {shell_path(fault.path)} {shell_path(home)}"
            yield error("golden-moved", Place(fault.path), f"frozen content is now at {home}", hint, to=home, **data)
        elif fault.path in missing:
            yield error(
                "golden-missing", Place(fault.path), f"frozen file is gone from the {fault.where}", remedy, **data
            )
        else:
            change = Difference(None)
            if fault.actual and number < _MOST_COMPARED:
                changed = index[fault.name] if fault.where == "index" else fault.name
                change = difference(repo, entry.sha256, source, changed)
            place = Place(fault.path, change.line, change.column)
            message = _modified(fault, change, lock)
            yield error("golden-modified", place, message, remedy, actual=fault.actual, only=change.only, **data)
    moved_in = set(homes.values())
    pool_sets = {folder for folder in set(added.values()) if _holds_only_pools(lock, folder)}
    yield from (_added(name, folder, folder in pool_sets) for name, folder in added.items() if name not in moved_in)


def _modified(fault: Fault, change: Difference, lock: Lock) -> str:
    message = f"frozen file differs from the lock in the {fault.where}"
    if fault.cause:
        return f"{message}: {fault.cause}"
    if not change.only:
        return message
    folder = next(lock.sets_around(fault.path), None)
    pattern = f"^{re.escape(folder)}/" if folder else f"^{re.escape(fault.path)}$"
    return (
        f"{message}, in {change.only} only. If a fixer hook did that, "
        f"give it `exclude: {pattern}` in .pre-commit-config.yaml"
    )


def _restore(name: str, source: Original | None, staged: Staged | None) -> str:
    if source is None:
        retire = f'goldgate retire {shell_path(name)} --reason "why"'
        return f"This clone does not hold the frozen content. Copy it back and stage it, or run: {retire}"
    options = f" --source={source.commit[:12]} --staged --worktree" if source.commit else ""
    if staged and staged.sparse:
        options += " --ignore-skip-worktree-bits"
    return f"Restore it: {_git(name)} restore{options} -- {shell_word(name)}"


def _added(name: str, folder: str, pool: bool) -> Finding:
    hint = f"A changed set is a new set, in a new folder. Untrack it: {_git(name)} rm --cached -- {shell_word(name)}"
    return error("golden-added", Place(name), f"has appeared in the closed set {folder}", hint, set=folder, pool=pool)


def _holds_only_pools(lock: Lock, folder: str) -> bool:
    return {entry.questions for path, entry in lock.files.items() if path.startswith(folder + "/")} == {True}


def _git(name: str) -> str:
    return "git --literal-pathspecs" if re.search(r"[*?\[\\]|^:", name) else "git"
