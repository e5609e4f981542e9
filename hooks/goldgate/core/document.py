"""A parsed file that can say where each of its values stands."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from goldgate.core import limits
from goldgate.core.findings import Place
from goldgate.core.text import read_text

Keys = Sequence[str | int]


class Document(Protocol):
    path: str
    value: Any

    def place(self, keys: Keys = (), *, key: bool = False) -> Place:
        """Where the value at ``keys`` starts, or its key. A path that leads nowhere gives its last existing step."""


def load(file: str, path: str) -> Document:
    """Read ``file``, which messages call ``path``: as JSON if it is named so, else as YAML."""
    if path.lower().endswith(".json"):
        from goldgate.core.jsondoc import parse_json

        return parse_json(read_text(file, path, limits.JSON_BYTES), path)
    from goldgate.core.yamldoc import parse_yaml

    return parse_yaml(read_text(file, path, limits.YAML_BYTES), path)


def pointer(keys: Keys) -> str:
    """Spell a key path as a JSON Pointer."""
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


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


def walk(value: Any, keys: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], Any]]:
    """Yield every value with its key path, a container before its contents."""
    yield keys, value
    if isinstance(value, dict):
        for name, item in value.items():
            yield from walk(item, (*keys, name))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk(item, (*keys, index))
