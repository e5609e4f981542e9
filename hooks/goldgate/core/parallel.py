"""Spreading large work over the cores."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from goldgate.core.errors import GoldgateError

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores() -> int:
    """How many workers to start. The manifest's `require_serial` keeps pre-commit from multiplying them."""
    if os.environ.get("PRE_COMMIT_NO_CONCURRENCY"):
        return 1
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, 16)


def in_processes(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """Yield ``work(task)`` for each task, in order.

    Windows and macOS start workers afresh, so ``work`` is a module-level function or a partial of one.
    """
    workers = min(cores(), len(tasks))
    if workers < 2:
        yield from map(work, tasks)
        return
    import multiprocessing
    import signal
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    try:
        pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    except (OSError, NotImplementedError):  # A sandbox without semaphores.
        yield from map(work, tasks)
        return
    try:
        yield from pool.map(work, tasks)
    except BrokenProcessPool:
        raise GoldgateError("a worker process died, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
