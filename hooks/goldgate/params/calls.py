"""The calls of the function that loads a gate's parameters, each with its fallback."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from goldgate.core.findings import Place
from goldgate.params.javascript import WRAPPERS, Script, field_text, is_string, operands, unwrap
from goldgate.params.model import Param

_FALLBACK_KEYS = ("fallback", "defaults", "llm_params", "llmParams")


class Call(NamedTuple):
    place: Place
    gate: Param | None
    """None if the gate's name is computed, or the call could not be parsed."""
    fallbacks: list[Param]


def find_calls(script: Script, function: str) -> Iterator[Call]:
    """Find the calls by the last part of the function's name, whatever object it is called on."""
    for name in _local_names(script, function.rpartition(".")[2]):
        for mention in script.mentions(name):
            if call := _call_of(mention):
                yield _read_call(script, call)
            elif _parent_of_type(mention, "ERROR"):
                yield Call(script.place(mention), None, [])


def _local_names(script: Script, name: str) -> list[str]:
    """The name, and any other under which it is imported."""
    names = {name}
    for mention in script.mentions(name):
        specifier = _parent_of_type(mention, "import_specifier")
        if specifier is None:
            continue
        if alias := field_text(specifier, "alias"):
            names.add(alias)
    return sorted(names)


def _parent_of_type(node: Node, node_type: str) -> Node | None:
    parent = node.parent
    if parent and parent.type == node_type:
        return parent
    return None


def _with_wrappers(node: Node) -> Node:
    """The node with any ``await``, brackets and type assertions around it."""
    while node.parent and node.parent.type in WRAPPERS:
        node = node.parent
    return node


def _call_of(mention: Node) -> Node | None:
    """The call in which this identifier is the function, as in ``load()`` and ``config.load()``."""
    callee = mention
    if mention.parent and mention.parent.child_by_field_name("property") == mention:
        callee = mention.parent
    callee = _with_wrappers(callee)

    call = _parent_of_type(callee, "call_expression")
    if call and call.child_by_field_name("function") == callee:
        return call
    return None


def _read_call(script: Script, call: Node) -> Call:
    place = script.place(call)
    arguments = operands(call.child_by_field_name("arguments"))
    values = [script.value(argument) for argument in arguments]
    position = _gate_position(arguments, values)
    if position is None or values[position].unresolved:
        return Call(place, None, [])

    before = values[:position]
    after = values[position + 1 :]
    fallbacks = []
    objects = [param for param in after + before if isinstance(param.value, dict)]
    if objects:
        fallbacks.append(_fallback_in(objects[0]))
    fallbacks += _alternatives(script, call)
    if not fallbacks:
        # A computed argument after the gate may be the fallback.
        computed = [param for param in after if param.unresolved]
        fallbacks = computed[:1]
    return Call(place, values[position], fallbacks)


def _gate_position(arguments: list[Node], values: list[Param]) -> int | None:
    """Which argument names the gate: the first string literal, or else the first constant that is a string."""
    for position, argument in enumerate(arguments):
        if is_string(unwrap(argument)):
            return position
    for position, param in enumerate(values):
        if isinstance(param.value, str) and not param.unresolved:
            return position
    return None


def _fallback_in(argument: Param) -> Param:
    """Options such as ``{ fallback: {…} }`` hold the values one level down."""
    members: dict[str, Param] = argument.value
    for key in _FALLBACK_KEYS:
        if key in members:
            return members[key]
    return argument


def _alternatives(script: Script, call: Node) -> Iterator[Param]:
    """What stands after ``??`` or ``||``: all the parameters, or one where the call is followed by ``.name``."""
    node = _with_wrappers(call)
    parameter = ""
    access = _parent_of_type(node, "member_expression")
    if access and access.child_by_field_name("object") == node:
        parameter = field_text(access, "property")
        node = _with_wrappers(access)

    while node.parent and field_text(node.parent, "operator") in ("??", "||"):
        right = node.parent.child_by_field_name("right")
        if right and right != node:
            fallback = script.value(right)
            if parameter:
                fallback = Param({parameter: fallback}, fallback.place)
            yield fallback
        node = _with_wrappers(node.parent)
