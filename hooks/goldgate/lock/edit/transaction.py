"""The one way to change the lock: alone, atomically, and staged."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator

import filelock

from goldgate.core.atomic import write_atomic
from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.lock.lockfile import LOCK, Lock, current_lock, dump_lock, lock_bytes

_PATIENCE = 120


@contextlib.contextmanager
def exclusive(repo: Repo) -> Iterator[None]:
    """Wait for any other goldgate that is writing. The system drops this mutex if its holder is killed."""
    mutex = filelock.FileLock(os.path.join(repo.git_dir, "goldgate.mutex"), timeout=_PATIENCE, is_singleton=True)
    try:
        mutex.acquire()
    except filelock.Timeout:
        raise GoldgateError(f"another goldgate has been changing {LOCK} for {_PATIENCE} s", "Try again.") from None
    try:
        yield
    finally:
        mutex.release()


@contextlib.contextmanager
def editing(repo: Repo) -> Iterator[Lock]:
    """Yield the lock, an empty one if there is none, and save it unless the block raises."""
    with exclusive(repo):
        lock = current_lock(repo)
        yield lock
        save(repo, lock)


def save(repo: Repo, lock: Lock) -> None:
    """Write and stage the lock, or leave it as it was."""
    before, after = lock_bytes(repo), dump_lock(lock)
    with uninterrupted():
        if before is None or before.replace(b"\r\n", b"\n") != after:
            write_atomic(repo.file(LOCK), after, scratch=repo.git_dir)
        try:
            repo.stage([LOCK])
        except GoldgateError:
            put_back(repo, LOCK, before)
            raise


def put_back(repo: Repo, path: str, content: bytes | None) -> None:
    """Undo a write as far as the disk allows. Either version is whole."""
    with contextlib.suppress(GoldgateError, OSError):
        if content is None:
            os.remove(repo.file(path))
        else:
            write_atomic(repo.file(path), content, scratch=repo.git_dir)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C during the few steps that belong together; git, started inside, ignores it too."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
