"""A parsed file that can say where each of its values stands."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from goldgate.core.findings import Place

Keys = Sequence[str | int]
"""The keys and indexes that lead from a document's top to one of its values."""

KeyPath = tuple[str | int, ...]
"""`Keys` that can be compared and hashed."""


class Document(Protocol):
    path: str
    value: Any

    def place(self, keys: Keys = (), *, key: bool = False) -> Place:
        """Where the value at ``keys`` starts, or its key. If it is absent, where the nearest value around it does."""


def pointer(keys: Keys) -> str:
    """Write a key path as a JSON Pointer."""
    steps = [str(key).replace("~", "~0").replace("/", "~1") for key in keys]
    return "".join(f"/{step}" for step in steps)


def value_at(value: Any, keys: Keys) -> Any:
    """Follow a key path; None if it leads nowhere."""
    for key in keys:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return None
    return value


def walk(value: Any, keys: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield every value with its key path, a container before its contents."""
    yield keys, value
    if isinstance(value, dict):
        for name, item in value.items():
            yield from walk(item, (*keys, name))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk(item, (*keys, index))
