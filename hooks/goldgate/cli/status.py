"""``goldgate status``"""

from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.core.git import Repo
from goldgate.review.status import overview


@command("goldgate status")
def main(argv: Argv) -> int:
    parser = new_parser(
        "goldgate status",
        "Show what is frozen, retired and allowed, the gates' parameters, and the bypasses. It checks nothing.",
        "goldgate status --all",
    )
    parser.add_argument("--all", action="store_true", help="do not shorten long sections")
    parser.add_argument("--policy", metavar="FILE", help="default: the one that llm-params is configured with")
    options = parser.parse_args(argv)
    with showing_progress():
        lines = list(overview(Repo(), options.policy, None if options.all else 8))
    say(*lines)
    return 0
