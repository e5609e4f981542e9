"""The values of JavaScript and TypeScript expressions, as far as they can be known without running anything.

Within this module, ValueError means that a value cannot be known. `Script.value` makes it an unresolved `Param`.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import tree_sitter
import tree_sitter_typescript
from tree_sitter import Node

from goldgate.core.filetypes import FileType, file_type
from goldgate.core.findings import Place
from goldgate.params.model import Param

WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "await_expression",
    "type_assertion",
)
"""The expressions that have the value of the one inside them."""

SPREAD = "..."
"""The key under which an object notes members that cannot be known."""

_BLOCKS = ("program", "statement_block", "switch_case")
_KEYWORDS = {"true": True, "false": False, "null": None, "undefined": None}
_ESCAPE = r"\\(u\{\w+\}|u\w{4}|x\w\w|.)"
_ESCAPED_CHARACTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_DEEPEST = 30
_MOST_STEPS = 20_000


@cache
def _parser(jsx: bool) -> tree_sitter.Parser:
    if jsx:
        grammar = tree_sitter_typescript.language_tsx()
    else:
        grammar = tree_sitter_typescript.language_typescript()
    return tree_sitter.Parser(tree_sitter.Language(grammar))


class Script:
    def __init__(self, source: str, path: str) -> None:
        self._path = path
        self._bytes = source.encode()
        self._steps = 0
        # `<T>x` is a cast in .ts and an element everywhere else, so there are two grammars.
        jsx = file_type(path) is not FileType.TYPESCRIPT
        self.root = _parser(jsx).parse(self._bytes).root_node

    def place(self, node: Node) -> Place:
        start = node.start_byte
        line = self._bytes.count(b"\n", 0, start) + 1
        line_start = self._bytes.rfind(b"\n", 0, start) + 1
        before = self._bytes[line_start:start].decode(errors="replace")
        return Place(self._path, line, len(before) + 1)

    def mentions(self, name: str) -> Iterator[Node]:
        """The identifiers with this name. What comments and strings say is not among them."""
        for match in re.finditer(re.escape(name.encode()), self._bytes):
            node = self.root.descendant_for_byte_range(match.start(), match.end())
            if node and node.type.endswith("identifier") and _text(node) == name:
                yield node

    def value(self, node: Node) -> Param:
        """An object's value is a dict of `Param`; anything computed is unresolved."""
        self._steps = 0
        return self._value(node, 0)

    def _value(self, node: Node, depth: int) -> Param:
        node = unwrap(node)
        self._steps += 1
        try:
            if depth > _DEEPEST or self._steps > _MOST_STEPS:
                raise ValueError("too involved")
            if node.type in ("identifier", "shorthand_property_identifier") and _text(node) != "undefined":
                return self._value(_initialiser(node), depth + 1)
            if node.type in ("member_expression", "subscript_expression"):
                return self._member(node, depth + 1)
            return Param(self._literal(node, depth + 1), self.place(node))
        except ValueError:
            excerpt = " ".join(_text(node)[:200].split())
            return Param(excerpt, self.place(node), unresolved=True)

    def _literal(self, node: Node, depth: int) -> Any:
        if node.type == "object":
            return self._object(node, depth)
        if node.type == "array":
            return [plain_value(self._value(item, depth)) for item in operands(node)]
        if node.type == "number":
            return _number(node)
        if node.type == "unary_expression" and _text(node).startswith(("+", "-")):
            return self._signed_number(node, depth)
        if is_string(node):
            return _string(node)
        if _text(node) in _KEYWORDS:
            return _KEYWORDS[_text(node)]
        raise ValueError("computed")

    def _signed_number(self, node: Node, depth: int) -> Any:
        operand = operands(node)[0]
        number = plain_value(self._value(operand, depth))
        if type(number) not in (int, float):
            raise ValueError("not a number")
        return -number if _text(node).startswith("-") else number

    def _object(self, node: Node, depth: int) -> dict[str, Param]:
        members: dict[str, Param] = {}
        for member in operands(node):
            key = member.child_by_field_name("key")
            value = member.child_by_field_name("value")
            if member.type == "shorthand_property_identifier":
                members[_text(member)] = self._value(member, depth)
            elif member.type == "pair" and key and value and key.type != "computed_property_name":
                name = _string(key) if is_string(key) else _text(key)
                members[name] = self._value(value, depth)
            elif member.type != "method_definition":
                members |= self._spread(member, depth)
        return members

    def _spread(self, member: Node, depth: int) -> dict[str, Param]:
        """The members that ``...other`` brings in. A computed key counts as a spread that cannot be known."""
        inner = operands(member) if member.type == "spread_element" else []
        spread = self._value(inner[0] if inner else member, depth)
        if isinstance(spread.value, dict):
            return spread.value
        return {SPREAD: spread._replace(unresolved=True)}

    def _member(self, node: Node, depth: int) -> Param:
        """The value of ``owner.name`` or ``owner["name"]``."""
        if index := node.child_by_field_name("index"):
            name = plain_value(self._value(index, depth))
        else:
            name = field_text(node, "property")
        owner = node.child_by_field_name("object")
        members = self._value(owner, depth).value if owner else None
        if not isinstance(members, dict) or not isinstance(name, str) or name not in members:
            raise ValueError("not a member of a constant")
        member: Param = members[name]
        return member


def plain_value(param: Param) -> Any:
    """The value without places. Raises ValueError if any part of it is computed."""
    if param.unresolved:
        raise ValueError("computed")
    if not isinstance(param.value, dict):
        return param.value
    return {key: plain_value(member) for key, member in param.value.items()}


# Nodes and literals


def _text(node: Node | None) -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode()


def field_text(node: Node, field: str) -> str:
    """The source of a node's named part; empty if it has none."""
    return _text(node.child_by_field_name(field))


def operands(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return [child for child in node.named_children if child.type != "comment"]


def unwrap(node: Node) -> Node:
    """Look through ``await``, brackets, type assertions and ``Object.freeze``."""
    while True:
        inner = []
        if node.type in WRAPPERS:
            inner = operands(node)
        elif node.type == "call_expression" and field_text(node, "function") == "Object.freeze":
            inner = operands(node.child_by_field_name("arguments"))
        if not inner:
            return node
        # Only in `<T>x` does the type come first.
        node = inner[-1] if node.type == "type_assertion" else inner[0]


def is_string(node: Node) -> bool:
    if node.type == "template_string":
        return all(child.type != "template_substitution" for child in node.named_children)
    return node.type == "string"


def _string(node: Node) -> str:
    without_quotes = _text(node)[1:-1]
    return re.sub(_ESCAPE, _unescape, without_quotes, flags=re.DOTALL)


def _unescape(match: re.Match[str]) -> str:
    escaped = match[1]
    if len(escaped) == 1:
        return _ESCAPED_CHARACTERS.get(escaped, escaped)
    hex_digits = escaped[1:].strip("{}")[:6]
    return chr(int(hex_digits, 16))


def _number(node: Node) -> int | float:
    digits = _text(node).replace("_", "").removesuffix("n")
    if re.fullmatch(r"0[xXoObB]\w+|[0-9]+", digits):
        return int(digits, 0)
    return float(digits)


# Scopes


def _initialiser(identifier: Node) -> Node:
    """The initialiser of the nearest ``const`` with this name. A parameter or a variable hides any further out."""
    name = _text(identifier)
    scope = identifier.parent
    while scope is not None and not _has_parameter(scope, name):
        for declaration in _declarations(scope):
            if value := _initialiser_in(declaration, name):
                return value
        scope = scope.parent
    raise ValueError("not a constant of this file")


def _has_parameter(scope: Node, name: str) -> bool:
    # An arrow function without brackets, and `catch`, have a `parameter`.
    for field in ("parameters", "parameter"):
        if _binds(scope.child_by_field_name(field), name):
            return True
    return False


def _declarations(scope: Node) -> Iterator[Node]:
    if scope.type not in _BLOCKS:
        return
    for statement in scope.named_children:
        without_export = statement.child_by_field_name("declaration") or statement
        if without_export.type.endswith("_declaration"):
            yield without_export


def _initialiser_in(declaration: Node, name: str) -> Node | None:
    """None if the name is not declared here. Raises if it is, but not as ``const name = …``."""
    for declarator in declaration.named_children:
        target = declarator.child_by_field_name("name")
        if declarator.type != "variable_declarator" or not _binds(target, name):
            continue
        value = declarator.child_by_field_name("value")
        keyword = _text(declaration.child(0))
        if keyword != "const" or _text(target) != name or value is None:
            raise ValueError("not a constant")
        return value
    return None


def _binds(pattern: Node | None, name: str) -> bool:
    """Whether a name, a list of parameters or a destructuring pattern declares ``name``."""
    pending = [pattern] if pattern else []
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern") and _text(node) == name:
            return True
        # A type or a default value beside the bound part declares nothing.
        bound = node.child_by_field_name("pattern") or node.child_by_field_name("left")
        if bound:
            pending.append(bound)
        else:
            pending += node.named_children
    return False
