"""The names that stand around a pool's questions. They tell a set from the results of a run."""

from typing import Any

from goldgate.core.document import KeyPath, value_at
from goldgate.pools.records.texts import Text
from goldgate.pools.records.tree import Tree, is_name

_SAMPLE = 10


def surroundings(tree: Tree, texts: list[Text]) -> tuple[list[str], list[str]]:
    """The names above the records, and the keys in them that have a value."""
    above: dict[str, None] = {}
    within: dict[str, None] = {}
    for text in texts[:: len(texts) // _SAMPLE + 1]:
        record_keys = _record_of(text.keys)
        above |= dict.fromkeys(str(key) for key in record_keys or text.keys[:1] if is_name(key))
        if record_keys or not tree.is_source:
            within |= dict.fromkeys(_filled_keys(value_at(tree.value, record_keys), depth=2))
    return list(above), list(within)


def _record_of(keys: KeyPath) -> KeyPath:
    """The innermost item of a list that has the question under a name; else the mapping that has it."""
    named = [position for position, key in enumerate(keys) if isinstance(key, str)]
    if not named:
        return keys
    items = [position for position, key in enumerate(keys[: named[-1]]) if isinstance(key, int)]
    if items:
        return keys[: items[-1] + 1]
    return keys[: named[-1]]


def _filled_keys(value: Any, depth: int) -> list[str]:
    if not isinstance(value, dict) or not depth:
        return []
    keys = []
    for key, item in value.items():
        if item not in (None, "", [], {}):
            keys += [key, *_filled_keys(item, depth - 1)]
    return keys
