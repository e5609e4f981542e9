"""Users' text inside our messages and commands: shortened, inert and quoted."""

import json
import os
import re
from collections.abc import Iterable

# Control characters, line separators, bidirectional overrides and lone surrogates.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def shorten(text: str, limit: int = 80) -> str:
    return text if len(text) <= limit else f"{text[: limit - 3]}..."


def show(value: object, limit: int = 80) -> str:
    """Spell a value as JSON does, cut to ``limit`` characters."""
    if isinstance(value, str):
        tail = f"... ({len(value):,} characters)" if len(value) > limit else ""
        return json.dumps(value[:limit], ensure_ascii=False) + tail
    text = ""
    for piece in json.JSONEncoder(ensure_ascii=False, default=str).iterencode(value):
        text += piece
        if len(text) > limit:
            break
    return shorten(text, limit)


def printable(text: str) -> str:
    """Escape whatever could move a terminal's cursor or start a new line in a log."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: match[0].encode("unicode_escape").decode("ascii"), text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that ``word`` is a slip of the hand away from. Case, ``_`` and ``-`` count for nothing."""
    from rapidfuzz.distance import OSA

    def bare(text: str) -> str:
        return text[:100].lower().replace("_", "").replace("-", "")

    slips = 0 if len(word) < 3 else 1 if len(word) < 9 else 2
    scored = [(OSA.distance(bare(word), bare(choice)), choice) for choice in choices if choice != word]
    distance, choice = min(scored, default=(slips + 1, None))
    return choice if distance <= slips else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    choice = nearest(word, choices)
    return f" (did you mean {show(choice)}?)" if choice else ""


def shell_word(word: str, windows: bool = os.name == "nt") -> str:
    """Quote one argument of a command that we suggest, for a POSIX shell or for PowerShell."""
    if re.fullmatch(r"[\w./:+=-]+", word):
        return word
    if windows:
        # PowerShell takes the typographic single quotes for quotes too.
        return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"
    return "'" + word.replace("'", "'\\''") + "'"


def shell_path(path: str) -> str:
    """Quote a path so that no command takes it for an option."""
    return shell_word(f"./{path}" if path.startswith("-") else path)
