"""Expressions as they are written, in the same terms for every language. No name has been followed yet.

``start`` and ``end`` are offsets in `Source.data`.
"""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from goldgate.syntax.scopes import Scope

DEEPEST = 50
"""What lies deeper in an expression is read as an expression of its own, so that no walk runs out of stack."""


class Scalar(NamedTuple):
    value: str | int | float | bool | None
    start: int
    end: int


class Name(NamedTuple):
    name: str
    scope: "Scope"
    start: int
    end: int


class Hole(NamedTuple):
    term: "Term"
    is_formatted: bool = False
    """It has a conversion or a format, as in ``{x!r}`` and ``{x:>5}``."""


class Interpolation(NamedTuple):
    pieces: list[str | Hole]
    start: int
    end: int


class Spread(NamedTuple):
    term: "Term"
    of_members: bool
    """True for ``**x``, and for ``...x`` in an object."""
    start: int
    end: int


class Array(NamedTuple):
    items: "list[Term]"
    start: int
    end: int


class Entry(NamedTuple):
    """An entry of an object, or an argument. A spread and an argument by position have no key."""

    key: "Term | str | None"
    term: "Term"


class Object(NamedTuple):
    entries: list[Entry]
    start: int
    end: int


class Invocation(NamedTuple):
    callee: "Term"
    arguments: list[Entry]
    start: int
    end: int
    is_new: bool = False


class Access(NamedTuple):
    """``owner.key`` or ``owner[key]``."""

    owner: "Term"
    key: "Term | str"
    start: int
    end: int


class Operation(NamedTuple):
    """A sign with its operand, a whole chain of ``+``, or another operator with its two operands."""

    operator: str
    operands: "list[Term]"
    start: int
    end: int


class Opaque(NamedTuple):
    """Any other expression, with the terms that are written inside it."""

    parts: "list[Term]"
    start: int
    end: int
    defines: "Function | Class | None" = None
    """What a lambda, or a function or class expression, defines."""


Term = Scalar | Name | Interpolation | Spread | Array | Object | Invocation | Access | Operation | Opaque


class Function(NamedTuple):
    parameters: list[str | None]
    """Those that take one argument by position, without ``self``. None for a pattern."""
    needs_instance: bool = False


class Class(NamedTuple):
    members: "Scope | None"
    bases: list[Term]
    constructor: Function | None
    fields: list[str | None]
    """Its own fields that take an argument by position."""
    is_record: bool = False
    """Its constructor is made from its fields, as in a dataclass."""


class Instance(NamedTuple):
    """What ``self`` and ``this`` stand for."""

    of: Class


class Import(NamedTuple):
    name: str
    """The name that it has where it comes from; in Python, with its module."""


Definition = Function | Class | Instance | Import


def dotted_name(term: Term) -> str | None:
    """``a.b.c``, if the term is no more than that."""
    names = []
    while isinstance(term, Access) and isinstance(term.key, str):
        names.append(term.key)
        term = term.owner
    if not isinstance(term, Name):
        return None
    names.append(term.name)
    return ".".join(reversed(names))


def last_name(term: Term) -> str | None:
    """``b`` for ``b``, ``a.b`` and ``a["b"]``."""
    if isinstance(term, Name):
        return term.name
    if not isinstance(term, Access):
        return None
    if isinstance(term.key, str):
        return term.key
    if isinstance(term.key, Scalar) and isinstance(term.key.value, str):
        return term.key.value
    return None


def root_of(term: Term) -> Term:
    """``a`` for ``a.b[c]``."""
    while isinstance(term, Access):
        term = term.owner
    return term


def is_plain_reference(term: Term) -> bool:
    """True for ``a.b["c"][d]``, in which no value is written that is worth reading."""
    while isinstance(term, Access):
        if not isinstance(term.key, str | Scalar | Name):
            return False
        term = term.owner
    return isinstance(term, Name)
