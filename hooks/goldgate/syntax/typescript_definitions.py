"""TypeScript's functions, classes and patterns: the names that they bind. Their bodies are left for later."""

from tree_sitter import Node

from goldgate.syntax.program import Program
from goldgate.syntax.terms import Class, Function, Instance, Kind, Name, Opaque, Scope, Term
from goldgate.syntax.typescript_literals import key_name
from goldgate.syntax.typescript_nodes import Pending, operands, text, unwrap

_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_GROUPS = ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters")
_TARGET_AND_DEFAULT = {
    "required_parameter": ("pattern", "value"),
    "optional_parameter": ("pattern", "value"),
    "assignment_pattern": ("left", "right"),
    "object_assignment_pattern": ("left", "right"),
}


class Definitions:
    def __init__(self, program: Program, pending: list[Pending]) -> None:
        self._program = program
        self._pending = pending

    def targets(self, pattern: Node | None, scope: Scope) -> list[Node]:
        """The names and members that a pattern assigns. Its defaults are read later."""
        targets = []
        pending = [pattern]
        while pending:
            node = pending.pop()
            if node is None:
                continue
            if node.type in _GROUPS:
                pending += operands(node)
            elif node.type == "pair_pattern":
                pending.append(node.child_by_field_name("value"))
            elif node.type in _TARGET_AND_DEFAULT:
                target_field, default_field = _TARGET_AND_DEFAULT[node.type]
                target = node.child_by_field_name(target_field)
                self._read_later(node.child_by_field_name(default_field), scope, _plain_name(target))
                self._read_decorators(node, scope)
                pending.append(target)
            else:
                targets.append(node)
        return targets

    def declare(self, pattern: Node | None, scope: Scope, owner: Scope | None = None) -> None:
        """Declare the names of a pattern, with values that are not known, in ``owner`` or else where it stands."""
        for target in self.targets(pattern, scope):
            if target.type in _NAMES:
                (owner or scope).declare(text(target))

    def function(self, node: Node, scope: Scope, name: str | None, *, is_method: bool = False) -> Function:
        inner = self._program.open_scope(scope, Kind.FUNCTION, node.start_byte, name)
        function = _signature(node)
        if node.type in ("function_expression", "generator_function") and node.child_by_field_name("name"):
            inner.declare(text(node.child_by_field_name("name")), definition=function)
        if node.type != "arrow_function" and not is_method:
            inner.declare("this")
        self.declare(node.child_by_field_name("parameters") or node.child_by_field_name("parameter"), inner)
        self._read_later(node.child_by_field_name("body"), inner)
        return function

    def class_(self, node: Node, scope: Scope, name: str | None) -> Class:
        inner = self._program.open_scope(scope, Kind.BLOCK, node.start_byte, name)
        # A member is reached through `this` or the class, and never by its name alone.
        members = Scope(None, Kind.CLASS)
        for member in operands(node.child_by_field_name("body")):
            self._member(member, inner, members)
        self._read_decorators(node, scope)

        binding = members.bindings.get("constructor")
        constructor = binding.definition if binding and isinstance(binding.definition, Function) else None
        cls = Class(members, self._bases(node, scope), constructor, [])
        inner.declare("this", definition=Instance(cls))
        if node.type == "class" and node.child_by_field_name("name"):
            inner.declare(text(node.child_by_field_name("name")), definition=cls)
        return cls

    def _member(self, member: Node, scope: Scope, members: Scope) -> None:
        name = key_name(member.child_by_field_name("name"))
        if member.type == "method_definition":
            method = self.function(member, scope, name, is_method=True)
            members.declare(name or "", definition=method)
        elif member.type == "public_field_definition":
            self._read_decorators(member, scope)
            self._read_later(member.child_by_field_name("value"), scope, name)
        else:
            self._read_later(member, scope)

    def _bases(self, node: Node, scope: Scope) -> list[Term]:
        bases: list[Term] = []
        heritage = next((child for child in node.children if child.type == "class_heritage"), None)
        for clause in operands(heritage):
            base = clause.child_by_field_name("value") or clause
            if base.type == "identifier":
                bases.append(Name(text(base), scope, base.start_byte, base.end_byte))
            else:
                bases.append(Opaque([], base.start_byte, base.end_byte))
                self._read_later(base, scope)
        return bases

    def _read_decorators(self, node: Node, scope: Scope) -> None:
        for decorator in node.children_by_field_name("decorator"):
            self._read_later(decorator, scope)

    def _read_later(self, node: Node | None, scope: Scope, name: str | None = None) -> None:
        if node is not None:
            self._pending.append(Pending(node, scope, name))


def _signature(function: Node) -> Function:
    if lone := function.child_by_field_name("parameter"):
        return Function([text(lone)])
    parameters = []
    for parameter in operands(function.child_by_field_name("parameters")):
        pattern = parameter.child_by_field_name("pattern")
        if pattern is None or pattern.type == "rest_pattern":
            break
        if pattern.type != "this":
            parameters.append(_plain_name(pattern))
    return Function(parameters)


def _plain_name(pattern: Node | None) -> str | None:
    if pattern is not None and unwrap(pattern).type in _NAMES:
        return text(unwrap(pattern))
    return None
