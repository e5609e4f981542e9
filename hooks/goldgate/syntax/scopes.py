"""Scopes, and what the names in them are bound to."""

from enum import Enum, auto

from goldgate.syntax.terms import Class, Definition, Import, Name, Term, dotted_name, root_of


class Kind(Enum):
    FUNCTION = auto()
    """Also the file itself."""
    CLASS = auto()
    """A Python class, whose names cannot be seen from the scopes inside it."""
    BLOCK = auto()
    """A block in braces, or a comprehension."""


class Binding:
    """Everything that one name of one scope is given."""

    def __init__(self) -> None:
        self.times_assigned = 0
        self.terms: list[Term] = []
        self.definition: Definition | None = None
        self.is_variable = False
        """Declared with ``let`` or ``var``, and so not meant as a constant."""


class Scope:
    def __init__(self, parent: "Scope | None", kind: Kind, name: str | None = None) -> None:
        self.parent = parent
        self.kind = kind
        self.depth: int = parent.depth + 1 if parent else 0
        self.path: tuple[str, ...] = parent.path if parent else ()
        if name:
            self.path += (name,)
        self.bindings: dict[str, Binding] = {}
        self.globals: set[str] = set()
        self.nonlocals: set[str] = set()
        self.body_of: Class | None = None

    def reserve(self, name: str) -> Binding:
        """Make the name this scope's own, so that it hides any further out."""
        if name not in self.bindings:
            self.bindings[name] = Binding()
        return self.bindings[name]

    def declare(
        self,
        name: str,
        term: Term | None = None,
        definition: Definition | None = None,
        *,
        is_variable: bool = False,
    ) -> None:
        """Give the name a value: a term, a definition, or with neither, one that is not known."""
        binding = self.reserve(name)
        binding.times_assigned += 1
        binding.definition = definition
        binding.is_variable = is_variable
        if term is not None:
            binding.terms.append(term)

    def find(self, name: str) -> Binding | None:
        scope: Scope | None = self
        while scope is not None:
            if scope is self or scope.kind is not Kind.CLASS:
                if name in scope.globals:
                    return scope.file().bindings.get(name)
                if name in scope.bindings:
                    return scope.bindings[name]
            scope = scope.parent
        return None

    def outside_blocks(self) -> "Scope":
        """Where ``var`` and ``:=`` put their names."""
        scope = self
        while scope.kind is Kind.BLOCK and scope.parent:
            scope = scope.parent
        return scope

    def file(self) -> "Scope":
        scope = self
        while scope.parent:
            scope = scope.parent
        return scope


def outside_name(term: Term) -> str | None:
    """The dotted name of something built in or imported, with ``as`` undone. None for what the file itself binds."""
    written = dotted_name(term)
    root = root_of(term)
    if written is None or not isinstance(root, Name):
        return None
    binding = root.scope.find(root.name)
    if binding is None:
        return written
    if isinstance(binding.definition, Import):
        return binding.definition.name + written.removeprefix(root.name)
    return None
