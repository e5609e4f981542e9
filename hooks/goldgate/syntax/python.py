"""Python's statements: the scopes that they open, the names that they bind and the expressions that they hold."""

import ast
from collections.abc import Callable
from typing import Any

from goldgate.syntax import python_definitions as definitions
from goldgate.syntax import terms
from goldgate.syntax.program import Program
from goldgate.syntax.python_expressions import Expressions, Pending
from goldgate.syntax.python_parser import parse
from goldgate.syntax.source import Source
from goldgate.syntax.terms import Kind, Scope


def read_python(source: Source) -> Program:
    parsed = parse(source)
    program = Program(source, is_python=True)
    Statements(program, parsed.line_starts).read(parsed.tree)
    return program


class Statements:
    def __init__(self, program: Program, line_starts: list[int]) -> None:
        self._program = program
        self._pending: list[Pending] = []
        self._expressions = Expressions(program, line_starts, self._pending)

    def read(self, tree: ast.Module) -> None:
        self._children(tree, self._program.scope)
        while self._pending:
            node, scope = self._pending.pop()
            if isinstance(node, ast.expr):
                self._expression(node, scope)
            else:
                _READERS.get(type(node).__name__, Statements._children)(self, node, scope)

    def _read_later(self, nodes: list[Any], scope: Scope) -> None:
        """They are taken up in source order, so that ``global`` is met before the names that it concerns."""
        for node in reversed(nodes):
            self._pending.append(Pending(node, scope))

    def _children(self, node: ast.AST, scope: Scope) -> None:
        self._read_later(list(ast.iter_child_nodes(node)), scope)

    def _expression(self, node: ast.expr, scope: Scope) -> None:
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            self._expressions.assign(node, scope)
        else:
            self._program.add(scope, None, self._expressions.term(node, scope))

    def _standalone(self, node: ast.Expr, scope: Scope) -> None:
        is_docstring_or_ellipsis = isinstance(node.value, ast.Constant)
        if not is_docstring_or_ellipsis:
            self._program.add_standalone(scope, self._expressions.term(node.value, scope))

    def _assignment(self, node: ast.Assign, scope: Scope) -> None:
        term = self._expressions.term(node.value, scope)
        names = [self._expressions.assign(target, scope, term) for target in node.targets]
        self._program.add(scope, names[0], term)

    def _annotated_assignment(self, node: ast.AnnAssign, scope: Scope) -> None:
        if node.value is None or definitions.final_name(node.annotation) == "TypeAlias":
            if isinstance(node.target, ast.Name) and scope.kind is Kind.FUNCTION:
                scope.reserve(node.target.id)
            return
        term = self._expressions.term(node.value, scope)
        name = self._expressions.assign(node.target, scope, term)
        self._program.add(scope, name, term)

    def _augmented_assignment(self, node: ast.AugAssign, scope: Scope) -> None:
        name = self._expressions.assign(node.target, scope)
        if isinstance(node.target, ast.Name) and isinstance(node.value, ast.List | ast.Dict | ast.Set):
            # A collection grows in place, and so under its other names too.
            self._program.changed.append(self._expressions.term(node.target, scope))
        self._program.add(scope, name, self._expressions.term(node.value, scope))

    def _function(self, node: definitions.FunctionNode, scope: Scope) -> None:
        start, _ = self._expressions.span(node)
        inner = self._program.open_scope(scope, Kind.FUNCTION, start, node.name)
        if scope.body_of:
            function = definitions.define_method(node)
        else:
            function = definitions.define_function(node.args)
        self._expressions.bind(node.name, scope, definition=function)
        self._expressions.declare_parameters(node.args, inner, _first_parameter(node, scope.body_of))
        self._defaults(node.args, scope, inner)
        self._read_later(node.body, inner)
        self._read_later(node.decorator_list, scope)

    def _defaults(self, arguments: ast.arguments, outer: Scope, inner: Scope) -> None:
        """A default belongs to its function, but its names are those of the scope around it."""
        by_position = arguments.posonlyargs + arguments.args
        with_default = by_position[len(by_position) - len(arguments.defaults) :]
        defaults = [*arguments.defaults, *arguments.kw_defaults]
        for argument, default in zip(with_default + arguments.kwonlyargs, defaults, strict=True):
            if default:
                self._program.add(inner, argument.arg, self._expressions.term(default, outer))

    def _class(self, node: ast.ClassDef, scope: Scope) -> None:
        start, _ = self._expressions.span(node)
        inner = self._program.open_scope(scope, Kind.CLASS, start, node.name)
        bases = [self._expressions.term(base, scope) for base in node.bases]
        for base in bases:
            if isinstance(base, terms.Invocation):
                self._program.add(scope, None, base)
        for keyword in node.keywords:
            self._program.add(inner, keyword.arg, self._expressions.term(keyword.value, scope))
        inner.body_of = definitions.define_class(node, inner, bases)
        self._expressions.bind(node.name, scope, definition=inner.body_of)
        self._read_later(node.body, inner)
        self._read_later(node.decorator_list, scope)

    def _import(self, node: ast.Import, scope: Scope) -> None:
        for alias in node.names:
            module = alias.name if alias.asname else alias.name.partition(".")[0]
            self._expressions.bind(alias.asname or module, scope, definition=terms.Import(module))

    def _import_from(self, node: ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            definition = terms.Import(f"{node.module or ''}.{alias.name}")
            self._expressions.bind(alias.asname or alias.name, scope, definition=definition)

    def _global(self, node: ast.Global, scope: Scope) -> None:
        if scope.parent:
            scope.globals.update(node.names)

    def _nonlocal(self, node: ast.Nonlocal, scope: Scope) -> None:
        scope.nonlocals.update(node.names)

    def _capture(self, node: ast.ExceptHandler | ast.MatchAs | ast.MatchStar | ast.MatchMapping, scope: Scope) -> None:
        name = node.rest if isinstance(node, ast.MatchMapping) else node.name
        if name:
            self._expressions.bind(name, scope)
        if isinstance(node, ast.ExceptHandler):
            self._read_later(node.body, scope)
        else:
            self._children(node, scope)

    def _type_alias(self, node: ast.AST, scope: Scope) -> None:
        """A type gives nothing."""


def _first_parameter(node: definitions.FunctionNode, cls: terms.Class | None) -> terms.Definition | None:
    """What ``self`` or ``cls`` stands for."""
    if cls is None or definitions.is_decorated(node, "staticmethod"):
        return None
    if definitions.is_decorated(node, "classmethod"):
        return cls
    return terms.Instance(cls)


# By name, since not every interpreter has every kind of node.
_READERS: dict[str, Callable[[Statements, Any, Scope], None]] = {
    "Expr": Statements._standalone,
    "Assign": Statements._assignment,
    "AnnAssign": Statements._annotated_assignment,
    "AugAssign": Statements._augmented_assignment,
    "FunctionDef": Statements._function,
    "AsyncFunctionDef": Statements._function,
    "ClassDef": Statements._class,
    "Import": Statements._import,
    "ImportFrom": Statements._import_from,
    "Global": Statements._global,
    "Nonlocal": Statements._nonlocal,
    "ExceptHandler": Statements._capture,
    "MatchAs": Statements._capture,
    "MatchStar": Statements._capture,
    "MatchMapping": Statements._capture,
    "TypeAlias": Statements._type_alias,
}
