"""Spreading large work over the cores."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from goldgate.core import progress
from goldgate.core.errors import GoldgateError

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores() -> int:
    """How many workers to start. The manifest's `require_serial` keeps pre-commit from multiplying them."""
    if os.environ.get("PRE_COMMIT_NO_CONCURRENCY"):
        return 1
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, 16)


def in_threads(work: Callable[[Task], Result], tasks: Sequence[Task], activity: str) -> list[Result]:
    """Return ``work(task)`` for each task, for work that releases the interpreter's lock."""
    import threading

    results: dict[int, Result] = {}
    failures: list[BaseException] = []
    # Lighter than an executor's future per task: each thread takes the next number from one shared iterator.
    numbers = iter(range(len(tasks)))

    def drain() -> None:
        try:
            for number in numbers:
                if failures:
                    return
                progress.announce(activity, number, len(tasks))
                results[number] = work(tasks[number])
        except BaseException as fault:
            failures.append(fault)

    helpers = [threading.Thread(target=drain, daemon=True) for _ in range(min(cores(), len(tasks)) - 1)]
    for helper in helpers:
        helper.start()
    drain()
    for helper in helpers:
        if not failures:
            helper.join()
    if failures:
        raise failures[0]
    return [results[number] for number in range(len(tasks))]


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
    except BaseException:
        # After Ctrl-C or an error, nobody waits for a share of a huge file to be finished.
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
