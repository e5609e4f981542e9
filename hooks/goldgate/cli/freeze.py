"""``goldgate freeze``"""

from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.core.git import Repo
from goldgate.core.paths import relative
from goldgate.core.quoting import count
from goldgate.lock.edit.freeze import Outcome, freeze
from goldgate.lock.edit.restore import restored_lock
from goldgate.lock.edit.transaction import editing, exclusive, save
from goldgate.lock.lockfile import Lock


@command("goldgate freeze")
def main(argv: Argv) -> int:
    parser = new_parser(
        "goldgate freeze",
        "Add files to golden.lock, and stage them with it. A folder is frozen as a closed set.",
        "goldgate freeze golden/documents",
        "goldgate freeze --questions golden/questions.csv --field prompt_ja",
    )
    parser.add_argument("paths", nargs="*", metavar="PATH")
    parser.add_argument("--questions", action="store_true", help="mark the files as question pools, for golden-leak")
    parser.add_argument("--field", metavar="NAME", help="the key or column with the question; may be corrected later")
    parser.add_argument("--restore", action="store_true", help="rebuild a rewritten, lost or conflicted lock from git")
    options = parser.parse_intermixed_args(argv)
    if options.restore == bool(options.paths):
        parser.error("give either paths or --restore")

    repo = Repo()
    if options.restore:
        return _restore(repo)
    names = [relative(repo.root, path) for path in options.paths]
    with showing_progress(), editing(repo) as lock:
        outcome = freeze(repo, lock, names, as_pools=options.questions, field=options.field)
    say(*_summary(outcome))
    if outcome.questions:
        _say_uses(repo, lock, list(outcome.questions))
    return 0


def _restore(repo: Repo) -> int:
    with showing_progress(), exclusive(repo):
        lock = restored_lock(repo)
        save(repo, lock)
    say(f"Restored and staged golden.lock ({count(len(lock.files), 'file')}). Run golden-lock to check the files.")
    return 0


def _summary(outcome: Outcome) -> list[str]:
    already = f"; {len(outcome.unchanged):,} frozen already" if outcome.unchanged else ""
    lines = [f"Froze {count(len(outcome.added), 'file')}{already}. golden.lock is staged."]
    for folder in outcome.sets:
        lines.append(f"{folder} is a closed set.")
    for pool, number in outcome.questions.items():
        lines.append(f"{pool}: read {count(number, 'question')}.")
    return lines


def _say_uses(repo: Repo, lock: Lock, pools: list[str]) -> None:
    from goldgate.cli.uses import use_lines
    from goldgate.leak.uses import find_uses_of

    with showing_progress():
        uses = find_uses_of(repo, lock, pools)
    if not uses:
        say("No other tracked file uses them.")
        return
    say("They are already used here:", *use_lines(uses))
    say('Remove those uses, or accept them: goldgate allow --existing --reason "why"')
