"""Parsing TypeScript and JavaScript, and judging the places where tree-sitter did not follow.

The grammar has gaps, so a fault may be its own and not the file's. A fault is let pass where no value can have been
lost or misread by it: in a type, in the text of an element, or in a statement without a literal.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from goldgate.core.filetypes import FileType, file_type
from goldgate.syntax.source import Source
from goldgate.syntax.typescript_grammar import parser
from goldgate.syntax.typescript_nodes import TYPES, is_statement, text

_LITERALS = frozenset(["string", "template_string", "number", "array", "object", '"', "'", "`"])
_BODIES = ("statement_block", "class_body", "switch_body")
_BRACKETS = ("()", "[]", "{}")
_ELEMENTS = ("jsx_element", "jsx_self_closing_element")
_IMPORTED_TYPE = re.compile(rb"""((?:typeof|[<:|&]) ?)(import\((["'])[\w@./:~-]+\3\))""")
_IMPORT_ATTRIBUTES = re.compile(rb"""(from ?["'][\w@./:~-]+["'] ?)((?:with|assert) ?\{ ?type: ?["']\w+["'] ?\})""")
_QUOTE = re.compile("[\"'`]")


class Fault(NamedTuple):
    node: Node
    """What was skipped, or what is missing."""
    region: Node
    """The statement, member of a class, type or element that it is in."""


def parse(source: Source) -> Node:
    has_elements = file_type(source.path) is not FileType.TYPESCRIPT
    root = parser(has_elements=has_elements).parse(source.data).root_node
    if not root.has_error:
        return root
    mended = _around_known_gaps(source.data)
    if mended == source.data:
        return root
    return parser(has_elements=has_elements).parse(mended).root_node


def _around_known_gaps(code: bytes) -> bytes:
    """Overwrite valid code that the grammar lacks, byte for byte. Strings are read from the source, not from this."""
    code = _IMPORTED_TYPE.sub(lambda match: match[1] + b"_" * len(match[2]), code)
    code = _IMPORT_ATTRIBUTES.sub(lambda match: match[1] + b" " * len(match[2]), code)
    return code.replace(b"\0", b"\1")


def find_faults(root: Node) -> list[Fault]:
    """In source order, outer ones first."""
    faults = []
    pending = [Fault(root, root)] if root.has_error else []
    while pending:
        node, region = pending.pop()
        broken_children = [child for child in node.children if child.has_error or child.is_error]
        # A missing token that the grammar hides, such as an implied semicolon, shows only in its parent.
        if node.is_error or not broken_children:
            faults.append(Fault(node, region))
        for child in reversed(broken_children):
            pending.append(Fault(child, _region_of(child, node, region)))
    return faults


def refuse_harmful_faults(faults: list[Fault], source: Source) -> None:
    cleared_regions: set[int] = set()
    for fault in faults:
        if _is_harmful(fault, cleared_regions):
            language = "JavaScript" if file_type(source.path) is FileType.JAVASCRIPT else "TypeScript"
            place = source.place(fault.node.start_byte)
            raise place.error(f"cannot be parsed as {language}: {_cause(fault.node, source)}")


def _cause(node: Node, source: Source) -> str:
    if node.is_missing:
        return f"`{node.type}` is missing"
    return f"what starts with `{source.excerpt(node.start_byte, node.end_byte)[:40]}` is not understood"


def _region_of(node: Node, parent: Node, region_of_parent: Node) -> Node:
    if region_of_parent.type in TYPES:
        return region_of_parent
    is_between_statements = parent.type in ("program", *_BODIES)
    if is_between_statements or is_statement(node) or node.type in TYPES or node.type in _ELEMENTS:
        return node
    return region_of_parent


def _is_harmful(fault: Fault, cleared_regions: set[int]) -> bool:
    if _may_reach_further(fault.node):
        return True
    region = fault.region
    if region.id in cleared_regions or region.type in TYPES or region.type in _ELEMENTS:
        return False
    cleared_regions.add(region.id)
    is_import_or_reexport = region.child_by_field_name("source") is not None
    return not is_import_or_reexport and _holds_a_literal(region)


def _may_reach_further(node: Node) -> bool:
    """After a quote or a bracket that has no partner, everything else may have been misread."""
    if node.is_missing:
        return node.type in ("]", ")", "}", '"', "'", "`")
    written = text(node)
    if _QUOTE.search(written):
        return True
    return any(written.count(pair[0]) != written.count(pair[1]) for pair in _BRACKETS)


def _holds_a_literal(region: Node) -> bool:
    pending = [region]
    while pending:
        node = pending.pop()
        if node.type in _LITERALS:
            return True
        pending += [child for child in node.children if child.type not in _BODIES and child.type not in TYPES]
    return False
