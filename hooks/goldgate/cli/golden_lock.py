"""``golden-lock``"""

from goldgate.cli.common import Argv, command, hook_parser, print_report
from goldgate.cli.console import showing_progress
from goldgate.core.git import Repo
from goldgate.lock.check import check_lock


@command("golden-lock")
def main(argv: Argv) -> int:
    parser = hook_parser(
        "golden-lock",
        "Check that frozen files still match golden.lock, and that the lock was not rewritten.",
        "golden-lock --require-history",
    )
    parser.add_argument("--require-history", action="store_true", help="fail in a shallow clone, instead of warning")
    options = parser.parse_args(argv)
    with showing_progress():
        report = check_lock(Repo(), require_history=options.require_history)
    return print_report(report, options.format, "golden-lock")
