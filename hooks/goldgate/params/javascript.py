"""The values of JavaScript and TypeScript expressions, as far as they can be known without running anything."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import tree_sitter
import tree_sitter_typescript
from tree_sitter import Node

from goldgate.core.findings import Place
from goldgate.params.model import Param

WRAPPERS = frozenset(
    "parenthesized_expression as_expression satisfies_expression non_null_expression await_expression "
    "type_assertion".split()
)
SPREAD = "..."
"""The key under which an object notes members that cannot be known."""

_KEYWORDS = {"true": True, "false": False, "null": None, "undefined": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_DEEPEST = 30
_MOST_STEPS = 20_000


@cache
def _parser(jsx: bool) -> tree_sitter.Parser:
    grammar = tree_sitter_typescript.language_tsx() if jsx else tree_sitter_typescript.language_typescript()
    return tree_sitter.Parser(tree_sitter.Language(grammar))


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def operands(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def unwrap(node: Node) -> Node:
    """Look through ``await``, brackets, type assertions and ``Object.freeze``."""
    while True:
        if node.type == "call_expression" and text(node.child_by_field_name("function")) == "Object.freeze":
            inner = operands(node.child_by_field_name("arguments"))
        else:
            inner = operands(node) if node.type in WRAPPERS else []
        if not inner:
            return node
        node = inner[-1 if node.type == "type_assertion" else 0]


class Script:
    def __init__(self, source: str, path: str) -> None:
        self._path = path
        self._bytes = source.encode()
        self._steps = 0
        # `<T>x` is a cast in .ts and an element everywhere else, so there are two grammars.
        self.root = _parser(not path.lower().endswith((".ts", ".mts", ".cts"))).parse(self._bytes).root_node

    def place(self, node: Node) -> Place:
        start = node.start_byte
        before = self._bytes[self._bytes.rfind(b"\n", 0, start) + 1 : start]
        return Place(self._path, self._bytes.count(b"\n", 0, start) + 1, len(before.decode(errors="replace")) + 1)

    def mentions(self, name: str) -> Iterator[Node]:
        """The identifiers with this name. What comments and strings say is not among them."""
        for match in re.finditer(re.escape(name.encode()), self._bytes):
            node = self.root.descendant_for_byte_range(match.start(), match.end())
            if node and node.type.endswith("identifier") and text(node) == name:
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
            if node.type in ("identifier", "shorthand_property_identifier") and text(node) != "undefined":
                return self._value(_constant(node), depth + 1)
            if node.type in ("member_expression", "subscript_expression"):
                return self._member(node, depth + 1)
            return Param(self._literal(node, depth + 1), self.place(node))
        except ValueError:
            return Param(" ".join(text(node)[:200].split()), self.place(node), unresolved=True)

    def _literal(self, node: Node, depth: int) -> Any:
        if node.type == "object":
            return self._object(node, depth)
        if node.type == "array":
            return [plain(self._value(item, depth)) for item in operands(node)]
        if node.type == "number":
            digits = text(node).replace("_", "").removesuffix("n")
            return int(digits, 0) if re.fullmatch(r"0[xXoObB]\w+|[0-9]+", digits) else float(digits)
        if node.type == "unary_expression" and text(node)[0] in "+-":
            number = plain(self._value(operands(node)[0], depth))
            if type(number) in (int, float):
                return -number if text(node)[0] == "-" else number
        if is_string(node):
            return re.sub(r"\\(u\{\w+\}|u\w{4}|x\w\w|.)", _unescape, text(node)[1:-1], flags=re.DOTALL)
        if text(node) in _KEYWORDS:
            return _KEYWORDS[text(node)]
        raise ValueError("computed")

    def _object(self, node: Node, depth: int) -> dict[str, Param]:
        members: dict[str, Param] = {}
        for member in operands(node):
            key, value = member.child_by_field_name("key"), member.child_by_field_name("value")
            if member.type == "shorthand_property_identifier":
                members[text(member)] = self._value(member, depth)
            elif member.type == "pair" and key and value and key.type != "computed_property_name":
                members[self._literal(key, depth) if is_string(key) else text(key)] = self._value(value, depth)
            elif member.type != "method_definition":
                inner = operands(member)[0] if member.type == "spread_element" and operands(member) else member
                spread = self._value(inner, depth)
                members |= (
                    spread.value if isinstance(spread.value, dict) else {SPREAD: spread._replace(unresolved=True)}
                )
        return members

    def _member(self, node: Node, depth: int) -> Param:
        owner, index = node.child_by_field_name("object"), node.child_by_field_name("index")
        name = plain(self._value(index, depth)) if index else text(node.child_by_field_name("property"))
        members = self._value(owner, depth).value if owner else None
        if not isinstance(members, dict) or not isinstance(name, str) or name not in members:
            raise ValueError("not a member of a constant")
        found: Param = members[name]
        return found


def is_string(node: Node) -> bool:
    if node.type == "template_string":
        return all(child.type != "template_substitution" for child in node.named_children)
    return node.type == "string"


def plain(param: Param) -> Any:
    """The value without places. Raises ValueError if any part of it is computed."""
    if param.unresolved:
        raise ValueError("computed")
    return {key: plain(item) for key, item in param.value.items()} if isinstance(param.value, dict) else param.value


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:].strip("{}")[:6], 16)) if len(code) > 1 else _ESCAPES.get(code, code)


def _constant(identifier: Node) -> Node:
    """The initialiser of the nearest ``const`` with this name. A parameter or a variable hides any further out."""
    name, scope = text(identifier), identifier.parent
    while scope is not None:
        if any(_binds(scope.child_by_field_name(field), name) for field in ("parameters", "parameter")):
            break
        for statement in scope.named_children if scope.type in ("program", "statement_block", "switch_case") else ():
            declaration = statement.child_by_field_name("declaration") or statement
            for each in declaration.named_children if declaration.type.endswith("_declaration") else ():
                target, value = each.child_by_field_name("name"), each.child_by_field_name("value")
                if each.type == "variable_declarator" and _binds(target, name):
                    if value is None or text(target) != name or text(declaration.child(0)) != "const":
                        raise ValueError("not a constant")
                    return value
        scope = scope.parent
    raise ValueError("not a constant of this file")


def _binds(pattern: Node | None, name: str) -> bool:
    pending = [pattern] if pattern else []
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern") and text(node) == name:
            return True
        bound = node.child_by_field_name("pattern") or node.child_by_field_name("left")
        pending += [bound] if bound else node.named_children
    return False
