"""The names of the parameters that a call fills by position, where the file defines what is called."""

from collections.abc import Callable

from goldgate.syntax.constants import Constants
from goldgate.syntax.names import last_name, outside_name
from goldgate.syntax.terms import (
    Access,
    Array,
    Class,
    Definition,
    Function,
    Instance,
    Invocation,
    Name,
    Opaque,
    Scalar,
    Term,
)

Parameters = list[str | None]

_MOST_STEPS = 20
"""Of aliases, and of generations of classes. Either may run in a circle."""
_MOST_PARAMETERS = 255
_BASES_WITHOUT_FIELDS = frozenset("ABC BaseModel BaseSettings Generic NamedTuple Protocol Struct object".split())


class Signatures:
    def __init__(self, constants: Constants) -> None:
        self._constants = constants
        self._of_class: dict[int, Parameters | None] = {}
        self._fields_of_class: dict[int, Parameters | None] = {}
        self._named_tuples: dict[int, Class | None] = {}
        self._generations = 0

    def parameters(self, callee: Term) -> Parameters:
        return self.parameters_of(self._definition(callee))

    def parameters_of(self, definition: Definition | None) -> Parameters:
        if isinstance(definition, Function):
            return definition.parameters
        if isinstance(definition, Class):
            return self._once(self._of_class, self._constructor, definition) or []
        return []

    def _definition(self, term: Term) -> Definition | None:
        if isinstance(term, Access) and isinstance(term.key, str):
            return _method(self._plain_definition(term.owner), term.key)
        if isinstance(term, Access):
            # A generic, as in `Case[str](…)`.
            definition = self._plain_definition(term.owner)
            return definition if isinstance(definition, Class) else None
        return self._plain_definition(term)

    def _plain_definition(self, term: Term) -> Definition | None:
        term = self._followed(term)
        if isinstance(term, Name):
            return self._constants.definition(term)
        if isinstance(term, Opaque):
            return term.defines
        if not isinstance(term, Invocation):
            return None
        if id(term) not in self._named_tuples:
            self._named_tuples[id(term)] = self._named_tuple(term)
        return self._named_tuples[id(term)]

    def _followed(self, term: Term) -> Term:
        for _ in range(_MOST_STEPS):
            constant = self._constants.term(term) if isinstance(term, Name) else None
            if constant is None:
                break
            term = constant
        return term

    def _named_tuple(self, call: Invocation) -> Class | None:
        if last_name(call.callee) not in ("namedtuple", "NamedTuple") or len(call.arguments) < 2:
            return None
        given = self._followed(call.arguments[1].term)
        fields: Parameters = []
        if isinstance(given, Scalar) and isinstance(given.value, str):
            fields += given.value.replace(",", " ").split()
        elif isinstance(given, Array):
            fields += [_field_name(item) for item in given.items]
        return Class(None, [], None, fields, is_record=True)

    def _once(
        self,
        known: dict[int, Parameters | None],
        work_out: Callable[[Class], Parameters | None],
        cls: Class,
    ) -> Parameters | None:
        if id(cls) not in known and self._generations < _MOST_STEPS:
            known[id(cls)] = None
            self._generations += 1
            parameters = work_out(cls)
            self._generations -= 1
            known[id(cls)] = parameters and parameters[:_MOST_PARAMETERS]
        return known.get(id(cls))

    def _constructor(self, cls: Class) -> Parameters | None:
        """None if it depends on a class from another file."""
        if cls.constructor:
            return cls.constructor.parameters
        if cls.is_record:
            return self._once(self._fields_of_class, self._fields, cls)

        for base in self._bases(cls):
            inherited = self._once(self._of_class, self._constructor, base) if base else None
            if inherited is None:
                return None
            if inherited:
                # A subclass of a pydantic model adds its fields without saying so.
                return inherited + [field for field in cls.fields if field not in inherited]
        return []

    def _fields(self, cls: Class) -> Parameters | None:
        """A record's fields, with the inherited ones first. None if some may come from another file."""
        fields: Parameters = []
        for base in reversed(self._bases(cls)):
            inherited = self._once(self._fields_of_class, self._fields, base) if base else None
            if inherited is None:
                return None
            fields += inherited
        if cls.is_record:
            fields += cls.fields
        return list(dict.fromkeys(fields))

    def _bases(self, cls: Class) -> list[Class | None]:
        """None for one that this file does not define."""
        bases: list[Class | None] = []
        for term in cls.bases:
            definition = self._definition(term)
            if isinstance(definition, Class):
                bases.append(definition)
            elif not _has_no_fields(term):
                bases.append(None)
        return bases


def _method(owner: Definition | None, name: str) -> Function | None:
    cls = owner.of if isinstance(owner, Instance) else owner
    if not isinstance(cls, Class) or cls.members is None:
        return None
    binding = cls.members.bindings.get(name)
    if binding is None or binding.times_assigned != 1 or not isinstance(binding.definition, Function):
        return None
    if binding.definition.needs_instance and not isinstance(owner, Instance):
        return None
    return binding.definition


def _has_no_fields(base: Term) -> bool:
    if isinstance(base, Access) and not isinstance(base.key, str):
        base = base.owner
    name = outside_name(base) or ""
    return name.rpartition(".")[2] in _BASES_WITHOUT_FIELDS


def _field_name(item: Term) -> str | None:
    """From ``"name"`` or ``("name", type)``."""
    if isinstance(item, Array) and item.items:
        item = item.items[0]
    if isinstance(item, Scalar) and isinstance(item.value, str):
        return item.value
    return None
