"""Pools in JSON, JSON Lines and YAML, at whatever depth they keep their questions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from goldgate.core.document import Document, Keys, value_at, walk
from goldgate.pools.question import FIELDS, ID_FIELDS, Found, bare

_RANKS = {name: rank for rank, name in enumerate(FIELDS)}
_ID_KEY = re.compile(r"\D{0,12}\d[\w.-]{0,20}")
_bare = lru_cache(maxsize=4096)(bare)


def structured_questions(document: Document, field: str | None, line: int | None = None) -> list[Found]:
    """``line`` is given for a record of JSON Lines, which saves looking for each question's place."""
    root = document.value
    values = list(walk(root))
    if field:
        wanted = [(_bare(field),), tuple(map(_bare, field.split(".")))]
        holders = [(keys, value) for keys, value in values if any(_ends_with(keys, each) for each in wanted)]
        texts = [each for keys, value in holders for each in _texts(keys, value)]
    else:
        texts = _under_best_name(values) or list(_texts((), root))
    seen: dict[int, tuple[str | int | None, bool]] = {}
    return [Found(line or document.place(keys).line or 1, _id(root, keys, seen), text) for keys, text in texts]


def _ends_with(keys: Keys, names: tuple[str, ...]) -> bool:
    return tuple(_bare(str(key)) for key in keys[-len(names) :]) == names


def _under_best_name(values: list[tuple[tuple[str | int, ...], Any]]) -> list[tuple[Keys, str]]:
    by_rank: dict[int, list[tuple[Keys, Any]]] = {}
    for keys, value in values:
        if keys and isinstance(keys[-1], str) and (rank := _RANKS.get(_bare(keys[-1]))) is not None:
            by_rank.setdefault(rank, []).append((keys, value))
    for rank in sorted(by_rank):
        if texts := [each for keys, value in by_rank[rank] for each in _texts(keys, value)]:
            return texts
    return []


def _texts(keys: Keys, value: Any) -> Iterator[tuple[Keys, str]]:
    """A string; a list of strings or of chat messages; a record with its ``text``; or a mapping from ids to those."""
    if isinstance(value, str):
        if value.strip():
            yield keys, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts((*keys, index), item)
    elif isinstance(value, dict):
        if "role" in value:
            yield from _texts((*keys, "content"), value.get("content") if value["role"] in ("user", "human") else None)
        elif keys and "text" in value:
            yield from _texts((*keys, "text"), value["text"])
        elif all(_ID_KEY.fullmatch(key) for key in value):
            for key, item in value.items():
                yield from _texts((*keys, key), item)


def _id(root: Any, keys: Keys, seen: dict[int, tuple[str | int | None, bool]]) -> str | int | None:
    """The id in the nearest record around a question, or the key that it is filed under."""
    for depth in range(len(keys) - 1, -1, -1):
        key, record = keys[depth], value_at(root, keys[:depth])
        if not isinstance(record, dict):
            if depth == 0 or isinstance(value_at(root, keys[: depth + 1]), dict):
                return None  # Further out, an id would be the whole list's.
            continue
        if _bare(str(key)) in ("questions", "queries"):
            return None
        if id(record) not in seen:  # One mapping may hold all the questions.
            seen[id(record)] = _own_id(record), all(map(_ID_KEY.fullmatch, record))
        own, keyed_by_ids = seen[id(record)]
        if own is not None or keyed_by_ids:
            return key if own is None else own
    return None


def _own_id(record: dict[str, Any]) -> str | int | None:
    names = {_bare(name): name for name in record}
    own = next((record[names[name]] for name in ID_FIELDS if name in names), None)
    return own if type(own) in (str, int) and own != "" else None
