"""``goldgate init``"""

import sys

from goldgate.cli.allow import listing
from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.init.origin import installed_from
from goldgate.init.plan import carry_out, describe, make_plan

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
    if plan.empty:
        guarded = plan.frozen or plan.records.paths or plan.prompts.found
        say(*(["Everything is set up already. Nothing was changed."] if guarded else _NOTHING_FOUND))
        return 0
    say(*describe(plan), "")
    if not options.yes and not (_answer("Go ahead? [y/N] ") or "").lower().startswith("y"):
        say("Nothing was changed. To do this without being asked: goldgate init --yes")
        return 0
    url, revision = _origin(options.repo, options.rev) if plan.needs_origin else ("", "")
    with showing_progress():
        uses = carry_out(repo, plan, url, revision)
    if uses:
        say("These uses of Golden questions are now allowed; any new one fails:", *listing(uses), "")
    if url.startswith(("/", "file:")) or url[1:2] == ":":
        say(f"The hooks come from {url} on this computer. Before you push, change `repo:` to a URL that your team has.")
    say(
        "Done, and staged. Next:",
        "  pre-commit install",
        "  pre-commit run --all-files",
        '  git commit -m "Add goldgate"',
    )
    return 0


def _answer(question: str) -> str | None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    try:
        return input(question).strip()
    except EOFError:
        return None


def _origin(url: str | None, revision: str | None) -> tuple[str, str]:
    known_url, known_revision = installed_from() if not (url and revision) else (None, None)
    url = url or known_url or _answer("The URL of goldgate's git repository: ")
    revision = revision or known_revision or (url and _answer("Its tag or commit: "))
    if not url or not revision:
        hint = "Nothing was changed. Pass --repo URL --rev REV."
        raise GoldgateError("it is not known where pre-commit should get goldgate from", hint)
    return url, revision
