"""What the writer and the readers of log files have in common."""

from datetime import datetime
from typing import Any

from goldgate.core.shape import Shape

NAME_START = "F4_results_"
NAME_END = ".md"

VERSION = 1
VERSION_KEY = "goldgate_log"
ANSWER_HEADING = "## Raw Answer"
EVIDENCE_HEADING = "## Evidence Hit"
EXACT_ANSWER = "<!-- exact answer: "

RESTORE_HINT = "Restore the log from git; logs are not meant to be edited."


def is_log_name(name: str) -> bool:
    """Whether a file's name is ``F4_results_*.md``, in any case."""
    name = name.lower()
    return name.startswith(NAME_START.lower()) and name.endswith(NAME_END)


def parse_timestamp(shape: Shape, key: str, value: Any) -> datetime:
    """Read the value that the front matter has under ``key``."""
    try:
        return datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise shape.error((key,), f"{key} is not a date and time in ISO 8601") from None
