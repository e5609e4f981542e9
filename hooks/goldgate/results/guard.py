"""Refusing a cases file that would consume a Golden question.

The packages of the lock and of golden-leak are imported late, so that a project without a lock never loads them.
"""

from pathlib import Path

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.core.output.github import without_workflow_commands
from goldgate.core.output.text import as_text
from goldgate.core.paths import is_work_tree
from goldgate.core.quoting import printable

_REFUSAL = "golden-leak refuses the cases file, so nothing was asked"


def find_root_with_lock(*starts: Path) -> Path | None:
    """Go up from each of ``starts`` in turn, and return the first top of a work tree that has a lock."""
    for start in starts:
        for folder in (start, *start.parents):
            if (folder / "golden.lock").is_file() and is_work_tree(str(folder)):
                return folder
    return None


def refuse_golden_questions(repo: Repo, root: Path, cases_file: Path) -> None:
    """Run golden-leak's own check, so that allowances apply just as they do at a commit.

    The lock is read from ``root``, since asking ``repo`` for its root starts git, and a lock without a pool needs none.
    """
    from goldgate.lock.reader import load_lock

    try:
        lock = load_lock(str(root))
        if not lock.pools:
            return

        from goldgate.leak.check import check_leaks

        report = check_leaks(repo, lock, [str(cases_file)])
    except GoldgateError as error:
        raise GoldgateError(_REFUSAL, _as_golden_leak_prints(error)) from None
    if report.failed:
        raise GoldgateError(_REFUSAL, as_text(report))


def _as_golden_leak_prints(error: GoldgateError) -> str:
    text = f"golden-leak: error: {printable(error.message)}\n"
    if error.hint:
        text += f"    {printable(error.hint)}\n"
    return without_workflow_commands(text)
