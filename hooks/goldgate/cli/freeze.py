"""``goldgate freeze``"""

import argparse

from goldgate.cli.arguments import parse_with_paths
from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.cli.pools import add_field_options, given_fields, summary_lines
from goldgate.cli.upgrade import say_if_upgraded
from goldgate.core.git import Repo
from goldgate.core.quoting import count
from goldgate.core.spelling import Spelling
from goldgate.lock.edit.freeze import Outcome, freeze
from goldgate.lock.edit.restore import restored_lock
from goldgate.lock.edit.transaction import editing, exclusive, require_writable, save


@command("goldgate freeze")
def main(argv: Argv) -> int:
    parser = new_parser(
        "goldgate freeze",
        "Add files to golden.lock, and stage them with it. A folder is frozen as a closed set.",
        "goldgate freeze golden/documents",
        "goldgate freeze --questions golden/questions.csv --field prompt_ja",
    )
    parser.add_argument("paths", nargs="*", metavar="PATH")
    parser.add_argument(
        "--questions",
        action=argparse.BooleanOptionalAction,
        help="mark the files as question pools, for golden-leak (default: those that were retired as pools)",
    )
    add_field_options(parser)
    parser.add_argument("--restore", action="store_true", help="rebuild a rewritten, lost or conflicted lock from git")
    options = parse_with_paths(parser, argv)
    if options.restore == bool(options.paths):
        parser.error("give either paths or --restore")

    repo = Repo()
    if options.restore:
        return _restore(repo)
    spelling = Spelling(repo)
    names = [spelling.name(path) for path in options.paths]
    with showing_progress(), editing(repo) as lock:
        require_writable(repo)
        outcome = freeze(repo, lock, names, as_pools=options.questions, fields=given_fields(options))
    say(*_summary(outcome, options.questions))
    if outcome.pools:
        from goldgate.cli.uses import say_where_used

        say_where_used(repo, lock, [reading.pool for reading in outcome.pools])
    say_if_upgraded(lock)
    return 0


def _restore(repo: Repo) -> int:
    with showing_progress(), exclusive(repo):
        lock = restored_lock(repo)
        save(repo, lock)
    say(f"Restored and staged golden.lock ({count(len(lock.files), 'file')}). Run golden-lock to check the files.")
    say_if_upgraded(lock)
    return 0


def _summary(outcome: Outcome, as_pools: bool | None) -> list[str]:
    already = f"; {len(outcome.unchanged):,} frozen already" if outcome.unchanged else ""
    lines = [f"Froze {count(len(outcome.added), 'file')}{already}. golden.lock is staged."]
    for folder in outcome.sets:
        lines.append(f"{folder} is a closed set.")
    pools = {reading.pool for reading in outcome.pools}
    for path in outcome.former_pools:
        if path in pools:
            lines.append(f"{path} was retired as a question pool, and is one again.")
        else:
            cause = "as you asked" if as_pools is False else "since it yields no question"
            lines.append(f"{path} was retired as a question pool, and is none now, {cause}.")
    for reading in outcome.pools:
        lines += summary_lines(reading)
    return lines
