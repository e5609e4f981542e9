"""``f4-schema``"""

from goldgate.cli.arguments import parse_with_paths
from goldgate.cli.common import Argv, command, hook_parser, print_report
from goldgate.cli.console import showing_progress
from goldgate.core.paths import find_root
from goldgate.runs.check import Settings, check_runs
from goldgate.runs.records import record_suffixes


@command("f4-schema")
def main(argv: Argv) -> int:
    parser = hook_parser(
        "f4-schema",
        "Check that run records and layer files are well formed.",
        "f4-schema runs",
        "f4-schema --schema manifest.schema.json manifest.json",
    )
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help=f"a file, or a folder of {record_suffixes('and')} files"
    )
    parser.add_argument("--schema", metavar="FILE", help="your own JSON Schema, as JSON or YAML, instead of ours")
    parser.add_argument("--no-formats", action="store_true", help="do not assert formats such as date-time")
    options = parse_with_paths(parser, argv)

    settings = Settings(find_root(), options.schema, formats=not options.no_formats)
    with showing_progress():
        report = check_runs(options.paths, settings)
    return print_report(report, options.format, "f4-schema")
