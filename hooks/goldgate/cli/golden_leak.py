"""``golden-leak``"""

from goldgate.cli.common import Argv, command, hook_parser, print_report
from goldgate.cli.console import showing_progress
from goldgate.core.git import Repo
from goldgate.leak.check import check_leaks
from goldgate.lock.reader import load_lock


@command("golden-leak")
def main(argv: Argv) -> int:
    parser = hook_parser(
        "golden-leak", "Check that no Golden question is used outside its pool.", "golden-leak --strict tests prompts"
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: all tracked files)")
    parser.add_argument("--strict", action="store_true", help="fail on light rewordings too")
    options = parser.parse_intermixed_args(argv)

    repo = Repo()
    with showing_progress():
        report = check_leaks(repo, load_lock(repo.root), options.paths, strict=options.strict)
    return print_report(report, options.format, "golden-leak")
