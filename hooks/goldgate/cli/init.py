"""``goldgate init``"""

import sys

from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.cli.upgrade import say_if_upgraded
from goldgate.cli.uses import unchecked_lines, use_lines
from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.init.apply import apply_plan
from goldgate.init.describe import describe
from goldgate.init.origin import Origin, installed_from
from goldgate.init.plan import make_plan

_NOTHING_FOUND = (
    "No Golden asset, run or prompt file was found among the tracked files. Nothing was changed.",
    "Add new files to git first, or name your assets with `goldgate freeze PATH`, and run init again.",
)


@command("goldgate init")
def main(argv: Argv) -> int:
    parser = new_parser(
        "goldgate init",
        "Find Golden assets, runs and prompt files among the tracked files, and set the hooks up for them.",
        "goldgate init --yes",
    )
    parser.add_argument("--yes", "-y", action="store_true", help="do what is proposed, without asking")
    parser.add_argument(
        "--repo", metavar="URL", help="where pre-commit gets goldgate (default: where this copy is from)"
    )
    parser.add_argument("--rev", metavar="REV", help="its tag or commit (default: this copy's)")
    options = parser.parse_args(argv)

    repo = Repo()
    with showing_progress():
        plan = make_plan(repo)
    if plan.changes_nothing and plan.found_nothing:
        say(*_NOTHING_FOUND)
        return 0
    if plan.changes_nothing:
        say("Everything is set up already. Nothing was changed.")
        return 0

    say(*describe(plan), "")
    if not options.yes and not _ask("Go ahead? [y/N] ").lower().startswith("y"):
        say("Nothing was changed. To do this without being asked: goldgate init --yes")
        return 0

    origin = _origin(options.repo, options.rev) if plan.needs_origin else Origin()
    with showing_progress():
        lock, search = apply_plan(repo, plan, origin)
    if search.uses:
        say("These uses of Golden questions are now allowed; any new one fails:", *use_lines(search.uses), "")
    say(*unchecked_lines(search.files))
    if lock:
        say_if_upgraded(lock)
    if origin.is_local:
        advice = "Before you push, change `repo:` to a URL that your team has."
        say(f"The hooks come from {origin.url} on this computer. {advice}")
    say(
        "Done, and staged. Next:",
        "  pre-commit install",
        "  pre-commit run --all-files",
        '  git commit -m "Add goldgate"',
    )
    return 0


def _ask(question: str) -> str:
    """The answer; empty without a terminal."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return ""
    try:
        return input(question).strip()
    except EOFError:
        return ""


def _origin(url: str | None, revision: str | None) -> Origin:
    """From the flags, else from the installation, else from the user."""
    if url and revision:
        return Origin(url, revision)
    installed = installed_from()
    url = url or installed.url or _ask("The URL of goldgate's git repository: ")
    if url:
        revision = revision or installed.revision or _ask("Its tag or commit: ")
    if not url or not revision:
        hint = "Nothing was changed. Pass --repo URL --rev REV."
        raise GoldgateError("it is not known where pre-commit should get goldgate from", hint)
    return Origin(url, revision)
