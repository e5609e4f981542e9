"""``llm-params``"""

import os

from goldgate.cli.common import Argv, command, hook_parser, print_report
from goldgate.cli.console import say, showing_progress
from goldgate.core.git import Repo
from goldgate.core.paths import find_root
from goldgate.params.audit import audit
from goldgate.params.change import Change
from goldgate.params.policy import DEFAULT_POLICY, Policy, load_policy
from goldgate.params.sources import candidate_paths, read_sources, require_sources


@command("llm-params")
def main(argv: Argv) -> int:
    parser = hook_parser(
        "llm-params",
        "Check that sampling parameters are within policy.",
        "llm-params --policy prompts/policy.json",
        "llm-params --list",
    )
    parser.add_argument("--policy", metavar="FILE", help=f"default: {DEFAULT_POLICY}")
    parser.add_argument("--list", action="store_true", help="print every set of parameters found, and judge nothing")
    options = parser.parse_args(argv)
    if options.list and options.format == "sarif":
        parser.error("--list prints text or JSON")

    # Not repo.root: the command also works outside git, and a policy without globs needs no git to pass.
    root = find_root()
    repo = Repo()
    policy = load_policy(root, options.policy)
    if options.list:
        return _list(root, repo, policy, options.format)
    with showing_progress():
        report = audit(root, repo, policy, _current_change())
    return print_report(report, options.format, "llm-params")


def _current_change() -> Change:
    return Change(
        # git sets this variable for the hooks of every `git commit`, and nothing sets it for a manual run.
        committing="GIT_INDEX_FILE" in os.environ,
        from_ref=os.environ.get("PRE_COMMIT_FROM_REF"),
        to_ref=os.environ.get("PRE_COMMIT_TO_REF"),
    )


def _list(root: str, repo: Repo, policy: Policy, output_format: str) -> int:
    from goldgate.params import listing

    with showing_progress():
        paths = candidate_paths(root, repo, policy)
        sources = read_sources(root, policy, paths)
    require_sources(policy, sources)
    if output_format != "json":
        say(*listing.as_lines(sources))
    report = listing.report_unreadable(sources)
    return print_report(report, output_format, "llm-params", sets=listing.as_records(sources))
