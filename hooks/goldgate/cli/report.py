"""``goldgate report``"""

import sys

from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.core.atomic import write_atomic
from goldgate.core.paths import find_root, relative
from goldgate.results import report
from goldgate.results.cases import load_cases
from goldgate.results.metrics import grouped

_FORMATS = {"markdown": report.as_markdown, "json": report.as_json, "html": report.as_html}


@command("goldgate report")
def main(argv: Argv) -> int:
    parser = new_parser(
        "goldgate report",
        "Compare F4 logs by case and profile. It counts by string match, and judges nothing.",
        "goldgate report --cases f4_cases.yaml --format html --output report.html f4_results",
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a log, or a folder of F4_results_*.md")
    parser.add_argument("--cases", metavar="FILE", help="take terms and must_not_contain phrases from this file")
    parser.add_argument("--format", choices=_FORMATS, help="default: by the name of --output, else markdown")
    parser.add_argument("--output", metavar="FILE", help="default: standard output")
    options = parser.parse_intermixed_args(argv)
    root = find_root()
    cases = load_cases(options.cases, relative(root, options.cases)) if options.cases else []
    suffix = (options.output or "").lower().rpartition(".")[2]
    form = options.format or (suffix if suffix in _FORMATS else "markdown")
    with showing_progress():
        logs, unread = report.read_logs(root, options.paths)
        text = _FORMATS[form](grouped(logs, cases), unread)
    say(*(f"goldgate report: error: {fault.message}" for fault in unread), stream=sys.stderr)
    if not logs:
        return 2
    if options.output:
        write_atomic(options.output, text.encode("utf-8", "replace"))
    else:
        # Markdown and HTML both read character references, so a console that lacks a character loses nothing.
        encoding = "ascii" if form == "html" and sys.stdout.encoding.lower() != "utf-8" else sys.stdout.encoding
        sys.stdout.write(text.encode(encoding, "xmlcharrefreplace").decode(encoding))
    return int(bool(unread))
