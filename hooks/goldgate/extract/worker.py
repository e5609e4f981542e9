"""The process that `isolation` starts. It reads one document after another until its input ends."""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator

from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.extract import errors


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit_memory()
    # What a library prints must not get between the answers.
    with open(os.dup(sys.stdout.fileno()), "wb") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        pickle.dump(os.getpid(), answers)
        answers.flush()
        while True:
            try:
                reader, data, path, seconds = pickle.load(sys.stdin.buffer)
            except EOFError:
                return
            # This timer needs neither a signal nor the interpreter's lock, so it also ends a loop in native code.
            faulthandler.dump_traceback_later(seconds, exit=True)
            for answer in _answers(reader, data, path):
                pickle.dump(answer, answers)
                answers.flush()
            faulthandler.cancel_dump_traceback_later()


def _answers(reader: Callable[[bytes, str], Iterator[object]], data: bytes, path: str) -> Iterator[object]:
    """The reader's items, and last its error or None."""
    try:
        yield from reader(data, path)
    except InputError as error:
        yield error
    except MemoryError:
        yield errors.out_of_memory(path)
    except ImportError as error:
        cause = f"cannot be read, because a library does not load ({error})"
        yield errors.ReaderError(path, cause, hint="Install that library, or goldgate anew.")
    except GeneratorExit:
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        yield errors.damaged(path, error)
    else:
        yield None


def _limit_memory() -> None:
    # Arrow's own allocator, and the threads of the NumPy that it may import, reserve gigabytes of addresses.
    os.environ.update(ARROW_DEFAULT_MEMORY_POOL="system", OPENBLAS_NUM_THREADS="1")
    if sys.platform == "win32":
        return

    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > limits.READER_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (limits.READER_MEMORY, hard))
