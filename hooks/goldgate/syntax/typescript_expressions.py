"""TypeScript's and JavaScript's expressions as terms."""

from collections.abc import Callable

from tree_sitter import Node

from goldgate.syntax import terms
from goldgate.syntax.names import is_plain_reference, last_name
from goldgate.syntax.program import Program
from goldgate.syntax.terms import Entry, Scope, Term
from goldgate.syntax.typescript_definitions import Definitions
from goldgate.syntax.typescript_literals import key_name, number_value, unescape
from goldgate.syntax.typescript_nodes import Pending, is_statement, is_written, operands, text, unwrap

_KEYWORDS = {"true": True, "false": False, "null": None, "undefined": None}
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")


class Expressions:
    def __init__(self, program: Program, definitions: Definitions, pending: list[Pending]) -> None:
        self._program = program
        self._definitions = definitions
        self._pending = pending
        self._depth = 0
        self.errors_read: set[int] = set()
        """The ids of the error nodes that were met."""

    def term(self, node: Node, scope: Scope, name: str | None = None) -> Term:
        """``name`` is what the expression is given to. A function or a class is known by it."""
        node = unwrap(node)
        if self._depth == terms.DEEPEST:
            return self._read_later(node, scope)
        kind = node.type
        if kind in _FUNCTIONS or kind == "class":
            return self._definition(node, scope, name)
        self._depth += 1
        if kind == "call_expression" and not scope.path:
            # As in `const POST = withUser(async () => …)`, where the function has no other name.
            term = self._call(node, scope, name)
        else:
            term = _READERS.get(kind, Expressions._other)(self, node, scope)
        self._depth -= 1
        return term

    def assign(self, pattern: Node | None, scope: Scope) -> str | None:
        """Note that what ``pattern`` names is assigned or deleted. Returns its name, if it is no more than one."""
        name = None
        for target in self._definitions.targets(pattern, scope):
            term = self.term(target, scope)
            self._program.note_assignment(term)
            if not is_plain_reference(term):
                self._program.add(scope, None, term)
            if target == pattern:
                name = last_name(term)
        return name

    def _field(self, node: Node, field: str, scope: Scope, name: str | None = None) -> Term:
        child = node.child_by_field_name(field)
        if child is None:
            return _unknown(node)
        return self.term(child, scope, name)

    def _terms(self, nodes: list[Node], scope: Scope) -> list[Term]:
        return [self.term(node, scope) for node in nodes]

    def _read_later(self, node: Node, scope: Scope) -> Term:
        self._pending.append(Pending(node, scope))
        return _unknown(node)

    def _other(self, node: Node, scope: Scope) -> Term:
        if is_statement(node):
            return self._read_later(node, scope)
        if node.is_error:
            self.errors_read.add(node.id)
        return terms.Opaque(self._terms(operands(node), scope), node.start_byte, node.end_byte)

    def _definition(self, node: Node, scope: Scope, name: str | None) -> Term:
        name = name or text(node.child_by_field_name("name"))
        if node.type == "class":
            return terms.Opaque([], node.start_byte, node.end_byte, self._definitions.class_(node, scope, name))
        return terms.Opaque([], node.start_byte, node.end_byte, self._definitions.function(node, scope, name))

    def _keyword(self, node: Node, scope: Scope) -> Term:
        return terms.Scalar(_KEYWORDS[node.type], node.start_byte, node.end_byte)

    def _number(self, node: Node, scope: Scope) -> Term:
        number = number_value(node)
        if number is None:
            return _unknown(node)
        return terms.Scalar(number, node.start_byte, node.end_byte)

    def _string(self, node: Node, scope: Scope) -> Term:
        written = self._written(node.start_byte + 1, node.end_byte - 1)
        return terms.Scalar(unescape(written), node.start_byte, node.end_byte)

    def _written(self, start: int, end: int) -> str:
        return self._program.source.data[start:end].decode(errors="replace")

    def _template(self, node: Node, scope: Scope, decode: Callable[[str], str] = unescape) -> Term:
        pieces: list[str | terms.Hole] = []
        position = node.start_byte + 1
        for child in node.named_children:
            if child.type == "template_substitution":
                pieces.append(decode(self._written(position, child.start_byte)))
                pieces.append(terms.Hole(self._only_operand(child, scope)))
                position = child.end_byte
        rest = decode(self._written(position, node.end_byte - 1))
        if not pieces:
            return terms.Scalar(rest, node.start_byte, node.end_byte)
        return terms.Interpolation([*pieces, rest], node.start_byte, node.end_byte)

    def _only_operand(self, node: Node, scope: Scope) -> Term:
        inner = operands(node)
        if len(inner) != 1:
            return self._other(node, scope)
        return self.term(inner[0], scope)

    def _name(self, node: Node, scope: Scope) -> Term:
        return terms.Name(text(node), scope, node.start_byte, node.end_byte)

    def _array(self, node: Node, scope: Scope) -> Term:
        return terms.Array(self._terms(operands(node), scope), node.start_byte, node.end_byte)

    def _spread(self, node: Node, scope: Scope, of_members: bool = False) -> Term:
        return terms.Spread(self._only_operand(node, scope), of_members, node.start_byte, node.end_byte)

    def _object(self, node: Node, scope: Scope) -> Term:
        entries = []
        for member in operands(node):
            if member.type == "method_definition":
                self._definitions.function(member, scope, key_name(member.child_by_field_name("name")))
            else:
                entries.append(self._entry(member, scope))
        return terms.Object(entries, node.start_byte, node.end_byte)

    def _entry(self, member: Node, scope: Scope) -> Entry:
        if member.type == "shorthand_property_identifier":
            return Entry(text(member), self._name(member, scope))
        if member.type == "spread_element":
            return Entry(None, self._spread(member, scope, of_members=True))
        key = member.child_by_field_name("key")
        if key is None:
            return Entry(None, self.term(member, scope))
        name = key_name(key)
        value = self._field(member, "value", scope, name)
        if name is None:
            # `[key]` is made a string just as `${key}` is.
            hole = terms.Hole(self._only_operand(key, scope))
            return Entry(terms.Interpolation([hole], key.start_byte, key.end_byte), value)
        return Entry(name, value)

    def _call(self, node: Node, scope: Scope, name: str | None = None) -> Term:
        is_new = node.type == "new_expression"
        callee = node.child_by_field_name("constructor" if is_new else "function")
        given = node.child_by_field_name("arguments")
        if callee is None:
            return self._other(node, scope)
        if given is None or given.type != "template_string":
            arguments = [self.term(argument, scope, name) for argument in operands(given)]
        elif is_written(callee, "String.raw"):
            return self._template(given, scope, decode=str)
        else:
            arguments = [self._template(given, scope)]

        entries = [Entry(None, argument) for argument in arguments]
        invocation = terms.Invocation(self.term(callee, scope), entries, node.start_byte, node.end_byte, is_new)
        self._program.invocations.append(invocation)
        return invocation

    def _member(self, node: Node, scope: Scope) -> Term:
        name = text(node.child_by_field_name("property"))
        return terms.Access(self._field(node, "object", scope), name, node.start_byte, node.end_byte)

    def _subscript(self, node: Node, scope: Scope) -> Term:
        index = self._field(node, "index", scope)
        return terms.Access(self._field(node, "object", scope), index, node.start_byte, node.end_byte)

    def _unary(self, node: Node, scope: Scope) -> Term:
        operator = _operator(node)
        if operator in ("delete", "++", "--"):
            self.assign(node.child_by_field_name("argument"), scope)
            return _unknown(node)
        if operator not in ("+", "-"):
            return self._other(node, scope)
        return terms.Operation(operator, [self._field(node, "argument", scope)], node.start_byte, node.end_byte)

    def _binary(self, node: Node, scope: Scope) -> Term:
        operator = _operator(node)
        chain = [node]
        left = node.child_by_field_name("left")
        while operator == "+" and left is not None and left.type == "binary_expression" and _operator(left) == "+":
            chain.append(left)
            left = left.child_by_field_name("left")
        parts = [self._field(chain[-1], "left", scope)]
        for link in reversed(chain):
            parts.append(self._field(link, "right", scope))
        operation = terms.Operation(operator, parts, node.start_byte, node.end_byte)
        if operator in ("??", "||"):
            self._program.choices.append(operation)
        return operation

    def _conditional(self, node: Node, scope: Scope) -> Term:
        parts = operands(node)
        if len(parts) != 3:
            return self._other(node, scope)
        return terms.Operation("?", self._terms(parts, scope), node.start_byte, node.end_byte)

    def _assignment(self, node: Node, scope: Scope) -> Term:
        name = self.assign(node.child_by_field_name("left"), scope)
        value = self._field(node, "right", scope, name)
        if node.type == "assignment_expression":
            return value
        return terms.Opaque([value], node.start_byte, node.end_byte)


def _unknown(node: Node) -> Term:
    return terms.Opaque([], node.start_byte, node.end_byte)


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


_READERS: dict[str, Callable[[Expressions, Node, Scope], Term]] = {
    **dict.fromkeys(_KEYWORDS, Expressions._keyword),
    "number": Expressions._number,
    "string": Expressions._string,
    "template_string": Expressions._template,
    "identifier": Expressions._name,
    "shorthand_property_identifier_pattern": Expressions._name,
    "this": Expressions._name,
    "super": Expressions._name,
    "import": Expressions._name,
    "array": Expressions._array,
    "spread_element": Expressions._spread,
    "object": Expressions._object,
    "call_expression": Expressions._call,
    "new_expression": Expressions._call,
    "member_expression": Expressions._member,
    "subscript_expression": Expressions._subscript,
    "unary_expression": Expressions._unary,
    "update_expression": Expressions._unary,
    "binary_expression": Expressions._binary,
    "ternary_expression": Expressions._conditional,
    "assignment_expression": Expressions._assignment,
    "augmented_assignment_expression": Expressions._assignment,
}
