"""Pools in JSON, JSON Lines and YAML, at whatever depth they keep their questions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from goldgate.core.document import Document, Keys, value_at, walk
from goldgate.core.jsondoc import parse_json
from goldgate.pools.version1.fields import ID_FIELDS, QUESTION_FIELDS, bare
from goldgate.pools.version1.found import Found

_RANKS = {name: rank for rank, name in enumerate(QUESTION_FIELDS)}
_ID_KEY = re.compile(r"\D{0,12}\d[\w.-]{0,20}")


class _Text(NamedTuple):
    keys: Keys
    text: str


def json_questions(text: str, path: str, field: str | None) -> Iterator[Found]:
    return _document_questions(parse_json(text, path), field)


def yaml_questions(text: str, path: str, field: str | None) -> Iterator[Found]:
    from goldgate.core.yamldoc import parse_yaml

    return _document_questions(parse_yaml(text, path), field)


def json_lines_questions(text: str, path: str, field: str | None) -> Iterator[Found]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            record = parse_json(line.removeprefix("\ufeff"), path, number)
            yield from _document_questions(record, field, line=number)


def _document_questions(document: Document, field: str | None, line: int | None = None) -> Iterator[Found]:
    """``line`` is given for a record of JSON Lines, which saves looking for each question's place."""
    root = document.value
    if field:
        texts = _texts_under_field(root, field)
    else:
        texts = _texts_under_best_name(root) or list(_texts((), root))

    ids = _Ids(root)
    for keys, text in texts:
        yield Found(line or document.place(keys).line or 1, ids.of(keys), text)


def _texts_under_field(root: Any, field: str) -> list[_Text]:
    """``field`` is one key, which may have dots in it, or the last keys of a path."""
    as_key = [bare(field)]
    as_path = [bare(name) for name in field.split(".")]
    texts: list[_Text] = []
    for keys, value in walk(root):
        if _ends_with(keys, as_key) or _ends_with(keys, as_path):
            texts += _texts(keys, value)
    return texts


def _ends_with(keys: Keys, names: list[str]) -> bool:
    return [bare(str(key)) for key in keys[-len(names) :]] == names


def _texts_under_best_name(root: Any) -> list[_Text]:
    by_rank: dict[int, list[_Text]] = defaultdict(list)
    for keys, value in walk(root):
        if keys and isinstance(keys[-1], str) and bare(keys[-1]) in _RANKS:
            by_rank[_RANKS[bare(keys[-1])]] += _texts(keys, value)
    for rank in sorted(by_rank):
        if by_rank[rank]:
            return by_rank[rank]
    return []


def _texts(keys: Keys, value: Any) -> Iterator[_Text]:
    """A string; a list of strings or of chat messages; a record with its ``text``; or a mapping from ids to those."""
    if isinstance(value, str):
        if value.strip():
            yield _Text(keys, value)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts((*keys, index), item)
    elif isinstance(value, dict):
        for key in _keys_to_texts(value, is_root=not keys):
            yield from _texts((*keys, key), value.get(key))


def _keys_to_texts(mapping: dict[str, Any], is_root: bool) -> list[str]:
    if "role" in mapping:
        return ["content"] if mapping["role"] in ("user", "human") else []
    if "text" in mapping and not is_root:
        return ["text"]
    if _is_keyed_by_ids(mapping):
        return list(mapping)
    return []


def _is_keyed_by_ids(mapping: dict[str, Any]) -> bool:
    return all(_ID_KEY.fullmatch(key) for key in mapping)


class _Ids:
    """The ids of one document's questions."""

    def __init__(self, root: Any) -> None:
        self._root = root
        # One mapping may hold all the questions, so each is examined once.
        self._examined: dict[int, tuple[str | int | None, bool]] = {}

    def of(self, keys: Keys) -> str | int | None:
        """The id in the nearest record around a question, or the key that it is filed under."""
        for depth in reversed(range(len(keys))):
            key = keys[depth]
            container = value_at(self._root, keys[:depth])
            if isinstance(container, list):
                if depth == 0 or isinstance(container[int(key)], dict):
                    return None  # Further out, an id would be the whole list's.
                continue
            if bare(str(key)) in ("questions", "queries"):
                return None
            own_id, is_keyed_by_ids = self._examine(container)
            if own_id is not None:
                return own_id
            if is_keyed_by_ids:
                return key
        return None

    def _examine(self, record: dict[str, Any]) -> tuple[str | int | None, bool]:
        if id(record) not in self._examined:
            self._examined[id(record)] = _own_id(record), _is_keyed_by_ids(record)
        return self._examined[id(record)]


def _own_id(record: dict[str, Any]) -> str | int | None:
    values = {bare(name): value for name, value in record.items()}
    for name in ID_FIELDS:
        if name in values:
            value = values[name]
            return value if type(value) in (str, int) and value != "" else None
    return None
