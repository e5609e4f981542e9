"""Strict JSON. Parsing runs at the standard library's speed; places are looked for only when asked."""

import json
import re
import sys
from typing import Any, NoReturn

from goldgate.core import limits
from goldgate.core.document import Keys
from goldgate.core.errors import InputError
from goldgate.core.findings import Place
from goldgate.core.quoting import show
from goldgate.core.text import Lines

_SPACE = re.compile(r"[ \t\n\r]*")
_TOKEN = r'("(?:[^"\\]++|\\.)*+")([ \t\n\r]*+:)?|[\[\]{}]|-?Infinity|NaN|-?[0-9][0-9.eE+-]*+'
_INFINITY = float("inf")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) != len(pairs):
        raise ValueError("a key is given twice")
    return mapping


def _no_constant(name: str) -> NoReturn:
    raise ValueError(name)


def _finite(literal: str) -> float:
    """1e999 is valid JSON. The largest float compares as it should; infinity would not be a number at all."""
    number = float(literal)
    if number in (_INFINITY, -_INFINITY):
        return sys.float_info.max if number > 0 else -sys.float_info.max
    return number


_STRICT = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=_no_constant, parse_float=_finite)
_PLAIN = json.JSONDecoder()


class JsonDocument:
    def __init__(self, path: str, value: Any, text: str, first_line: int) -> None:
        self.path = path
        self.value = value
        self._text = text
        self._lines = Lines(text, first_line)
        self._members: dict[int, dict[str | int, tuple[int, int]]] = {}

    def place(self, keys: Keys = (), *, key: bool = False) -> Place:
        key_at = value_at = self._skip(0)
        for step in keys:
            if value_at not in self._members:
                self._members[value_at] = self._scan(value_at)
            if step not in self._members[value_at]:
                break
            key_at, value_at = self._members[value_at][step]
        return Place(self.path, *self._lines.locate(key_at if key else value_at))

    def _skip(self, offset: int) -> int:
        match = _SPACE.match(self._text, offset)
        return match.end() if match else offset

    def _scan(self, start: int) -> dict[str | int, tuple[int, int]]:
        """Map each member of the container at ``start`` to the offsets of its key and its value."""
        text = self._text
        members: dict[str | int, tuple[int, int]] = {}
        if text[start] not in "[{":
            return members
        at = self._skip(start + 1)
        while text[at] not in "]}":
            name: str | int = len(members)
            key_at = at
            if text[start] == "{":
                name, at = _PLAIN.raw_decode(text, at)
                at = self._skip(self._skip(at) + 1)
            members[name] = key_at, at
            at = self._skip(_PLAIN.raw_decode(text, at)[1])
            if text[at] == ",":
                at = self._skip(at + 1)
        return members


def parse_json(text: str, path: str, first_line: int = 1) -> JsonDocument:
    """Parse one JSON value. ``NaN``, a key given twice and excessive nesting are errors, with their place."""
    try:
        value = _STRICT.decode(text)
    except json.JSONDecodeError as fault:
        offset, cause = _first_fault(text[: fault.pos]) or (fault.pos, _syntax_cause(text, fault))
    except (ValueError, RecursionError) as fault:
        offset, cause = _first_fault(text) or (0, f"not valid JSON: {fault}")
    else:
        if text.count("[") + text.count("{") <= limits.NESTING or not _too_deep(value):
            return JsonDocument(path, value, text, first_line)
        offset, cause = _first_fault(text) or (0, limits.TOO_DEEP)
    raise InputError(path, cause, *Lines(text, first_line).locate(offset), "Correct the JSON at this place.")


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.NESTING):
        level = [
            item
            for container in level
            for item in (container.values() if type(container) is dict else container)
            if type(item) is dict or type(item) is list
        ]
        if not level:
            return False
    return True


def _syntax_cause(text: str, fault: json.JSONDecodeError) -> str:
    rest = text[fault.pos : fault.pos + 7]
    if not text.strip():
        return "is empty, where a JSON value was expected"
    if rest.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "has unresolved merge conflict markers"
    if rest.startswith(("//", "/*", "#")):
        return "not valid JSON: JSON has no comments"
    if "trailing comma" in fault.msg or (rest.startswith(("]", "}")) and text[: fault.pos].rstrip().endswith(",")):
        return "not valid JSON: a comma before the closing bracket"
    if text.strip() == "[":
        return "not valid JSON: an array that does not end on its line (an array of records belongs in a .json file)"
    if fault.msg == "Extra data":
        return "not valid JSON: more follows the first value (records on separate lines belong in a .jsonl file)"
    message = fault.msg.removesuffix(" at").removesuffix(" starting")
    found = f", found {show(rest[0])}" if rest and message.startswith("Expecting") else ""
    return f"not valid JSON: {message[0].lower()}{message[1:]}{found}"


def _first_fault(text: str) -> tuple[int, str] | None:
    """Find the first thing in well-formed text that the standard parser lets pass or cannot locate."""
    open_containers: list[set[str]] = []
    for match in re.finditer(_TOKEN, text):
        token = match[0]
        if match[2] and open_containers:
            name = json.loads(match[1])
            if name in open_containers[-1]:
                return match.start(), f"the key {show(name)} is given twice"
            open_containers[-1].add(name)
        elif token in "[{":
            open_containers.append(set())
            if len(open_containers) > limits.NESTING:
                return match.start(), limits.TOO_DEEP
        elif token in "]}":
            del open_containers[-1:]
        elif token.endswith(("NaN", "Infinity")):
            return match.start(), f"{token} is not a JSON number"
        elif token.lstrip("-").isdigit() and len(token.lstrip("-")) > (most := sys.get_int_max_str_digits()) > 0:
            return match.start(), f"a number longer than the limit of {most:,} digits"
    return None
