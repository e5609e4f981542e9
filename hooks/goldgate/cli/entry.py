"""``goldgate entry``"""

import argparse
import importlib.util
import os

from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.core.errors import GoldgateError
from goldgate.core.paths import find_root
from goldgate.entry.artifacts import artifact_files, withdraw_result, write_artifacts
from goldgate.entry.facts import INPUTS, Facts, Failure, flag
from goldgate.entry.gate0 import run_gate0


@command("goldgate entry")
def main(argv: Argv) -> int:
    options = _parse(argv)
    if options.out:
        withdraw_result(options.out)
    if importlib.util.find_spec("pytest") is None:
        hint = 'Install goldgate with its extra, goldgate[pytest], or beside it: python -m pip install "pytest>=8"'
        raise GoldgateError("Gate 1 needs pytest, which is not installed", hint)
    from goldgate.entry.runner import run_gate1

    inputs = {name: getattr(options, name) for name in INPUTS if getattr(options, name) is not None}
    facts = Facts(find_root(), inputs, options.runs, artifact_files(options.out) if options.out else ())
    failures = []
    if options.gate0:
        failures = run_gate0(options.gate0)
        say("")  # The smoke test's last line may be unfinished.
    with showing_progress():
        failures = failures or run_gate1(facts)
        if options.out:
            write_artifacts(options.out, facts, failures, "ran" if options.gate0 else "external")
    say(*map(_line, failures))
    say("FAIL" if failures else "OK")
    return int(bool(failures))


def _line(failure: Failure) -> str:
    return (
        f"{failure.id} {failure.place}: {failure.message}" if failure.place.path else f"{failure.id}: {failure.message}"
    )


def _parse(argv: Argv) -> argparse.Namespace:
    parser = new_parser(
        "goldgate entry",
        "Decide whether RAG QA may start. The last line is OK or FAIL.",
        'goldgate entry --gate0 "pytest tests/smoke" --rag-profile html --case-set case01-03 \\',
        "    --run-mode collect-only --out entry runs/today.json",
    )
    parser.add_argument("runs", nargs="*", metavar="RUN", help="a run file, or a folder of layer files")
    gate0 = parser.add_mutually_exclusive_group(required=True)
    gate0.add_argument("--gate0", metavar="COMMAND", help="your smoke test, which is run first and unchanged")
    gate0.add_argument("--gate0-external", action="store_true", help="an earlier CI job has run the smoke test")
    parser.add_argument("--out", metavar="DIR", help="where to write the three artifacts")
    for name in INPUTS:
        parser.add_argument(flag(name), f"--{name}", dest=name, default=os.environ.get(name), help=f"or ${name}")
    options = parser.parse_intermixed_args(argv)
    if options.gate0 is not None and not options.gate0.strip():
        parser.error("the --gate0 command is blank")
    return options
