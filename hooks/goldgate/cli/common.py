"""What all commands share: the parser, the one error handler, and printing a report."""

import argparse
import functools
import gc
import os
import sys
from collections.abc import Callable, Sequence
from typing import Protocol

from goldgate import __version__
from goldgate.cli import console
from goldgate.core import output
from goldgate.core.errors import GoldgateError
from goldgate.core.findings import Report

Argv = Sequence[str] | None


class Main(Protocol):
    def __call__(self, argv: Argv = None) -> int: ...


def new_parser(prog: str, description: str, *examples: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=prog,
        description=description,
        epilog="\n  ".join(("example:", *examples)),
        # A fixed width, because asking for the terminal's imports shutil on every run.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"goldgate {__version__}")
    return parser


def hook_parser(prog: str, description: str, *examples: str) -> argparse.ArgumentParser:
    parser = new_parser(prog, description, *examples)
    parser.add_argument(
        "--format",
        choices=output.FORMATS,
        default="github" if console.on_github() else "text",
        help="how to print findings (default: text; github under GitHub Actions)",
    )
    return parser


def print_report(report: Report, form: str, tool: str, **more: object) -> int:
    """Print a hook's findings and return its exit status. JSON also gets the keys in ``more``."""
    if form == "json":
        text = output.as_json(report, **more)
    elif form == "sarif":
        text = output.as_sarif(report, tool)
    elif form == "github":
        text = output.as_github(report)
    else:
        text = output.as_text(report, console.wants_colour())
    sys.stdout.write(text)
    sys.stdout.flush()
    return int(report.failed)


def command(prog: str) -> Callable[[Callable[[Argv], int]], Main]:
    """Make a function into a command's ``main``: what goes wrong in it becomes a message and exit status 2."""

    def decorate(run: Callable[[Argv], int]) -> Main:
        @functools.wraps(run)
        def main(argv: Argv = None) -> int:
            if argv is None:
                console.restart_in_utf8()
            console.prepare()
            # A check builds many small objects and next to no cycles; the default spends a fifth of its time looking.
            gc.set_threshold(100_000)
            try:
                return run(argv)
            except KeyboardInterrupt:
                console.say(f"{prog}: interrupted", stream=sys.stderr)
                return 130
            except BrokenPipeError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                return 2
            except Exception as fault:
                if os.environ.get("GOLDGATE_DEBUG") and not isinstance(fault, GoldgateError | OSError):
                    raise
                message, hint = _explain(fault)
                console.say(f"{prog}: error: {message}", *([f"    {hint}"] if hint else []), stream=sys.stderr)
                return 2

        return main

    return decorate


def _explain(fault: Exception) -> tuple[str, str | None]:
    if isinstance(fault, GoldgateError):
        return fault.message, fault.hint
    if isinstance(fault, OSError):
        return f"{fault.filename}: {fault.strerror}" if fault.filename else str(fault), None
    if isinstance(fault, MemoryError):
        return "out of memory", None
    hint = "This is a bug in goldgate. Set GOLDGATE_DEBUG=1 for the traceback, and please report it."
    return f"unexpected {type(fault).__name__}: {str(fault)[:300]}", hint
