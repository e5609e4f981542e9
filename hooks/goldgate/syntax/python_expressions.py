"""Python's expressions as terms."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from goldgate.syntax import terms
from goldgate.syntax.names import is_plain_reference, last_name
from goldgate.syntax.program import Program
from goldgate.syntax.python_definitions import define_function, final_name
from goldgate.syntax.terms import Entry, Kind, Scope, Term

_SIGNS = {ast.USub: "-", ast.UAdd: "+"}
_NO_CONVERSION = -1


class Pending(NamedTuple):
    """A node that is still to be read."""

    node: ast.AST
    scope: Scope


class Expressions:
    def __init__(self, program: Program, line_starts: list[int], pending: list[Pending]) -> None:
        self._program = program
        self._line_starts = line_starts
        self._pending = pending
        self._depth = 0

    def term(self, node: ast.expr, scope: Scope) -> Term:
        if self._depth == terms.DEEPEST:
            self._pending.append(Pending(node, scope))
            return terms.Opaque([], *self.span(node))
        self._depth += 1
        term = _READERS.get(type(node), Expressions._other)(self, node, scope)
        self._depth -= 1
        return term

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> tuple[int, int]:
        last_line = len(self._line_starts)
        start = self._line_starts[min(node.lineno, last_line) - 1] + node.col_offset
        end = self._line_starts[min(node.end_lineno or 1, last_line) - 1] + (node.end_col_offset or 0)
        return start, end

    def bind(
        self, name: str, scope: Scope, term: Term | None = None, definition: terms.Definition | None = None
    ) -> None:
        if name in scope.globals or name in scope.nonlocals:
            self._program.reassigned.append(terms.Name(name, scope, 0, 0))
        else:
            scope.declare(name, term, definition)

    def assign(self, target: ast.expr, scope: Scope, term: Term | None = None) -> str | None:
        """Note that ``target`` is assigned or deleted. Returns its name, if it has just one."""
        if isinstance(target, ast.Name):
            self.bind(target.id, scope, term)
            return target.id
        if isinstance(target, ast.Starred):
            self.assign(target.value, scope)
            return None
        if isinstance(target, ast.Tuple | ast.List):
            for element in target.elts:
                self.assign(element, scope)
            return None

        member = self.term(target, scope)
        self._program.note_assignment(member)
        if not is_plain_reference(member):
            self._program.add(scope, None, member)
        return last_name(member)

    def declare_parameters(self, arguments: ast.arguments, scope: Scope, first: terms.Definition | None = None) -> None:
        by_position = arguments.posonlyargs + arguments.args
        for position, argument in enumerate(by_position):
            scope.declare(argument.arg, definition=first if position == 0 else None)
        for other in (*arguments.kwonlyargs, arguments.vararg, arguments.kwarg):
            if other:
                scope.declare(other.arg)

    def _terms(self, nodes: list[ast.expr], scope: Scope) -> list[Term]:
        return [self.term(node, scope) for node in nodes]

    def _other(self, node: ast.expr, scope: Scope) -> Term:
        children = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        parts = self._terms(children, scope)
        parts.sort(key=lambda part: part.start)
        return terms.Opaque(parts, *self.span(node))

    def _constant(self, node: ast.Constant, scope: Scope) -> Term:
        if node.value is None or isinstance(node.value, str | int | float):
            return terms.Scalar(node.value, *self.span(node))
        return terms.Opaque([], *self.span(node))

    def _name(self, node: ast.Name, scope: Scope) -> Term:
        return terms.Name(node.id, scope, *self.span(node))

    def _f_string(self, node: ast.JoinedStr, scope: Scope) -> Term:
        pieces: list[str | terms.Hole] = []
        for piece in node.values:
            if isinstance(piece, ast.Constant):
                pieces.append(str(piece.value))
            else:
                pieces.append(self._hole(piece, scope))
        return terms.Interpolation(pieces, *self.span(node))

    def _hole(self, node: Any, scope: Scope) -> terms.Hole:
        """An `ast.FormattedValue`, or from Python 3.14 an `ast.Interpolation`."""
        is_formatted = node.conversion != _NO_CONVERSION or node.format_spec is not None
        return terms.Hole(self.term(node.value, scope), is_formatted)

    def _array(self, node: ast.List | ast.Tuple | ast.Set, scope: Scope) -> Term:
        return terms.Array(self._terms(node.elts, scope), *self.span(node))

    def _starred(self, node: ast.Starred, scope: Scope) -> Term:
        return terms.Spread(self.term(node.value, scope), False, *self.span(node))

    def _dict(self, node: ast.Dict, scope: Scope) -> Term:
        entries = []
        for key, value in zip(node.keys, node.values, strict=True):
            term = self.term(value, scope)
            if key is None:
                entries.append(Entry(None, terms.Spread(term, True, term.start, term.end)))
            else:
                entries.append(Entry(self.term(key, scope), term))
        return terms.Object(entries, *self.span(node))

    def _call(self, node: ast.Call, scope: Scope) -> Term:
        arguments = [Entry(None, term) for term in self._terms(node.args, scope)]
        for keyword in node.keywords:
            term = self.term(keyword.value, scope)
            if keyword.arg is None:
                term = terms.Spread(term, True, *self.span(keyword))
            arguments.append(Entry(keyword.arg, term))
        invocation = terms.Invocation(self.term(node.func, scope), arguments, *self.span(node))
        self._program.invocations.append(invocation)
        return invocation

    def _attribute(self, node: ast.Attribute, scope: Scope) -> Term:
        return terms.Access(self.term(node.value, scope), node.attr, *self.span(node))

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Term:
        if final_name(node) == "Literal":
            return terms.Opaque([], *self.span(node))
        return terms.Access(self.term(node.value, scope), self.term(node.slice, scope), *self.span(node))

    def _unary(self, node: ast.UnaryOp, scope: Scope) -> Term:
        sign = _SIGNS.get(type(node.op))
        if sign is None:
            return self._other(node, scope)
        return terms.Operation(sign, [self.term(node.operand, scope)], *self.span(node))

    def _binary(self, node: ast.BinOp, scope: Scope) -> Term:
        if not isinstance(node.op, ast.Add):
            return self._other(node, scope)
        operands = []
        left: ast.expr = node
        while isinstance(left, ast.BinOp) and isinstance(left.op, ast.Add):
            operands.append(left.right)
            left = left.left
        operands.append(left)
        operands.reverse()
        return terms.Operation("+", self._terms(operands, scope), *self.span(node))

    def _boolean(self, node: ast.BoolOp, scope: Scope) -> Term:
        if not isinstance(node.op, ast.Or):
            return self._other(node, scope)
        return terms.Operation("or", self._terms(node.values, scope), *self.span(node))

    def _conditional(self, node: ast.IfExp, scope: Scope) -> Term:
        return terms.Operation("if", self._terms([node.body, node.test, node.orelse], scope), *self.span(node))

    def _comparison(self, node: ast.Compare, scope: Scope) -> Term:
        if len(node.ops) != 1 or not isinstance(node.ops[0], ast.Eq):
            return self._other(node, scope)
        return terms.Operation("==", self._terms([node.left, *node.comparators], scope), *self.span(node))

    def _await(self, node: ast.Await, scope: Scope) -> Term:
        return self.term(node.value, scope)

    def _walrus(self, node: ast.NamedExpr, scope: Scope) -> Term:
        self.bind(node.target.id, scope.outside_blocks())
        return self.term(node.value, scope)

    def _lambda(self, node: ast.Lambda, scope: Scope) -> Term:
        start, end = self.span(node)
        inner = self._program.open_scope(scope, Kind.FUNCTION, start)
        self.declare_parameters(node.args, inner)
        defaults = [default for default in node.args.defaults + node.args.kw_defaults if default]
        parts = [*self._terms(defaults, scope), self.term(node.body, inner)]
        return terms.Opaque(parts, start, end, define_function(node.args))

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, scope: Scope) -> Term:
        start, end = self.span(node)
        inner = self._program.open_scope(scope, Kind.BLOCK, start)
        results = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        parts = self._terms(results, inner)
        for loop in node.generators:
            self.assign(loop.target, inner)
            # What the first loop runs over is worked out before the comprehension has a scope.
            parts.append(self.term(loop.iter, scope if loop is node.generators[0] else inner))
            parts += self._terms(loop.ifs, inner)
        return terms.Opaque(parts, start, end)


_READERS: dict[type, Callable[[Expressions, Any, Scope], Term]] = {
    ast.Constant: Expressions._constant,
    ast.Name: Expressions._name,
    ast.JoinedStr: Expressions._f_string,
    getattr(ast, "TemplateStr", ast.JoinedStr): Expressions._f_string,
    ast.List: Expressions._array,
    ast.Tuple: Expressions._array,
    ast.Set: Expressions._array,
    ast.Starred: Expressions._starred,
    ast.Dict: Expressions._dict,
    ast.Call: Expressions._call,
    ast.Attribute: Expressions._attribute,
    ast.Subscript: Expressions._subscript,
    ast.UnaryOp: Expressions._unary,
    ast.BinOp: Expressions._binary,
    ast.BoolOp: Expressions._boolean,
    ast.IfExp: Expressions._conditional,
    ast.Compare: Expressions._comparison,
    ast.Await: Expressions._await,
    ast.NamedExpr: Expressions._walrus,
    ast.Lambda: Expressions._lambda,
    ast.ListComp: Expressions._comprehension,
    ast.SetComp: Expressions._comprehension,
    ast.DictComp: Expressions._comprehension,
    ast.GeneratorExp: Expressions._comprehension,
}
