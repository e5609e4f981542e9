"""The policy's ``models``: what a model refuses, and when it is retired."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, NamedTuple

from goldgate.core.document import KeyPath
from goldgate.core.quoting import show
from goldgate.core.shape import Shape

if TYPE_CHECKING:
    from datetime import date

# As in openai/gpt-5, openai:chat:gpt-5 and us.anthropic.claude-x.
_PREFIX = r"[^/]*/|[a-z_-]+\.(?=[a-z])"


class ModelEntry(NamedTuple):
    pattern: str
    forbid: list[str]
    not_together: list[list[str]]
    retired: "date | None"


class Models:
    def __init__(self, shape: Shape, value: Any) -> None:
        entries = shape.typed(value, dict, ("models",))
        self.entries = [_read_entry(shape, pattern, entry) for pattern, entry in entries.items()]

    def entries_for(self, model: str) -> list[ModelEntry]:
        return [entry for entry in self.entries if _matches(entry.pattern, model)]

    @property
    def words(self) -> list[str]:
        """For each entry, a text that is in the name of every model that it matches."""
        words = []
        for entry in self.entries:
            *_, bare = _with_fewer_prefixes(entry.pattern)
            words.append(max(re.split(r"[*?]|\[.*\]", bare), key=len))
        return words


def _matches(pattern: str, model: str) -> bool:
    """Either may lack the provider's prefix. Two prefixes that differ do not match."""
    patterns = list(_with_fewer_prefixes(pattern))
    names = list(_with_fewer_prefixes(model))
    if any(name == patterns[0] or fnmatchcase(name, patterns[0]) for name in names):
        return True
    return any(shorter[:1].isalpha() and fnmatchcase(names[0], shorter) for shorter in patterns)


def _with_fewer_prefixes(name: str) -> Iterator[str]:
    name = name[:200].lower().replace(":", "/")
    yield name
    while prefix := re.match(_PREFIX, name):
        name = name[prefix.end() :]
        yield name


def _read_entry(shape: Shape, pattern: str, value: Any) -> ModelEntry:
    keys = ("models", pattern)
    entry = shape.fields(value, keys, optional=("forbid", "not_together", "retired"))
    forbid = _names(shape, entry.get("forbid", []), (*keys, "forbid"))

    not_together = shape.typed(entry.get("not_together", []), list, (*keys, "not_together"))
    for index, names in enumerate(not_together):
        place = (*keys, "not_together", index)
        if len(set(_names(shape, names, place))) != len(names) or len(names) < 2:
            raise shape.error(place, "expected two or more different parameters")

    retired = _date(shape, entry["retired"], (*keys, "retired")) if "retired" in entry else None
    return ModelEntry(pattern, forbid, not_together, retired)


def _names(shape: Shape, value: Any, keys: KeyPath) -> list[str]:
    return [shape.typed(name, str, (*keys, index)) for index, name in enumerate(shape.typed(value, list, keys))]


def _date(shape: Shape, value: Any, keys: KeyPath) -> "date":
    from datetime import date

    try:
        day = date.fromisoformat(shape.typed(value, str, keys))
    except ValueError:
        day = None
    if day is None or day.isoformat() != value:
        raise shape.error(keys, f"expected a date such as 2026-06-30, found {show(value)}")
    return day
