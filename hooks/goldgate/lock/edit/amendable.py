"""Which files the arguments of `goldgate amend` mean, and whether they can be amended as they are now."""

import os
import re
from collections.abc import Mapping, Sequence

from goldgate.core.errors import GoldgateError
from goldgate.core.files import read_bytes
from goldgate.core.git import Repo
from goldgate.core.index import Index, RepoPath
from goldgate.core.paths import nfc, parents
from goldgate.core.quoting import shell_path
from goldgate.core.text import is_binary
from goldgate.lock.edit.selection import is_absent, refuse_special, untracked_members
from goldgate.lock.files.staging import digests_if_staged
from goldgate.lock.hints import amend_command, retire_command
from goldgate.lock.history.records import Records
from goldgate.lock.lockfile import Lock

Contents = dict[RepoPath, str | None]
"""The digest that each file will have once it is staged; None if it is gone."""


def contents_to_amend(repo: Repo, lock: Lock, index: Index, names: Sequence[str]) -> Contents:
    """The frozen files at or below these names, and the files there that a closed set would gain."""
    files = _named_files(repo, lock, index, [index.locate(name) for name in names])
    present = [file for file in files if not is_absent(repo, index, file)]
    is_merging = len(repo.tips()) > 1 or repo.picked_commit() is not None
    for file in present:
        refuse_special(repo, index, file)
        _refuse_conflict(repo, index, file, is_merging)

    digests = digests_if_staged(repo, present, index)
    for file in present:
        if file not in digests:
            raise GoldgateError(f"{file.name} cannot be read", "Check that it is a file, and its permissions.")
    contents = {file: digests.get(file) for file in files if file in digests or file.path in lock.files}
    _refuse_losses(lock, contents)
    if not is_merging:
        frozen = [file for file in present if file.path in lock.files]
        unchanged = [file for file in frozen if lock.files[file.path].sha256 == digests[file]]
        _refuse_to_drop_staged(repo, index, unchanged)
    return contents


def _named_files(repo: Repo, lock: Lock, index: Index, arguments: list[RepoPath]) -> list[RepoPath]:
    unfrozen = [RepoPath(entry.path, entry.name) for entry in index if entry.path not in lock.files]
    untracked = {file.path: file for file in untracked_members(repo)}
    candidates = [untracked.get(path) or index.locate(path) for path in lock.files]
    for file in (*unfrozen, *untracked.values()):
        if file.path not in lock.files and lock.set_closed_to(file.path):
            candidates.append(file)

    named = {argument.path for argument in arguments}
    unused = named - lock.sets.keys()
    gone = {path for path in named if not os.path.lexists(repo.file(path))}
    records = Records(lock)
    files = []
    for file in candidates:
        matching = named.intersection((file.path, *parents(file.path), "."))
        matching |= gone.intersection(records.moved_from(file.path))
        if matching:
            files.append(file)
            unused -= matching
    # After a merge, a path that one side has taken away is still a fair way to name the conflict.
    unused -= gone.intersection(record.path for record in lock.records)
    if unused:
        raise _not_frozen(repo, lock, min(unused))
    return sorted(set(files))


def _not_frozen(repo: Repo, lock: Lock, path: str) -> GoldgateError:
    if not os.path.lexists(repo.file(path)):
        return GoldgateError(f"{path} does not exist, and is not frozen", "`goldgate status` lists what is.")
    if lock.set_closed_to(path):
        return GoldgateError(f"{path} is ignored by git", f"Track it first: git add --force {shell_path(path)}")
    return GoldgateError(f"{path} is not frozen", f"Freeze it: goldgate freeze {shell_path(path)}")


def _refuse_conflict(repo: Repo, index: Index, file: RepoPath, is_merging: bool) -> None:
    is_unmerged = file.path in index and index[file.path].is_unmerged
    if not (is_unmerged or is_merging) or index.is_sparse(file.path):
        return
    if not is_binary(repo.file(file.name)):
        if _has_conflict_markers(read_bytes(repo.file(file.name), file.name)):
            raise GoldgateError(f"{file.name} has an unresolved merge conflict", "Resolve it, and run this again.")
        return
    _, ours, theirs = repo.conflict_sides(file.name) if is_unmerged else (None, None, None)
    if theirs and ours == repo.ids_if_added([file.name])[file.name]:
        hint = f"Work the other side's changes into it. Or, to drop them, first: git add {shell_path(file.name)}"
        raise GoldgateError(f"{file.name} could not be merged by git, and has just one side's content", hint)


def _refuse_to_drop_staged(repo: Repo, index: Index, unchanged: list[RepoPath]) -> None:
    """Staging these working files would erase an edit that is only in the index."""
    staged_changes = repo.staged_changes()
    names = [file.name for file in unchanged if file.name in staged_changes and not index.is_sparse(file.path)]
    for name, oid in repo.ids_if_added(names).items():
        staged = index.get(nfc(name))
        if staged and staged.is_clean_file and staged.oid != oid:
            hint = f"To record the edit, first bring it back: git restore -- {shell_path(name)}"
            hint += f"  To discard it: git add -- {shell_path(name)}"
            raise GoldgateError(f"{name} has an edit that is staged, and is not in the working tree", hint)


def _has_conflict_markers(data: bytes) -> bool:
    start = re.search(rb"(?m)^<{7} ", data)
    return start is not None and b"\n>>>>>>> " in data[start.end() :]


def _refuse_losses(lock: Lock, contents: Mapping[RepoPath, str | None]) -> None:
    """Only a closed set can lose a file, and not its last. A file that has just moved would lose its pool mark."""
    lost = {file.path for file, digest in contents.items() if digest is None}
    gained = {digest: file for file, digest in contents.items() if file.path not in lock.files}
    for path in sorted(lost):
        if not any(lock.sets_around(path)):
            hint = f"If it was renamed, record that with `goldgate move` first. If it is to go: {retire_command(path)}"
            raise GoldgateError(f"{path} is gone", hint)
        if target := gained.get(lock.files[path].sha256):
            hint = f"Record that first: goldgate move {shell_path(path)} {shell_path(target.name)}"
            raise GoldgateError(f"{path} has moved to {target.name}", hint)

    gaining = {folder for file in gained.values() for folder in lock.sets_around(file.path)}
    for folder, members in lock.files_by_set().items():
        if members and lost.issuperset(members) and folder not in gaining:
            hint = f"If other files take its place: {amend_command([folder])}  "
            hint += f"If it was renamed, record that with `goldgate move`. If it is to go: {retire_command(folder)}"
            raise GoldgateError(f"the closed set {folder} has no file left", hint)
