"""From terms to values: constants are followed, spreads are joined, and what is known of a result is worked out."""

from collections.abc import Callable
from typing import Any

from goldgate.core.findings import Place
from goldgate.syntax import folding, terms
from goldgate.syntax.constants import Constants
from goldgate.syntax.growth import Growth
from goldgate.syntax.names import dotted_name, last_name, outside_name
from goldgate.syntax.program import Program
from goldgate.syntax.signatures import Signatures
from goldgate.syntax.terms import Term
from goldgate.syntax.values import Call, Computed, Items, Literal, Mapping, Member, Template, Value

_LONGEST_CALLEE_BYTES = 120


class Evaluator:
    def __init__(self, program: Program) -> None:
        self._source = program.source
        self._constants = Constants(program)
        self._signatures = Signatures(self._constants)
        self._growth = Growth(len(program.source.data))
        self._folder = folding.Folder(self._growth, is_python=program.is_python)
        self._depth = 0
        self._in_progress: set[int] = set()
        self._circular: set[int] = set()
        # Both are keyed by id. The program keeps the terms alive, and `_values` the mappings.
        self._values: dict[int, Value] = {}
        self._members_by_name: dict[int, dict[str | None, Value]] = {}

    def value(self, term: Term) -> Value:
        """The value of one of the program's terms. It is worked out once."""
        if id(term) in self._values:
            return self._values[id(term)]

        self._in_progress.add(id(term))
        value = self._evaluate(term)
        self._in_progress.remove(id(term))
        if id(term) in self._circular and isinstance(term, terms.Name):
            # A name that leads back to itself is shown where the circle starts.
            value = self._computed(term, [])
        self._values[id(term)] = value
        return value

    def _evaluate(self, term: Term) -> Value:
        self._depth += 1
        value = _EVALUATORS[type(term)](self, term)
        self._depth -= 1
        return value

    def _place(self, term: Term) -> Place:
        return self._source.place(term.start)

    def _computed(self, term: Term, parts: list[Value]) -> Computed:
        return Computed(self._source.excerpt(term.start, term.end), parts, self._place(term))

    def _scalar(self, term: terms.Scalar) -> Value:
        return Literal(term.value, self._place(term))

    def _opaque(self, term: terms.Opaque) -> Value:
        return self._computed(term, [self._evaluate(part) for part in term.parts])

    def _lone_spread(self, term: terms.Spread) -> Value:
        return self._computed(term, [self._evaluate(term.term)])

    def _operation(self, term: terms.Operation) -> Value:
        operands = [self._evaluate(operand) for operand in term.operands]
        return self._folder.operation(term.operator, operands, self._place(term)) or self._computed(term, operands)

    def _reference(self, term: terms.Name | terms.Access) -> Value:
        """A name, or a member of something."""
        keys: list[Value | str] = []
        root: Term = term
        while isinstance(root, terms.Access):
            keys.insert(0, root.key if isinstance(root.key, str) else self._evaluate(root.key))
            root = root.owner

        parts = [key for key in keys if not isinstance(key, str)]
        if not isinstance(root, terms.Name):
            return self._computed(term, [self._evaluate(root), *parts])

        found = self._constant(root)
        for key in keys:
            found = self._member(found, key)
        if found is not None and self._growth.allows_copy(found):
            return found
        return self._computed(term, parts)

    def _constant(self, name: terms.Name) -> Value | None:
        term = self._constants.term(name)
        if term is None:
            return None
        if id(term) in self._in_progress:
            self._circular.add(id(term))
            return None
        if self._depth > terms.DEEPEST and id(term) not in self._values:
            return None
        return self.value(term)

    def _member(self, owner: Value | None, key: Value | str) -> Value | None:
        name = self._key_name(key)
        if name is None or not isinstance(owner, Mapping):
            return None
        if id(owner) not in self._members_by_name:
            self._members_by_name[id(owner)] = {member.name: member.value for member in owner.members}
        return self._members_by_name[id(owner)].get(name)

    def _key_name(self, key: Value | str) -> str | None:
        if isinstance(key, str):
            return key
        if isinstance(key, Literal):
            return self._folder.spelling(key)
        return None

    def _interpolation(self, term: terms.Interpolation) -> Value:
        place = self._place(term)
        pieces: list[Value] = []
        for piece in term.pieces:
            if isinstance(piece, str):
                pieces.append(Literal(piece, place))
            else:
                pieces.append(self._hole(piece))
        return self._folder.joined_text(pieces, "", place) or self._computed(term, pieces)

    def _hole(self, hole: terms.Hole) -> Value:
        value = self._evaluate(hole.term)
        if not hole.is_formatted:
            if isinstance(value, Template):
                return value
            spelling = self._folder.spelling(value) if isinstance(value, Literal) else None
            if spelling is not None:
                return Literal(spelling, value.place)
        label = dotted_name(hole.term) or self._source.excerpt(hole.term.start, hole.term.end)
        return Template("{" + label + "}", value.place, (value,))

    def _array(self, term: terms.Array) -> Value:
        items = []
        for item in term.items:
            if isinstance(item, terms.Spread):
                items += self._spread_items(item)
            else:
                items.append(self._evaluate(item))
        return Items(items, self._place(term))

    def _spread_items(self, spread: terms.Spread) -> list[Value]:
        value = self._evaluate(spread.term)
        if isinstance(value, Items):
            return value.items
        return [self._computed(spread, [value])]

    def _object(self, term: terms.Object) -> Value:
        members = []
        for entry in term.entries:
            members += self._members(entry)
        return Mapping(folding.last_of_each_name(members), self._place(term))

    def _members(self, entry: terms.Entry) -> list[Member]:
        """One member, or all that a spread gives."""
        if isinstance(entry.term, terms.Spread):
            value = self._evaluate(entry.term.term)
            if isinstance(value, Mapping):
                return value.members
            return [Member(None, self._computed(entry.term, [value]))]

        value = self._evaluate(entry.term)
        if entry.key is None or isinstance(entry.key, str):
            return [Member(entry.key, value)]
        key = self._evaluate(entry.key)
        name = self._key_name(key)
        return [Member(name, value, key if name is None else None)]

    def _invocation(self, term: terms.Invocation) -> Value:
        place = self._place(term)
        arguments = self._arguments(term)
        function = outside_name(term.callee)
        if function and (result := self._folder.function(function, arguments, place)):
            return result

        name = dotted_name(term.callee)
        method = last_name(term.callee)
        if name and method not in folding.METHODS:
            return Call(name, arguments, place)

        receiver = self._receiver(term.callee)
        values = [argument.value for argument in arguments]
        if method and (result := self._folder.method(receiver, method, values, place)):
            return result
        if name:
            return Call(name, arguments, place)
        return self._computed(term, [receiver, Call(self._callee_text(term.callee), arguments, place)])

    def _receiver(self, callee: Term) -> Value:
        """``x`` of ``x.method(…)``, and otherwise all that is called."""
        if isinstance(callee, terms.Access) and isinstance(callee.key, str):
            return self._evaluate(callee.owner)
        return self._evaluate(callee)

    def _callee_text(self, callee: Term) -> str:
        """Of a long one, only the names at its end."""
        if callee.end - callee.start <= _LONGEST_CALLEE_BYTES:
            return self._source.excerpt(callee.start, callee.end)
        names = ""
        while isinstance(callee, terms.Access) and isinstance(callee.key, str):
            names = f".{callee.key}{names}"
            callee = callee.owner
        return "(…)" + names

    def _arguments(self, call: terms.Invocation) -> list[Member]:
        parameters = iter(self._signatures.parameters(call.callee))
        arguments = []
        for entry in call.arguments:
            if isinstance(entry.term, terms.Spread) and not entry.term.of_members:
                for item in self._spread_items(entry.term):
                    if isinstance(item, Computed):
                        # It may stand for any number of arguments, so the later positions are not known.
                        parameters = iter(())
                    arguments.append(Member(next(parameters, None), item))
            elif entry.key is None and not isinstance(entry.term, terms.Spread):
                arguments.append(Member(next(parameters, None), self._evaluate(entry.term)))
            else:
                arguments += self._members(entry)
        return arguments


_EVALUATORS: dict[type, Callable[[Evaluator, Any], Value]] = {
    terms.Scalar: Evaluator._scalar,
    terms.Name: Evaluator._reference,
    terms.Access: Evaluator._reference,
    terms.Interpolation: Evaluator._interpolation,
    terms.Spread: Evaluator._lone_spread,
    terms.Array: Evaluator._array,
    terms.Object: Evaluator._object,
    terms.Invocation: Evaluator._invocation,
    terms.Operation: Evaluator._operation,
    terms.Opaque: Evaluator._opaque,
}
