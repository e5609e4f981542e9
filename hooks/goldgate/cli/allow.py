"""``goldgate allow``"""

import os
from collections.abc import Sequence

from goldgate.cli.common import Argv, command, new_parser
from goldgate.cli.console import say, showing_progress
from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.core.paths import nfc, relative
from goldgate.core.quoting import count
from goldgate.leak.allow import allow, allow_uses, disallow
from goldgate.leak.check import Use, covers, find_uses
from goldgate.lock.edit.transaction import editing
from goldgate.lock.lockfile import load_lock

_LISTED = 50


@command("goldgate allow")
def main(argv: Argv) -> int:
    parser = new_parser(
        "goldgate allow",
        "Record in golden.lock that some paths may use Golden questions.",
        'goldgate allow "results/final/**" --reason "the Golden evaluation itself"',
        'goldgate allow --existing --reason "uses from before goldgate"',
    )
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("glob", nargs="?", metavar="GLOB", help="a file, a folder or a glob; quote a glob")
    what.add_argument("--existing", action="store_true", help="just today's pairs of file and question")
    what.add_argument("--remove", metavar="GLOB", help="take an allowance back")
    parser.add_argument("--reason", metavar="TEXT", help="why, for later readers of the lock")
    options = parser.parse_args(argv)
    if options.remove is None and not (options.reason or "").strip():
        parser.error("--reason is required, and must not be blank")
    repo = Repo()
    load_lock(repo)
    with showing_progress(), editing(repo) as lock:
        if options.existing:
            allow_uses(lock, uses := find_uses(repo, lock).uses, options.reason)
            lines = [f"Allowed {count(len({use.pair for use in uses}), 'pair')} of file and question.", *listing(uses)]
        elif options.remove is not None:
            lines = [f"Removed {count(disallow(lock, _glob(repo, options.remove)), 'allowance')}."]
        else:
            allow(lock, glob := _glob(repo, options.glob), options.reason)
            matched = sum(covers(glob, path) for path in repo.tracked())
            lines = [f"Allowed {glob}, which matches {count(matched, 'tracked file')} now."]
    say(*lines, "golden.lock is staged.")
    return 0


def _glob(repo: Repo, argument: str) -> str:
    glob = nfc(relative(repo.root, argument))
    if not argument or os.path.isabs(glob):
        raise GoldgateError(f"{argument!r} is not inside the work tree", "A glob starts from the current folder.")
    return glob


def listing(uses: Sequence[Use]) -> list[str]:
    lines = [
        f"  {use.place}: {use.question.id}{'' if use.is_copy else f' ({use.similarity:g}% similar)'}"
        for use in sorted(uses, key=lambda use: use.place)[:_LISTED]
    ]
    return lines + ([f"  and {len(uses) - _LISTED:,} more"] if len(uses) > _LISTED else [])
