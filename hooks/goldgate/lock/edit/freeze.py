"""`goldgate freeze`: adding files, closed sets and question pools to the lock."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo, Staged
from goldgate.core.paths import is_under, nfc
from goldgate.core.quoting import shell_path
from goldgate.lock.edit.restore import keep_promises
from goldgate.lock.files.digests import staged_digests
from goldgate.lock.files.verify import changed
from goldgate.lock.history.invariants import Frozen
from goldgate.lock.history.replay import replay
from goldgate.lock.lockfile import LOCK, Entry, Lock, is_lockable

_LITTER = {".ds_store", "thumbs.db", "desktop.ini"}
"""What file managers leave in a folder. Untracked, it is not swept into a set."""


class Outcome(NamedTuple):
    added: list[str]
    unchanged: list[str]
    sets: list[str]
    questions: dict[str, int]
    """How many questions each pool gave."""


def freeze(
    repo: Repo,
    lock: Lock,
    paths: Sequence[str],
    *,
    questions: bool = False,
    field: str | None = None,
    sweep: bool = True,
) -> Outcome:
    """Add to ``lock`` and stage the files. Every refusal comes before anything is staged.

    A folder's untracked files are frozen with it, unless ``sweep`` is off.
    """
    index = repo.index()
    spelling = {nfc(name): name for name in index}
    folders = [nfc(path) for path in paths if _is_folder(repo, spelling.get(nfc(path), path))]
    names = _files(repo, index, [spelling.get(nfc(path), path) for path in paths], sweep)
    _heed_history(repo, lock, [nfc(path) for path in paths])
    known = [name for name in names if nfc(name) in lock.files]
    new = [name for name in names if nfc(name) not in lock.files]
    _refuse_additions(lock, new)
    _refuse_changes(repo, lock, known, index)
    pools = [name for name in names if questions or (field and lock.files.get(nfc(name), Entry("")).questions)]
    if field and not pools:
        raise GoldgateError("--field belongs to a question pool", "Add --questions.")
    fields = {name: field or lock.files.get(nfc(name), Entry("")).field for name in pools}
    counts = {nfc(name): _count_questions(repo, name, fields[name]) for name in pools}

    present = [name for name in names if os.path.lexists(repo.file(name))]
    repo.watch(name for name in present if name in index and not index[name].watched)
    repo.stage(present)
    index = repo.index()
    for name, digest in staged_digests(repo, {name: index[name].oid for name in new}).items():
        lock.files[nfc(name)] = Entry(digest)
        for folder in lock.sets_around(nfc(name)):
            lock.sets[folder] = [each for each in lock.sets[folder] if f"{folder}/{each}" != nfc(name)]
    for name in pools:
        lock.files[nfc(name)] = lock.files[nfc(name)]._replace(questions=True, field=fields[name])
    for folder in folders:
        lock.sets.setdefault(folder, [])
    return Outcome([nfc(name) for name in new], [nfc(name) for name in known], folders, counts)


def _is_folder(repo: Repo, path: str) -> bool:
    return os.path.isdir(repo.file(path)) and not os.path.islink(repo.file(path))


def _files(repo: Repo, index: dict[str, Staged], paths: Sequence[str], sweep: bool) -> list[str]:
    untracked = set(repo.untracked()) if sweep and any(path not in index for path in paths) else set()
    names: list[str] = []
    for path in paths:
        if path == "." or path == LOCK:
            raise GoldgateError(f"{LOCK} cannot freeze itself", "Name the files or folders that are Golden.")
        if not is_lockable(path) or ".git" in path.split("/"):
            raise GoldgateError(f"{path} is not inside the work tree")
        if _is_folder(repo, path):
            names += _members(repo, index, untracked, path)
        elif not os.path.lexists(repo.file(path)) and not (path in index and index[path].sparse):
            raise GoldgateError(f"{path} does not exist")
        else:
            names.append(path if path in index else _new_file(repo, untracked, path))
    for name in names:
        _refuse_special(repo, name, index.get(name))
    return list(dict.fromkeys(names))


def _new_file(repo: Repo, untracked: set[str], path: str) -> str:
    """Git's own spelling of a new file: on Windows and macOS, a name typed in another case opens it too."""
    if path in untracked:
        return path
    if repo.is_ignored(path):
        raise GoldgateError(f"{path} is ignored by git", f"Track it first: git add --force {shell_path(path)}")
    if alike := [name for name in untracked if nfc(name).lower() == nfc(path).lower()]:
        return alike[0]
    hint = "Check the case of the name. Files in a submodule or behind a symbolic link cannot be frozen."
    raise GoldgateError(f"{path} is not a file of this repository", hint)


def _members(repo: Repo, index: dict[str, Staged], untracked: set[str], folder: str) -> list[str]:
    loose = [name for name in untracked if os.path.basename(name).lower() not in _LITTER]
    members = sorted(name for name in (*index, *loose) if is_under(nfc(name), nfc(folder)))
    if not members:
        raise GoldgateError(f"{folder} has no file that git tracks or would add")
    for name in members:
        if not os.path.lexists(repo.file(name)) and not index[name].sparse:
            raise GoldgateError(f"{name} is tracked but deleted", "Restore it or stage its deletion, then freeze.")
    return members


def _refuse_special(repo: Repo, name: str, staged: Staged | None) -> None:
    if os.path.islink(repo.file(name)) or (staged and staged.mode == "120000"):
        raise GoldgateError(f"{name} is a symbolic link, which cannot be frozen", "Freeze the file that it points to.")
    if name.endswith("/") or (staged and not staged.regular):
        raise GoldgateError(f"{name} is a submodule, which cannot be frozen", "Freeze its files in its own repository.")
    if staged and staged.unmerged:
        raise GoldgateError(f"{name} has an unresolved merge conflict", "Resolve it first.")
    if not is_lockable(name) or any("\ud800" <= character <= "\udfff" for character in name):
        raise GoldgateError(f"{name}: the lock holds only UTF-8 names that every system can read", "Rename it.")


def _heed_history(repo: Repo, lock: Lock, paths: Sequence[str]) -> None:
    """What history holds about these paths counts as frozen, even if it has been taken out of the lock."""

    def concerned(promise: Frozen) -> bool:
        return any(is_under(promise.path, path) or is_under(path, promise.path) for path in paths)

    keep_promises(lock, replay(repo), concerned)


def _refuse_additions(lock: Lock, names: Iterable[str]) -> None:
    for name in names:
        if folder := lock.set_closed_to(nfc(name)):
            hint = f'Make a new set in a new folder, or first: goldgate retire {shell_path(folder)} --reason "why"'
            raise GoldgateError(f"{name} would add to the closed set {folder}", hint)


def _refuse_changes(repo: Repo, lock: Lock, names: Sequence[str], index: dict[str, Staged]) -> None:
    for name in changed(repo, {name: lock.files[nfc(name)].sha256 for name in names}, index):
        hint = f'Save it under a new name, or first: goldgate retire {shell_path(name)} --reason "why"'
        raise GoldgateError(f"{name} is frozen with other content, and its digest cannot change", hint)


def _count_questions(repo: Repo, name: str, field: str | None) -> int:
    from goldgate.pools.read import read_pool

    return len(read_pool(repo, name, field))
