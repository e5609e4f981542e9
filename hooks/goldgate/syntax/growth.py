"""How far a file may grow when its constants are put in place of their names.

Constants that refer to each other can double a value on every line. Past these limits a name stays `Computed`.
"""

from typing import NamedTuple

from goldgate.core.limits import MIB
from goldgate.syntax.terms import DEEPEST
from goldgate.syntax.values import Literal, Template, Value, parts_of

_SPARE_VALUES = 1_000_000
_SPARE_CHARACTERS = 64 * MIB
_FREE_VALUES = 32
"""A constant this small is always followed, which adds no more than a fixed factor."""
_CHARACTERS_IN_A_VALUE = 256


class Size(NamedTuple):
    values: int
    depth: int


class Growth:
    def __init__(self, source_bytes: int) -> None:
        self._values_left = _SPARE_VALUES + source_bytes
        self._characters_left = _SPARE_CHARACTERS + source_bytes
        self._sizes: dict[int, Size] = {}

    def allows_copy(self, constant: Value) -> bool:
        """Count one more use of a value. The caller keeps it alive, since its size is remembered by its id."""
        size = self._size(constant)
        if size.depth > DEEPEST:
            return False
        if size.values <= _FREE_VALUES:
            return True
        if size.values > self._values_left:
            return False
        self._values_left -= size.values
        return True

    def join(self, pieces: list[str], separator: str = "") -> str | None:
        """The pieces as one string, or None if too much text has been put together already."""
        length = sum(map(len, pieces)) + len(separator) * len(pieces)
        if not self.allows_text(length):
            return None
        return separator.join(pieces)

    def allows_text(self, length: int) -> bool:
        if length > self._characters_left:
            return False
        self._characters_left -= length
        return True

    def _size(self, value: Value) -> Size:
        if isinstance(value, Literal):
            length = len(value.value) if isinstance(value.value, str) else 0
            return Size(1 + length // _CHARACTERS_IN_A_VALUE, 1)
        if id(value) in self._sizes:
            return self._sizes[id(value)]

        values = 1
        depth = 0
        if isinstance(value, Template):
            values += len(value.text) // _CHARACTERS_IN_A_VALUE
        for part in parts_of(value):
            size = self._size(part)
            values += size.values
            depth = max(depth, size.depth)
        self._sizes[id(value)] = Size(values, depth + 1)
        return self._sizes[id(value)]
