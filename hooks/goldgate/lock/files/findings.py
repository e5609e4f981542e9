"""Findings for frozen files that are not as the lock says, each with the command that ends it."""

import re
from typing import Any

from goldgate.core.findings import Finding, Place
from goldgate.core.git import Repo
from goldgate.core.index import Index
from goldgate.core.quoting import shell_path, shell_word
from goldgate.lock.files.diagnose import Original, find_moves, find_originals
from goldgate.lock.files.difference import Difference, find_difference
from goldgate.lock.files.verify import Addition, Mismatch, State
from goldgate.lock.lockfile import Entry, Lock
from goldgate.lock.rules import GOLDEN_ADDED, GOLDEN_MISSING, GOLDEN_MODIFIED, GOLDEN_MOVED

_MOST_COMPARED = 200
"""Beyond this many files, a finding does not say where the file differs."""


def file_findings(
    repo: Repo, lock: Lock, index: Index, mismatches: list[Mismatch], additions: list[Addition]
) -> list[Finding]:
    originals = find_originals(repo, lock, mismatches)
    missing = {mismatch.path: originals.get(mismatch.name) for mismatch in mismatches if mismatch.state is State.GONE}
    moves = find_moves(repo, lock, index, missing)

    findings = []
    for number, mismatch in enumerate(sorted(mismatches, key=lambda mismatch: (mismatch.path, mismatch.name))):
        entry = lock.files[mismatch.path]
        original = originals.get(mismatch.name)
        if mismatch.path in moves:
            findings.append(_moved(mismatch.path, moves[mismatch.path], entry))
        elif mismatch.state is State.GONE:
            findings.append(_missing(mismatch, entry, original))
        else:
            difference = Difference()
            if mismatch.state is State.OTHER_CONTENT and number < _MOST_COMPARED:
                difference = find_difference(repo, mismatch, entry.sha256, original)
            findings.append(_modified(lock, mismatch, original, difference))

    moved_in = set(moves.values())
    return findings + _addition_findings(lock, [addition for addition in additions if addition.name not in moved_in])


def _addition_findings(lock: Lock, additions: list[Addition]) -> list[Finding]:
    folders = {addition.folder for addition in additions}
    pool_sets = {folder for folder in folders if _holds_only_pools(lock, folder)}
    return [_added(addition, is_pool=addition.folder in pool_sets) for addition in additions]


def _entry_data(entry: Entry) -> dict[str, Any]:
    return {"expected": entry.sha256, "pool": entry.is_pool}


def _moved(path: str, to: str, entry: Entry) -> Finding:
    message = f"frozen content is now at {to}"
    hint = f"Record it: goldgate move {shell_path(path)} {shell_path(to)}"
    return GOLDEN_MOVED.finding(Place(path), message, hint, {"to": to, **_entry_data(entry)})


def _missing(mismatch: Mismatch, entry: Entry, original: Original | None) -> Finding:
    message = f"frozen file is gone from the {mismatch.location.value}"
    hint = _how_to_restore(mismatch, original)
    return GOLDEN_MISSING.finding(Place(mismatch.path), message, hint, _entry_data(entry))


def _modified(lock: Lock, mismatch: Mismatch, original: Original | None, difference: Difference) -> Finding:
    message = f"frozen file differs from the lock in the {mismatch.location.value}"
    if mismatch.state is State.NOT_A_FILE:
        message += ": it is now a symbolic link or a submodule"
    elif mismatch.state is State.UNMERGED:
        message += ": it has an unresolved merge conflict"
    elif mismatch.error:
        message += f": it cannot be read: {mismatch.error.strerror}"
    elif difference.only:
        message += f", in {difference.only} only. If a fixer hook did that, "
        message += f"give it `exclude: {_exclude_pattern(lock, mismatch.path)}` in .pre-commit-config.yaml"

    place = Place(mismatch.path, difference.line, difference.column)
    data = {"actual": mismatch.actual, "only": difference.only, **_entry_data(lock.files[mismatch.path])}
    return GOLDEN_MODIFIED.finding(place, message, _how_to_restore(mismatch, original), data)


def _exclude_pattern(lock: Lock, path: str) -> str:
    """A pattern for the file's closed set, or else for the file."""
    folder = next(lock.sets_around(path), None)
    if folder:
        return f"^{re.escape(folder)}/"
    return f"^{re.escape(path)}$"


def _how_to_restore(mismatch: Mismatch, original: Original | None) -> str:
    if original is None:
        retire = f'goldgate retire {shell_path(mismatch.name)} --reason "why"'
        return f"This clone does not hold the frozen content. Copy it back and stage it, or run: {retire}"

    arguments = "restore"
    if original.commit:
        arguments += f" --source={original.commit[:12]} --staged --worktree"
    if mismatch.staged and mismatch.staged.is_sparse:
        arguments += " --ignore-skip-worktree-bits"
    return f"Restore it: {_git_command(arguments, mismatch.name)}"


def _added(addition: Addition, is_pool: bool) -> Finding:
    message = f"has appeared in the closed set {addition.folder}"
    hint = f"A changed set is a new set, in a new folder. Untrack it: {_git_command('rm --cached', addition.name)}"
    return GOLDEN_ADDED.finding(Place(addition.name), message, hint, {"set": addition.folder, "pool": is_pool})


def _holds_only_pools(lock: Lock, folder: str) -> bool:
    entries = lock.files_in(folder).values()
    return bool(entries) and all(entry.is_pool for entry in entries)


def _git_command(arguments: str, name: str) -> str:
    """A command for just this file, also if git would take its name for a pattern."""
    looks_like_a_pattern = re.search(r"[*?\[\\]|^:", name)
    git = "git --literal-pathspecs" if looks_like_a_pattern else "git"
    return f"{git} {arguments} -- {shell_word(name)}"
