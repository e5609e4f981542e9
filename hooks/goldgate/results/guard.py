"""Refusing a cases file that would consume a Golden question."""

import json
import os
import subprocess
import sys
from pathlib import Path

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.text import read_text


def refuse_golden_questions(cases_file: Path, *fallback_folders: Path) -> None:
    """Run golden-leak itself, so that allowances apply just as they do at a commit."""
    folders = (each for start in (cases_file.parent, *fallback_folders) for each in (start, *start.parents))
    root = next(
        (folder for folder in folders if (folder / "golden.lock").is_file() and (folder / ".git").exists()), None
    )
    if root is None or not _may_mark_a_pool(root / "golden.lock"):
        return
    command = [sys.executable, "-P", "-m", "goldgate.cli.golden_leak", "--format", "text", str(cases_file)]
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    result = subprocess.run(command, cwd=root, env=environment, capture_output=True, encoding="utf-8", check=False)
    if result.returncode:
        raise GoldgateError("golden-leak refuses the cases file, so nothing was asked", result.stdout + result.stderr)


def _may_mark_a_pool(lock: Path) -> bool:
    """A lock that cannot be read may; golden-leak then says what is wrong with it."""
    try:
        return any(entry.get("questions") for entry in json.loads(read_text(str(lock), lock.name))["files"].values())
    except (InputError, ValueError, LookupError, TypeError, AttributeError):
        return True
