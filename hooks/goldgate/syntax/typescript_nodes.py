"""The kinds of node in tree-sitter's grammar of TypeScript, and getting about among them."""

from typing import NamedTuple

from tree_sitter import Node

from goldgate.syntax.terms import Scope

TYPES = frozenset(
    "abstract_method_signature asserts_annotation function_signature implements_clause index_signature "
    "interface_declaration method_signature type_alias_declaration type_annotation type_arguments type_parameters "
    "type_predicate_annotation".split()
)
"""Types, and declarations of nothing but types."""

_WITHOUT_A_VALUE = TYPES | frozenset(
    "comment export_clause hash_bang_line html_character_reference html_comment jsx_closing_element jsx_text "
    "namespace_export optional_chain statement_identifier".split()
)
_WRAPPERS = frozenset(
    "as_expression await_expression instantiation_expression jsx_expression non_null_expression "
    "parenthesized_expression satisfies_expression type_assertion".split()
)
_STATEMENT_ENDINGS = ("_statement", "_declaration", "_clause")
_OTHER_STATEMENTS = frozenset(
    "class_static_block decorator internal_module module program statement_block switch_body switch_case "
    "switch_default variable_declarator".split()
)


class Pending(NamedTuple):
    """A node that is still to be read."""

    node: Node
    scope: Scope
    name: str | None = None
    """What it is given to, if it is an expression."""


def text(node: Node | None) -> str:
    written = node.text if node else None
    return written.decode(errors="replace") if written else ""


def operands(node: Node | None) -> list[Node]:
    """The children, without punctuation, comments and types."""
    if node is None:
        return []
    return [child for child in node.named_children if child.type not in _WITHOUT_A_VALUE]


def is_statement(node: Node) -> bool:
    return node.type.endswith(_STATEMENT_ENDINGS) or node.type in _OTHER_STATEMENTS


def unwrap(node: Node) -> Node:
    """Look through ``await``, brackets, type assertions and ``Object.freeze``."""
    while True:
        kind = node.type
        if kind in _WRAPPERS:
            inner = operands(node)
        elif kind == "call_expression" and _is_freeze(node):
            inner = operands(node.child_by_field_name("arguments"))
        else:
            return node
        parsed = [child for child in inner if not child.is_error]
        if not parsed:
            return node
        node = parsed[0]


def _is_freeze(node: Node) -> bool:
    callee = node.child_by_field_name("function")
    return callee is not None and is_written(callee, "Object.freeze")


def is_written(node: Node, name: str) -> bool:
    """Compares the lengths first, since the text of a long chain of calls is costly to take at every link."""
    return node.end_byte - node.start_byte == len(name) and text(node) == name
