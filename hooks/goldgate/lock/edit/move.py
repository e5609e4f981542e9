"""`goldgate move`: frozen content at a new path."""

import contextlib
import os

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo, Staged
from goldgate.core.paths import is_under, nfc
from goldgate.lock.edit.restore import keep_promises
from goldgate.lock.edit.transaction import save, uninterrupted
from goldgate.lock.files.verify import changed
from goldgate.lock.history.replay import replay
from goldgate.lock.lockfile import LOCK, Lock, Move, is_lockable


def move(repo: Repo, lock: Lock, old: str, new: str) -> dict[str, str]:
    """Record and save that a file or a folder has moved, and move and stage what has not moved yet.

    If this is cut short, the same command finishes it.
    """
    keep_promises(lock, replay(repo), lambda promise: is_under(promise.path, old))
    if old in lock.files and os.path.isdir(repo.file(new)):
        new = os.path.basename(old) if new == "." else f"{new}/{os.path.basename(old)}"
    targets = {path: new + path[len(old) :] for path in lock.files if is_under(path, old)}
    _refuse_bad_targets(lock, old, new, targets)
    index = repo.index()
    spelling = {nfc(name): name for name in (*repo.untracked(), *index)}
    pairs = {spelling.get(path, path): spelling.get(to, to) for path, to in targets.items()}
    pending = {source: to for source, to in pairs.items() if _still_to_move(repo, source, to)}
    contents = {source if source in pending else to: lock.files[nfc(source)].sha256 for source, to in pairs.items()}
    for name in changed(repo, contents, index):
        problem = "does not have the frozen content" if os.path.lexists(repo.file(name)) else "does not exist"
        raise GoldgateError(f"{name} {problem}", "Only unchanged content moves; `golden-lock` says how to restore it.")
    with uninterrupted():
        try:
            _rename(repo, pending)
            _stage(repo, index, pairs)
            _record(lock, old, new, targets)
            save(repo, lock)
        except GoldgateError as fault:
            hint = "Remove the cause, and run the same command again: it goes on where it stopped."
            raise GoldgateError(fault.message, hint) from None
    return targets


def _rename(repo: Repo, pending: dict[str, str]) -> None:
    for source, to in pending.items():
        try:
            os.makedirs(os.path.dirname(repo.file(to)), exist_ok=True)
            os.rename(repo.file(source), repo.file(to))
        except OSError as fault:
            raise GoldgateError(f"{source} cannot be moved to {to}: {fault.strerror}") from None
        with contextlib.suppress(OSError):
            os.removedirs(os.path.dirname(repo.file(source)))


def _refuse_bad_targets(lock: Lock, old: str, new: str, targets: dict[str, str]) -> None:
    if not targets or old == ".":
        raise GoldgateError(f"{old} is not frozen", "`goldgate status` lists what is.")
    if not is_lockable(new) or new == LOCK or ".git" in new.split("/"):
        raise GoldgateError(f"{new} is not a place for frozen content in this work tree")
    if is_under(new, old):
        raise GoldgateError(f"{old} cannot move into itself")
    for path, to in targets.items():
        if to in lock.files and lock.files[to].sha256 != lock.files[path].sha256:
            raise GoldgateError(f"{to} is frozen with other content")
        for folder in lock.sets_around(to):
            if not is_under(path, folder) and to not in lock.files:
                raise GoldgateError(f"{to} would add to the closed set {folder}", "A changed set is a new set.")
    if old in lock.sets and {each for each in lock.files if is_under(each, new)} - set(targets.values()):
        raise GoldgateError(f"{new} holds other frozen files, which would add to the closed set {old}")


def _still_to_move(repo: Repo, source: str, to: str) -> bool:
    """A rename that changes only the case has source and target in one file on Windows and macOS."""
    if not os.path.lexists(repo.file(source)):
        return False
    return not os.path.lexists(repo.file(to)) or os.path.samefile(repo.file(source), repo.file(to))


def _stage(repo: Repo, index: dict[str, Staged], pairs: dict[str, str]) -> None:
    """Carry the staged blobs over. Adding the files afresh could convert their line endings."""
    entries = {to: index[source] for source, to in pairs.items() if source in index}
    gone = [
        source
        for source, to in pairs.items()
        if source in index and (not os.path.lexists(repo.file(source)) or source.lower() == to.lower())
    ]
    repo.restage(gone, entries)
    repo.stage(pairs.values())


def _record(lock: Lock, old: str, new: str, targets: dict[str, str]) -> None:
    for path, to in targets.items():
        entry = lock.files.pop(path)
        lock.files[to] = lock.files[to] if to in lock.files and not entry.questions else entry
        lock.moved.append(Move(path, to, entry.sha256))
    for folder in [each for each in lock.sets if is_under(each, old)]:
        lock.sets[new + folder[len(old) :]] = lock.sets.pop(folder)
        lock.moved.append(Move(folder, new + folder[len(old) :]))
    lock.allowed = [each._replace(pool=targets[each.pool]) if each.pool in targets else each for each in lock.allowed]
