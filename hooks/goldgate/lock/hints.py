"""The commands that hints suggest."""

from collections.abc import Iterable

from goldgate.core.quoting import shell_path


def amend_command(paths: Iterable[str]) -> str:
    return f'goldgate amend {" ".join(map(shell_path, paths))} --reason "why"'


def retire_command(path: str) -> str:
    return f'goldgate retire {shell_path(path)} --reason "why"'


def repair_commit_hint(commit: str) -> str:
    return f"Check out the branch of {commit[:10]}, follow golden-lock's hints there, and commit the result."
