"""The operators, functions and methods whose result is known when their operands are literals.

Every method gives None where the result is not known.
"""

import math
from collections.abc import Callable

from goldgate.core.findings import Place
from goldgate.syntax.growth import Growth
from goldgate.syntax.values import Items, Literal, Mapping, Member, Template, Value

_STRIPPING = {
    "strip": str.strip,
    "lstrip": str.lstrip,
    "rstrip": str.rstrip,
    "trim": str.strip,
    "trimStart": str.lstrip,
    "trimEnd": str.rstrip,
}
METHODS = frozenset([*_STRIPPING, "join", "concat"])

_COLLECTIONS = ("list", "tuple", "set", "frozenset")
_JAVASCRIPT_KEYWORDS = {True: "true", False: "false", None: "null"}
_LONGEST_NUMBER_BITS = 1024


class Folder:
    def __init__(self, growth: Growth, *, is_python: bool) -> None:
        self._growth = growth
        self._is_python = is_python

    def operation(self, operator: str, operands: list[Value], place: Place) -> Value | None:
        if len(operands) == 1:
            return _signed(operator, operands[0], place)
        if operator != "+":
            return None
        if self._is_python and isinstance(operands[0], Items):
            return _joined_lists(operands, place)
        return self.joined_text(operands, "", place)

    def function(self, name: str, arguments: list[Member], place: Place) -> Value | None:
        """``name`` is that of something built in or imported."""
        if self._is_python and name == "dict":
            return _dict(arguments, place)
        if len(arguments) != 1:
            return None
        argument = arguments[0].value
        if self._is_python and name in _COLLECTIONS and isinstance(argument, Items):
            return argument
        if name in ("textwrap.dedent", "dedent"):
            return self._edited(argument, _dedent if self._is_python else _dedent_and_trim)
        if name == "inspect.cleandoc":
            return self._edited(argument, _cleandoc)
        return None

    def method(self, receiver: Value, name: str, arguments: list[Value], place: Place) -> Value | None:
        if name in _STRIPPING:
            return self._stripped(receiver, name, arguments)
        if name == "concat" and not self._is_python:
            return _joined_lists([receiver, *arguments], place)
        if name != "join" or len(arguments) > 1:
            return None

        argument = arguments[0] if arguments else Literal(",", place)
        if self._is_python:
            return self._join(argument, receiver, place)
        return self._join(receiver, argument, place)

    def joined_text(self, values: list[Value], separator: str, place: Place) -> Value | None:
        pieces = []
        holes: list[Value] = []
        for value in values:
            piece = _text_of(value)
            if piece is None:
                return None
            pieces.append(piece)
            if isinstance(value, Template):
                holes += value.parts

        text = self._growth.join(pieces, separator)
        if text is None:
            return None
        if holes:
            return Template(text, place, tuple(holes))
        return Literal(text, place)

    def spelling(self, literal: Literal) -> str | None:
        """How the language writes this value into a string."""
        value = literal.value
        if isinstance(value, int) and value.bit_length() > _LONGEST_NUMBER_BITS:
            return None
        if self._is_python or isinstance(value, str):
            return str(value)
        if value is None or isinstance(value, bool):
            return _JAVASCRIPT_KEYWORDS[value]
        if isinstance(value, float) and not math.isfinite(value):
            return None
        return str(value).removesuffix(".0")

    def _join(self, items: Value, separator: Value, place: Place) -> Value | None:
        if isinstance(items, Items) and isinstance(separator, Literal) and isinstance(separator.value, str):
            return self.joined_text(items.items, separator.value, place)
        return None

    def _stripped(self, receiver: Value, name: str, arguments: list[Value]) -> Value | None:
        characters = None
        if arguments:
            if not isinstance(arguments[0], Literal) or not isinstance(arguments[0].value, str):
                return None
            characters = arguments[0].value
        return self._edited(receiver, lambda text: _STRIPPING[name](text, characters))

    def _edited(self, value: Value, edit: Callable[[str], str]) -> Value | None:
        text = _text_of(value)
        if text is None or not self._growth.allows_text(len(text)):
            return None
        if isinstance(value, Template):
            return value._replace(text=edit(text))
        return Literal(edit(text), value.place)


def last_of_each_name(members: list[Member]) -> list[Member]:
    """A key that is given again keeps its position and takes the later value."""
    kept: dict[str | int, Member] = {}
    for position, member in enumerate(members):
        kept[position if member.name is None else member.name] = member
    return list(kept.values())


def _text_of(value: Value) -> str | None:
    if isinstance(value, Template):
        return value.text
    if isinstance(value, Literal) and isinstance(value.value, str):
        return value.value
    return None


def _signed(operator: str, operand: Value, place: Place) -> Value | None:
    number = operand.value if isinstance(operand, Literal) else None
    if isinstance(number, bool) or not isinstance(number, int | float):
        return None
    return Literal(-number if operator == "-" else number, place)


def _joined_lists(lists: list[Value], place: Place) -> Value | None:
    items = []
    for value in lists:
        if not isinstance(value, Items):
            return None
        items += value.items
    return Items(items, place)


def _dict(arguments: list[Member], place: Place) -> Value:
    members = []
    for argument in arguments:
        if argument.name is None and isinstance(argument.value, Mapping):
            members += argument.value.members
        else:
            members.append(argument)
    return Mapping(last_of_each_name(members), place)


def _dedent(text: str) -> str:
    import textwrap

    return textwrap.dedent(text)


def _cleandoc(text: str) -> str:
    import inspect

    return inspect.cleandoc(text)


def _dedent_and_trim(text: str) -> str:
    """As npm's dedent: the first line, which follows the quote, does not count for the margin."""
    first_line, line_break, rest = text.partition("\n")
    return (first_line + line_break + _dedent(rest)).strip()
