"""TypeScript's and JavaScript's statements: their scopes, the names that they bind and their expressions."""

from collections.abc import Callable

from tree_sitter import Node

from goldgate.syntax import terms
from goldgate.syntax.program import Program
from goldgate.syntax.source import Source
from goldgate.syntax.terms import Kind, Scope
from goldgate.syntax.typescript_definitions import Definitions
from goldgate.syntax.typescript_expressions import Expressions
from goldgate.syntax.typescript_literals import key_name
from goldgate.syntax.typescript_nodes import Pending, is_statement, operands, text, unwrap
from goldgate.syntax.typescript_parser import find_faults, parse, refuse_harmful_faults

_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")


def read_typescript(source: Source, *, despite_faults: bool = False) -> Program:
    """With ``despite_faults``, a file that does not parse is read as far as it can be, and not refused."""
    root = parse(source)
    faults = find_faults(root)
    if not despite_faults:
        refuse_harmful_faults(faults, source)

    program = Program(source, is_python=False)
    statements = Statements(program)
    statements.read(root, program.scope)
    for fault in faults:
        if fault.node.is_error:
            statements.read_skipped(fault.node)
    return program


class Statements:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._pending: list[Pending] = []
        self._definitions = Definitions(program, self._pending)
        self._expressions = Expressions(program, self._definitions, self._pending)

    def read(self, root: Node, root_scope: Scope) -> None:
        self._pending.append(Pending(root, root_scope))
        while self._pending:
            node, scope, name = self._pending.pop()
            if is_statement(node):
                _READERS.get(node.type, Statements._children)(self, node, scope)
            else:
                self._program.add(scope, name, self._expressions.term(node, scope, name))

    def read_skipped(self, error: Node) -> None:
        """Read what the parser skipped, unless it was met on the way. It is not known which scope that is in."""
        nowhere = Scope(None, Kind.FUNCTION)
        for child in error.named_children:
            if child.type.endswith("identifier"):
                self._program.unparsed_names.append(terms.Name(text(child), nowhere, child.start_byte, child.end_byte))
        if error.id not in self._expressions.errors_read:
            self.read(error, nowhere)

    def _read_later(self, nodes: list[Node], scope: Scope) -> None:
        for node in reversed(nodes):
            self._pending.append(Pending(node, scope))

    def _children(self, node: Node, scope: Scope) -> None:
        self._read_later(operands(node), scope)

    def _open_block(self, node: Node, scope: Scope) -> Scope:
        return self._program.open_scope(scope, Kind.BLOCK, node.start_byte)

    def _block(self, node: Node, scope: Scope) -> None:
        self._children(node, self._open_block(node, scope))

    def _standalone(self, node: Node, scope: Scope) -> None:
        for child in operands(node):
            expression = unwrap(child)
            value = expression.child_by_field_name("right")
            if expression.type in _ASSIGNMENTS and value is not None:
                name = self._expressions.assign(expression.child_by_field_name("left"), scope)
                self._pending.append(Pending(value, scope, name))
            elif is_statement(expression):
                self._pending.append(Pending(expression, scope))
            elif expression.type != "string":  # A directive, such as "use strict".
                self._program.add_standalone(scope, self._expressions.term(expression, scope))

    def _variables(self, node: Node, scope: Scope) -> None:
        is_const = node.children[0].type == "const"
        owner = scope.outside_blocks() if node.type == "variable_declaration" else scope
        for declarator in operands(node):
            if declarator.type == "variable_declarator":
                self._variable(declarator, scope, owner, is_const)
            else:
                self._pending.append(Pending(declarator, scope))

    def _variable(self, declarator: Node, scope: Scope, owner: Scope, is_const: bool) -> None:
        pattern = declarator.child_by_field_name("name")
        value = declarator.child_by_field_name("value")
        name = text(pattern) if pattern and pattern.type == "identifier" else None
        if value is None:
            self._definitions.declare(pattern, scope, owner)
            return

        term = self._expressions.term(value, scope, name)
        self._program.add(scope, name or _state_name(pattern), term)
        if name is None:
            self._definitions.declare(pattern, scope, owner)
        else:
            owner.declare(name, term, is_variable=not is_const)

    def _loop_over(self, node: Node, scope: Scope) -> None:
        inner = self._open_block(node, scope)
        variable = node.child_by_field_name("left")
        keyword = node.child_by_field_name("kind")
        if keyword is None:
            self._expressions.assign(variable, scope)
        else:
            owner = scope.outside_blocks() if keyword.type == "var" else inner
            self._definitions.declare(variable, inner, owner)
        self._read_later(node.children_by_field_name("body"), inner)
        self._read_later(node.children_by_field_name("right"), scope)

    def _catch(self, node: Node, scope: Scope) -> None:
        inner = self._open_block(node, scope)
        self._definitions.declare(node.child_by_field_name("parameter"), inner)
        self._read_later(node.children_by_field_name("body"), inner)

    def _function(self, node: Node, scope: Scope) -> None:
        name = text(node.child_by_field_name("name"))
        scope.declare(name, definition=self._definitions.function(node, scope, name))

    def _class(self, node: Node, scope: Scope) -> None:
        name = text(node.child_by_field_name("name"))
        scope.declare(name, definition=self._definitions.class_(node, scope, name))

    def _namespace(self, node: Node, scope: Scope) -> None:
        name = key_name(node.child_by_field_name("name")) or ""
        scope.declare(name)
        inner = self._program.open_scope(scope, Kind.FUNCTION, node.start_byte, name)
        self._read_later(node.children_by_field_name("body"), inner)

    def _enum(self, node: Node, scope: Scope) -> None:
        """Read as an object of the members that are given a value."""
        name = text(node.child_by_field_name("name"))
        body = node.child_by_field_name("body") or node
        entries = []
        for member in operands(body):
            if value := member.child_by_field_name("value"):
                key = key_name(member.child_by_field_name("name"))
                entries.append(terms.Entry(key, self._expressions.term(value, scope)))
        term = terms.Object(entries, body.start_byte, body.end_byte)
        scope.declare(name, term)
        self._program.add(scope, name, term)

    def _import(self, node: Node, scope: Scope) -> None:
        module = key_name(node.child_by_field_name("source")) or ""
        pending = operands(node)
        while pending:
            part = pending.pop()
            if part.type == "identifier":
                scope.declare(text(part), definition=terms.Import(text(part), module))
            elif part.type == "import_specifier":
                name = key_name(part.child_by_field_name("name")) or ""
                alias = text(part.child_by_field_name("alias"))
                scope.declare(alias or name, definition=terms.Import(name, module))
            else:
                pending += operands(part)

    def _export(self, node: Node, scope: Scope) -> None:
        if node.child_by_field_name("source") is None:
            self._children(node, scope)


def _state_name(pattern: Node | None) -> str | None:
    """``x`` for ``[x, setX]`` and ``[x]``, which is how a component names its state."""
    if pattern is None or pattern.type != "array_pattern":
        return None
    names = [text(element) for element in operands(pattern)]
    if not names or not names[0].isidentifier():
        return None
    return names[0] if all(name.startswith("set") for name in names[1:]) else None


_READERS: dict[str, Callable[[Statements, Node, Scope], None]] = {
    "statement_block": Statements._block,
    "switch_body": Statements._block,
    "for_statement": Statements._block,
    "expression_statement": Statements._standalone,
    "lexical_declaration": Statements._variables,
    "variable_declaration": Statements._variables,
    "for_in_statement": Statements._loop_over,
    "catch_clause": Statements._catch,
    "function_declaration": Statements._function,
    "generator_function_declaration": Statements._function,
    "class_declaration": Statements._class,
    "abstract_class_declaration": Statements._class,
    "internal_module": Statements._namespace,
    "module": Statements._namespace,
    "enum_declaration": Statements._enum,
    "import_statement": Statements._import,
    "export_statement": Statements._export,
}
