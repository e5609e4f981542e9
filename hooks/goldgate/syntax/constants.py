"""Which names are constants: given one value, which nothing in the file changes."""

from goldgate.syntax.names import outside_name, root_of
from goldgate.syntax.program import Program, changed_receiver
from goldgate.syntax.terms import Binding, Definition, Name, Term

_CHANGE_THEIR_FIRST_ARGUMENT = frozenset(
    "Object.assign Object.defineProperties Object.defineProperty Reflect.defineProperty Reflect.deleteProperty "
    "Reflect.set delattr numpy.random.shuffle random.shuffle setattr".split()
)


class Constants:
    def __init__(self, program: Program) -> None:
        self._reassigned = {name.scope.find(name.name) for name in program.reassigned}
        self._changed_terms = _changed_terms(program)

    def term(self, name: Name) -> Term | None:
        """What the constant of this name is given."""
        binding = self.assigned_once(name)
        if binding is None or binding.is_variable or not binding.terms:
            return None
        term = binding.terms[0]
        if id(term) in self._changed_terms:
            return None
        return term

    def definition(self, name: Name) -> Definition | None:
        binding = self.assigned_once(name)
        return binding.definition if binding else None

    def assigned_once(self, name: Name) -> Binding | None:
        binding = name.scope.find(name.name)
        if binding is None or binding.times_assigned != 1 or binding in self._reassigned:
            return None
        return binding


def _changed_terms(program: Program) -> set[int]:
    """The ids of the terms whose value is changed, under its own name or under another."""
    changed = set()
    seen = set()
    pending = program.changed + _changed_by_calls(program)
    while pending:
        root = root_of(pending.pop())
        binding = root.scope.find(root.name) if isinstance(root, Name) else None
        if binding is None or binding in seen:
            continue
        seen.add(binding)
        for term in binding.terms:
            changed.add(id(term))
            # After `b = a`, a change to b is a change to a.
            pending.append(term)
    return changed


def _changed_by_calls(program: Program) -> list[Term]:
    changed = []
    for invocation in program.invocations:
        if receiver := changed_receiver(invocation):
            changed.append(receiver)
        if invocation.arguments and outside_name(invocation.callee) in _CHANGE_THEIR_FIRST_ARGUMENT:
            changed.append(invocation.arguments[0].term)
    return changed
