"""`goldgate freeze`: adding files, closed sets and question pools to the lock."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.core.index import Index, RepoPath
from goldgate.core.paths import is_under
from goldgate.core.quoting import shell_path
from goldgate.lock.edit.restore import put_back_lost
from goldgate.lock.edit.selection import select
from goldgate.lock.files.digests import blob_digests, hash_working_files
from goldgate.lock.files.verify import first_changed
from goldgate.lock.history.replay import replay
from goldgate.lock.lockfile import Entry, Lock
from goldgate.pools.load import read_pool
from goldgate.pools.question import Fields, Reading

_NO_FIELDS = Fields()


class Outcome(NamedTuple):
    added: list[str]
    unchanged: list[str]
    sets: list[str]
    pools: list[Reading]


def freeze(
    repo: Repo,
    lock: Lock,
    names: Sequence[str],
    *,
    as_pools: bool = False,
    fields: Fields = _NO_FIELDS,
    include_untracked: bool = True,
) -> Outcome:
    """Add files and folders to ``lock``, and stage the files. Every refusal comes before anything is staged."""
    index = repo.index()
    arguments = [index.locate(name) for name in names]
    files, folders = select(repo, index, arguments, include_untracked)

    # What history holds at these paths counts as frozen, even if it has been taken out of the lock.
    put_back_lost(lock, replay(repo), where=lambda path: _overlaps(path, arguments))
    new_files = [file for file in files if file.path not in lock.files]
    frozen_files = [file for file in files if file.path in lock.files]
    _refuse_additions(lock, new_files)
    _refuse_changes(repo, lock, index, frozen_files)

    pools = _pool_fields(lock, files, as_pools, fields)
    readings = [read_pool(repo, pool.name, pool_fields) for pool, pool_fields in pools.items()]

    _stage(repo, index, files)
    _add_files(repo, lock, new_files)
    for reading in readings:
        lock.files[reading.pool] = Entry(lock.files[reading.pool].sha256, is_pool=True, fields=reading.fields)
    for folder in folders:
        lock.sets.setdefault(folder, [])

    return Outcome(
        added=[file.path for file in new_files],
        unchanged=[file.path for file in frozen_files],
        sets=folders,
        pools=readings,
    )


def _overlaps(path: str, arguments: list[RepoPath]) -> bool:
    return any(is_under(path, argument.path) or is_under(argument.path, path) for argument in arguments)


def _refuse_additions(lock: Lock, new_files: list[RepoPath]) -> None:
    for file in new_files:
        if folder := lock.set_closed_to(file.path):
            hint = f'Make a new set in a new folder, or first: goldgate retire {shell_path(folder)} --reason "why"'
            raise GoldgateError(f"{file.name} would add to the closed set {folder}", hint)


def _refuse_changes(repo: Repo, lock: Lock, index: Index, frozen_files: list[RepoPath]) -> None:
    expected = {file: lock.files[file.path].sha256 for file in frozen_files}
    if changed := first_changed(repo, expected, index):
        hint = f'Save it under a new name, or first: goldgate retire {shell_path(changed.name)} --reason "why"'
        raise GoldgateError(f"{changed.name} is frozen with other content, and its digest cannot change", hint)


def _pool_fields(lock: Lock, files: list[RepoPath], as_pools: bool, given: Fields) -> dict[RepoPath, Fields]:
    """The files to read as pools, each with its fields. Fields alone correct those that are pools already."""
    fields = {}
    for file in files:
        entry = lock.files.get(file.path)
        if as_pools or (any(given) and entry and entry.is_pool):
            fields[file] = given.over(entry.fields) if entry else given
    if any(given) and not fields:
        option = "--field" if given.questions else "--answer-field"
        raise GoldgateError(f"{option} belongs to a question pool", "Add --questions.")
    return fields


def _stage(repo: Repo, index: Index, files: list[RepoPath]) -> None:
    on_disk = [file for file in files if os.path.lexists(repo.file(file.name))]
    repo.watch([file.name for file in on_disk if file.path in index and not index[file.path].is_watched])
    repo.stage(file.name for file in on_disk)


def _add_files(repo: Repo, lock: Lock, files: list[RepoPath]) -> None:
    """Enter each file with the digest of its staged content."""
    index = repo.index()
    working = hash_working_files(repo, [file.name for file in files])
    digests = blob_digests(repo, [index[file.path].oid for file in files], working.values())
    for file in files:
        lock.files[file.path] = Entry(digests[index[file.path].oid])
        for folder in lock.sets_around(file.path):
            lock.remove_retired_member(folder, file.path)
