"""TOML with positions. `tomllib` gives none, so the text is parsed once more with each value's offset in its stead."""

import re
import tomllib
from functools import cached_property
from typing import Any

from goldgate.core import limits
from goldgate.core.document import Keys, value_at, walk
from goldgate.core.errors import InputError
from goldgate.core.findings import Place
from goldgate.core.lines import Lines

_STRING = r'''"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}|"(?:[^"\\\n]|\\.)*+"''' + r"""|'''[\s\S]*?'{3,5}|'[^'\n]*'"""
_TOKEN = re.compile(rf"=[ \t]*+(?P<value>{_STRING}|[^\[{{\n#,}}]+)|{_STRING}|#.*")
_ERROR_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_CORRECT_IT = "Correct the TOML at this place."


class TomlDocument:
    def __init__(self, path: str, value: Any, text: str) -> None:
        self.path = path
        self.value = value
        self._text = text
        self._lines = Lines(text)

    @cached_property
    def _offsets(self) -> dict[str, Any]:
        return tomllib.loads(_TOKEN.sub(_offset_for_value, self._text))

    def place(self, keys: Keys = (), *, key: bool = False) -> Place:
        """A key has the place of its value, and a table or an array that of the first value that has a key in it."""
        for length in range(len(keys), -1, -1):
            below = walk(value_at(self._offsets, keys[:length]))
            offsets = [found for steps, found in below if _is_offset(found, (*keys[:length], *steps))]
            if offsets:
                return Place(self.path, *self._lines.locate(min(offsets)))
        return Place(self.path, 1, 1)


def _offset_for_value(token: re.Match[str]) -> str:
    return f"= {token.start('value')} " if token["value"] else token[0]


def _is_offset(value: Any, keys: Keys) -> bool:
    """A number in an array was left as it is."""
    return isinstance(value, int) and isinstance(keys[-1], str)


def parse_toml(text: str, path: str) -> TomlDocument:
    try:
        value = tomllib.loads(text)
        is_too_deep = any(len(keys) > limits.NESTING for keys, _ in walk(value))
    except RecursionError:
        is_too_deep = True
    except ValueError as error:
        raise _explain(str(error), text, path) from None
    if is_too_deep:
        raise InputError(path, limits.TOO_DEEP, 1, 1, _CORRECT_IT)
    return TomlDocument(path, value, text)


def _explain(message: str, text: str, path: str) -> InputError:
    line, column = Lines(text).locate(len(text))
    if found := _ERROR_PLACE.search(message):
        message = message[: found.start()]
        if found[1]:
            line, column = int(found[1]), int(found[2])
    return InputError(path, f"not valid TOML: {message[:1].lower()}{message[1:]}", line, column, _CORRECT_IT)
