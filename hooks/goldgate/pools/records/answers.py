"""The reference answer that stands beside a question."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from goldgate.core.document import KeyPath, value_at
from goldgate.pools import names
from goldgate.pools.records.named import FieldName
from goldgate.pools.records.texts import Text, is_message
from goldgate.pools.records.tree import is_keyed_by_ids

_DEEPEST = 3


class Answer(NamedTuple):
    field: str
    text: str


class _Member(NamedTuple):
    """A value in a record, or in a mapping inside it, whose name says that it is an answer."""

    rank: int
    path: tuple[str, ...]
    value: Any


class Answers:
    def __init__(self, root: Any, fields: Sequence[str]) -> None:
        self._root = root
        self._names = [(field, FieldName(field)) for field in fields]
        self._members: dict[KeyPath, list[_Member]] = {}

    def of(self, text: Text) -> Answer | None:
        """Look in each mapping around the question, from the inside out, as far as its record."""
        if text.is_key:
            return Answer("answer", _as_text(value_at(self._root, text.keys)))
        for depth in reversed(range(len(text.keys))):
            keys = text.keys[:depth]
            container = value_at(self._root, keys)
            if not isinstance(container, dict) or is_message(container):
                continue
            if answer := self._in_mapping(keys, container, text):
                return answer
            if keys and isinstance(keys[-1], int):
                return self._in_parallel_list(text, keys)
        return None

    def _in_parallel_list(self, text: Text, record: KeyPath) -> Answer | None:
        """As in ``inputs=[{"question": …}], outputs=[{"answer": …}]``."""
        keys = record[:-2]
        container = value_at(self._root, keys)
        if len(record) < 2 or not isinstance(container, dict):
            return None
        answer = self._in_mapping(keys, container, text._replace(keys=record))
        return answer if answer and isinstance(container.get(answer.field), list) else None

    def _in_mapping(self, keys: KeyPath, mapping: dict[str, Any], text: Text) -> Answer | None:
        if keys not in self._members:
            self._members[keys] = sorted(self._answer_members(keys, mapping, ()), key=lambda member: member.rank)
        for rank, path, value in self._members[keys]:
            if (*keys, *path) == text.keys[: len(keys) + len(path)]:
                continue  # The question itself.
            if isinstance(value, dict) and any(member.path[:-1] == path for member in self._members[keys]):
                continue  # The answer inside it has a name of its own.
            answer = self._text_for(text, keys, path, value)
            if answer.strip():
                return Answer(self._names[rank][0] if self._names else ".".join(path), answer)
        return None

    def _text_for(self, text: Text, keys: KeyPath, path: tuple[str, ...], value: Any) -> str:
        index = text.keys[-1]
        if isinstance(index, int) and isinstance(value, list):
            # A list of questions beside a list of answers.
            is_parallel = len(value) == len(value_at(self._root, text.keys[:-1]))
            return _as_text(value[index]) if is_parallel else ""
        if isinstance(index, str) and isinstance(value, dict) and is_keyed_by_ids(value):
            return _as_text(value.get(index))
        is_in_record = any(isinstance(key, int) for key in keys) or len(text.keys) == len(keys) + 1
        is_close = len(path) == 1 or isinstance(next(reversed(keys), None), int)
        return _as_text(value) if is_in_record and is_close else ""

    def _answer_members(self, keys: KeyPath, mapping: dict[str, Any], path: tuple[str, ...]) -> Iterator[_Member]:
        for number, (key, value) in enumerate(mapping.items(), 1):
            rank = self._rank((*keys, *path), mapping, key, number)
            if rank is not None:
                yield _Member(rank, (*path, key), value)
            if isinstance(value, dict) and len(path) + 1 < _DEEPEST:
                yield from self._answer_members(keys, value, (*path, key))

    def _rank(self, keys: KeyPath, mapping: dict[str, Any], key: str, number: int) -> int | None:
        if self._names:
            matching = [name.matches_member(keys, mapping, key, number) for _, name in self._names]
            return matching.index(True) if any(matching) else None
        rank = names.answer_rank(key)
        if rank is not None:
            return rank
        is_a_beside_q = key in ("a", "A") and ("q" in mapping or "Q" in mapping)
        return 1000 if is_a_beside_q else None


def _as_text(value: Any) -> str:
    """A string or a number; several accepted answers, one on a line; or a mapping's ``text`` or ``answer``."""
    if isinstance(value, str):
        return value
    if type(value) in (int, float):
        return str(value)
    if isinstance(value, list):
        return "\n".join(filter(None, map(_as_text, value)))
    if isinstance(value, dict):
        named = [key for key in value if key in ("text", "content") or names.answer_rank(key) is not None]
        return _as_text(value[named[0]]) if named else ""
    return ""
