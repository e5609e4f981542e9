"""The one value that a file gives to a variable which is no constant: a default, a ``let``, or an attribute."""

from collections import defaultdict

from goldgate.syntax.constants import Constants
from goldgate.syntax.names import last_name
from goldgate.syntax.program import Program, Statement
from goldgate.syntax.terms import Access, Instance, Name, Scope, Term


class Variables:
    def __init__(self, program: Program, constants: Constants) -> None:
        self._constants = constants
        self._statements: dict[str | None, list[Statement]] = defaultdict(list)
        for statement in program.statements:
            self._statements[statement.name].append(statement)

    def only_value(self, term: Term) -> Term | None:
        if isinstance(term, Name):
            statements = self._of_variable(term)
        elif isinstance(term, Access) and isinstance(term.owner, Name):
            statements = self._of_attribute(term.owner, last_name(term))
        else:
            return None
        return statements[0].term if len(statements) == 1 else None

    def _of_variable(self, name: Name) -> list[Statement]:
        if self._constants.assigned_once(name) is None:
            return []
        path = _declaring_scope(name).path
        return [statement for statement in self._statements[name.name] if statement.scope == path]

    def _of_attribute(self, owner: Name, attribute: str | None) -> list[Statement]:
        binding = owner.scope.find(owner.name)
        if attribute is None or binding is None or not isinstance(binding.definition, Instance):
            return []
        # `self` is a method's parameter, and `this` belongs to the class.
        path = _declaring_scope(owner).path
        class_path = path if owner.name == "this" else path[:-1]
        statements = self._statements[attribute]
        return [statement for statement in statements if class_path in (statement.scope, statement.scope[:-1])]


def _declaring_scope(name: Name) -> Scope:
    binding = name.scope.find(name.name)
    scope = name.scope
    while scope.parent and scope.bindings.get(name.name) is not binding:
        scope = scope.parent
    return scope
