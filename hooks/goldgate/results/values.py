"""The values of users' notes and flags, which may be anything that YAML can hold."""

import json
import math
from datetime import date
from typing import Any


def as_json_value(value: Any) -> Any:
    """The value with text for what JSON lacks: dates, bytes, infinite numbers, and keys that are no strings."""
    if isinstance(value, dict):
        return {as_words(key): as_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json_value(item) for item in value]
    if isinstance(value, set):
        return sorted(as_words(item) for item in value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    return str(value)


def as_words(value: Any) -> str:
    """A string as it is, and anything else as JSON writes it."""
    plain = as_json_value(value)
    if isinstance(plain, str):
        return plain
    return json.dumps(plain, ensure_ascii=False)


def labelled(notes: dict[Any, Any]) -> list[str]:
    """``name: value`` for each note."""
    return [f"{as_words(name)}: {as_words(value)}" for name, value in notes.items()]
