"""``golden-lock``"""

import os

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
    parser.add_argument(
        "--from-ref",
        default=os.environ.get("PRE_COMMIT_FROM_REF"),
        metavar="REF",
        help="warn of each change to the lock since this commit (default: pre-commit's)",
    )
    parser.add_argument(
        "--to-ref",
        # When a whole history is pushed, pre-commit names the branch and no range.
        default=os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH"),
        metavar="REF",
        help="check this commit as well as the checkout (default: pre-commit's)",
    )
    options = parser.parse_args(argv)

    repo = Repo()
    with showing_progress():
        if options.from_ref or options.to_ref:
            from goldgate.lock.check_range import check_range

            report = check_range(repo, options.from_ref, options.to_ref or "HEAD", options.require_history)
        else:
            report = check_lock(repo, require_history=options.require_history)
    return print_report(report, options.format, "golden-lock")
