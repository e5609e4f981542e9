"""The calls of the function that loads a gate's parameters, each with its fallback."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from goldgate.core.findings import Place
from goldgate.params.javascript import WRAPPERS, Script, is_string, operands, text, unwrap
from goldgate.params.model import Param

_ENVELOPES = ("fallback", "defaults", "llm_params", "llmParams")


class Call(NamedTuple):
    place: Place
    gate: Param | None
    """None if the gate's name is computed, or the call could not be parsed."""
    fallbacks: list[Param]


def calls(script: Script, function: str) -> Iterator[Call]:
    name = function.rpartition(".")[2]
    renames = (node.parent for node in script.mentions(name) if node.parent and node.parent.type == "import_specifier")
    aliases = {text(each.child_by_field_name("alias")) for each in renames} - {""}
    for each in sorted({name, *aliases}):
        for mention in script.mentions(each):
            if call := _call_of(mention):
                yield _read(script, call)
            elif mention.parent and mention.parent.type == "ERROR":
                yield Call(script.place(mention), None, [])


def _outermost(node: Node) -> Node:
    while node.parent and node.parent.type in WRAPPERS:
        node = node.parent
    return node


def _call_of(mention: Node) -> Node | None:
    member = mention.parent and mention.parent.child_by_field_name("property") == mention
    callee = _outermost(mention.parent if member and mention.parent else mention)
    call = callee.parent
    return call if call and call.type == "call_expression" and call.child_by_field_name("function") == callee else None


def _read(script: Script, call: Node) -> Call:
    arguments = operands(call.child_by_field_name("arguments"))
    values = [script.value(argument) for argument in arguments]
    literals = [index for index, argument in enumerate(arguments) if is_string(unwrap(argument))]
    constants = [index for index, value in enumerate(values) if isinstance(value.value, str) and not value.unresolved]
    at = next(iter(literals + constants), None)
    if at is None or values[at].unresolved:
        return Call(script.place(call), None, [])
    objects = [value for value in (*values[at + 1 :], *values[:at]) if isinstance(value.value, dict)]
    fallbacks = [*map(_opened, objects[:1]), *_alternatives(script, call)]
    return Call(script.place(call), values[at], fallbacks or [each for each in values[at + 1 :] if each.unresolved][:1])


def _opened(argument: Param) -> Param:
    """Options such as ``{ fallback: {…} }`` hold the values one level down."""
    inner: Param = next((argument.value[key] for key in _ENVELOPES if key in argument.value), argument)
    return inner


def _alternatives(script: Script, call: Node) -> Iterator[Param]:
    """What stands after ``??`` or ``||``: all the parameters, or one where the call is followed by ``.name``."""
    node, member = _outermost(call), ""
    if node.parent and node.parent.type == "member_expression" and node.parent.child_by_field_name("object") == node:
        member = text(node.parent.child_by_field_name("property"))
        node = _outermost(node.parent)
    while (choice := node.parent) and text(choice.child_by_field_name("operator")) in ("??", "||"):
        right = choice.child_by_field_name("right")
        if right and right != node:
            value = script.value(right)
            yield Param({member: value}, value.place) if member else value
        node = _outermost(choice)
