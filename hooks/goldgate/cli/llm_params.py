"""``llm-params``"""

from goldgate.cli.common import Argv, command, hook_parser, print_report
from goldgate.cli.console import say, showing_progress
from goldgate.core.findings import Report, from_input_error
from goldgate.core.paths import find_root
from goldgate.params.audit import audit, require_sources
from goldgate.params.policy import DEFAULT_POLICY, Policy, load_policy
from goldgate.params.sources import candidates, survey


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
    root = find_root()
    policy = load_policy(root, options.policy)
    if options.list:
        return _list(root, policy, options.format)
    with showing_progress():
        report = audit(root, policy)
    return print_report(report, options.format, "llm-params")


def _list(root: str, policy: Policy, form: str) -> int:
    from goldgate.params import listing

    with showing_progress():
        sources = survey(root, policy, candidates(root, policy))
    require_sources(policy, sources)
    if form != "json":
        say(*listing.as_lines(sources))
    unread = Report(len(sources), [from_input_error(source.fault) for source in sources if source.fault])
    return print_report(unread, form, "llm-params", sets=listing.as_records(sources))
