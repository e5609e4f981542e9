"""What an expression gives to a parameter: its literal, or the default that it falls back on."""

from collections.abc import Iterator
from typing import NamedTuple

from goldgate.params.model import Param
from goldgate.params.sites.groups import Given
from goldgate.params.sites.keys import parameter_key
from goldgate.params.sites.words import is_model_name, words
from goldgate.syntax import terms
from goldgate.syntax.constants import Constants
from goldgate.syntax.names import dotted_name, last_name, root_of
from goldgate.syntax.program import Program
from goldgate.syntax.terms import Access, Invocation, Name, Operation, Scalar, Term

_FALLBACKS = ("??", "||", "or")
_BRANCHES = {"if": (0, 2), "?": (1, 2)}
_TAKE_THE_VALUE_FIRST = frozenset(
    "Body Decimal Field Form Number Option Query String default float float32 int optional parseFloat parseInt ref "
    "round signal str useRef useState writable".split()
)
_DEFAULT_KEYS = ("default", "defaultValue", "default_value", "fallback", "value", "initial")
_LOOKUP_WORDS = frozenset(
    "cfg conf config env environ get getattr getenv option pop setdefault setting storage".split()
)
_LIMITERS = ("clamp", "max", "min", "Math.max", "Math.min")
_TYPES = frozenset("any column double field float int integer number real".split())
_SLIDER_VALUE_POSITION = 3
_MOST_STEPS = 200


class Lookup(NamedTuple):
    """``get("key", default)``, ``owner.key ?? default`` and their like."""

    key: str
    default: Term


class CodeValues:
    def __init__(self, program: Program) -> None:
        self._source = program.source
        self.constants = Constants(program)

    def given(self, term: Term) -> Given:
        values = []
        unknown = []
        for leaf in self._leaves(term):
            literal = _literal(leaf)
            if literal is None:
                unknown.append(leaf)
            elif literal.value is not None:
                values.append(Param(literal.value, self._source.place(literal.start)))

        computed = [leaf for leaf in unknown if not _is_passed_on(leaf)]
        if computed or (unknown and not values):
            first = (computed or unknown)[0]
            values.append(Param(_outline(first), self._source.place(first.start), unresolved=True))
        return Given(values, is_passed_on=not computed)

    def followed(self, term: Term) -> Term:
        """What a constant of this file, or a member of one, is given. Any other term as it is."""
        return self._followed(term, terms.DEEPEST)

    def _followed(self, term: Term, steps: int) -> Term:
        while steps > 0:
            steps //= 2
            found = None
            if isinstance(term, Name):
                found = self.constants.term(term)
            elif isinstance(term, Access):
                found = self._member(self._followed(term.owner, steps), last_name(term))
            if found is None:
                break
            term = found
        return term

    def _member(self, owner: Term, name: str | None) -> Term | None:
        if isinstance(owner, terms.Object):
            for entry in reversed(owner.entries):
                if entry.key is None or entry_key(entry) == name:
                    return entry.term if entry.key else None
        return None

    def _leaves(self, term: Term) -> Iterator[Term]:
        """The terms of which one becomes the value. What a default stands in for counts only if it is a literal."""
        pending = [(term, False)]
        seen: set[int] = set()
        while pending and len(seen) < _MOST_STEPS:
            written, has_default = pending.pop()
            term = self.followed(written)
            if id(term) in seen:
                continue
            seen.add(id(term))

            alternatives = _alternatives(term)
            if alternatives is None and (_literal(term) or not has_default):
                yield term
            default = _default_of_operation(term)
            for part in reversed(alternatives or []):
                pending.append((part, has_default or (default is not None and part is not default)))


def _default_of_operation(term: Term) -> Term | None:
    """``b`` of ``a ?? b``, unless that is null and so no default after all."""
    if not isinstance(term, Operation) or term.operator not in _FALLBACKS:
        return None
    last = term.operands[-1]
    return None if isinstance(last, Scalar) and last.value is None else last


def _alternatives(term: Term) -> list[Term] | None:
    """None if the term is the value itself."""
    if isinstance(term, Operation) and term.operator in _FALLBACKS:
        return term.operands
    if isinstance(term, Operation) and term.operator in _BRANCHES:
        return [term.operands[position] for position in _BRANCHES[term.operator]]
    if isinstance(term, Invocation) and dotted_name(term.callee) in _LIMITERS:
        return [entry.term for entry in term.arguments if not _literal(entry.term)] or None
    if isinstance(term, Invocation):
        default = _default_of_call(term)
        return None if default is None else [default]
    if isinstance(term, terms.Object):
        return [entry.term for entry in term.entries if entry_key(entry) in _DEFAULT_KEYS][:1]
    return None


def _default_of_call(call: Invocation) -> Term | None:
    by_position = [entry.term for entry in call.arguments if entry.key is None]
    name = last_name(call.callee) or ""
    if named := _named_default(call):
        return named
    if name in _TAKE_THE_VALUE_FIRST and by_position:
        first = by_position[0]
        # A slider's state is a list of one.
        return first.items[0] if isinstance(first, terms.Array) and len(first.items) == 1 else first
    if name in ("slider", "number_input") and len(by_position) > _SLIDER_VALUE_POSITION:
        return by_position[_SLIDER_VALUE_POSITION]
    if found := lookup(call):
        return found.default
    if len(by_position) == 1 and isinstance(by_position[0], Scalar) and is_model_name(by_position[0].value):
        return by_position[0]
    return _default_in_chain(call)


def _named_default(call: Invocation) -> Term | None:
    return next((entry.term for entry in call.arguments if entry.key in _DEFAULT_KEYS), None)


def _default_in_chain(term: Term) -> Term | None:
    """0.2 of ``z.number().default(0.2).describe(…)``, and the lookup of ``getenv(…).strip()``."""
    while isinstance(term, Invocation) and isinstance(term.callee, Access):
        term = term.callee.owner
        if isinstance(term, Invocation) and (last_name(term.callee) == "default" or lookup(term)):
            return term
    return None


def lookup(term: Term) -> Lookup | None:
    if isinstance(term, Operation) and term.operator in _FALLBACKS:
        key = _key_read_by(term.operands[-2])
        return Lookup(key, term.operands[-1]) if key else None
    if not isinstance(term, Invocation):
        return None

    by_position = [entry.term for entry in term.arguments if entry.key is None]
    default = _named_default(term)
    if default is None and len(by_position) >= 2:
        default = by_position.pop()
    if default is None or not by_position:
        return None
    if _reads_the_environment(by_position[0]):
        return Lookup(_key_read_by(by_position[0]) or "", default)
    return _lookup_by_name(term, by_position, default)


def _lookup_by_name(call: Invocation, arguments: list[Term], default: Term) -> Lookup | None:
    names = [name.value for name in arguments if isinstance(name, Scalar) and isinstance(name.value, str)]
    for name in names:
        if name.startswith("--"):
            return Lookup(name.lstrip("-").partition(" ")[0], default)
    if not names:
        return None
    is_variable = names[-1].isupper() and "_" in names[-1]
    if is_variable or not _LOOKUP_WORDS.isdisjoint(words(last_name(call.callee) or "")):
        return Lookup(names[-1], default)
    return None


def _key_read_by(term: Term) -> str | None:
    """``b`` for ``a.b``, ``a.get("b")`` and ``Number(a.b)``."""
    while isinstance(term, Invocation) and term.arguments:
        is_getattr = last_name(term.callee) == "getattr" and len(term.arguments) > 1
        term = term.arguments[1 if is_getattr else 0].term
    if isinstance(term, Scalar):
        return term.value if isinstance(term.value, str) else None
    return last_name(term)


def _reads_the_environment(term: Term) -> bool:
    if isinstance(term, Invocation):
        term = term.callee
    if isinstance(term, Access) and not isinstance(term.key, str):
        term = term.owner
    steps = (dotted_name(term) or "").split(".")
    return not {"env", "environ", "getenv"}.isdisjoint(steps)


def _literal(term: Term) -> Scalar | None:
    if isinstance(term, Scalar):
        return term
    if not isinstance(term, Operation) or len(term.operands) != 1:
        return None
    [number] = term.operands
    if not isinstance(number, Scalar) or not isinstance(number.value, int | float):
        return None
    return Scalar(-number.value if term.operator == "-" else number.value, term.start, term.end)


def _is_passed_on(term: Term) -> bool:
    """Whether it only hands on a value that is written elsewhere, or only declares its type."""
    if _reads_the_environment(term):
        return False
    if isinstance(term, Access) and last_name(term) is None:
        term = term.owner
    return _declares_a_type(term) or parameter_key(_key_read_by(term) or "") is not None


def _declares_a_type(term: Term) -> bool:
    """True for ``float``, ``z.number().max(2)`` and their like."""
    while (last_name(term) or "").lower() not in _TYPES:
        if isinstance(term, Invocation):
            term = term.callee
        elif isinstance(term, Access):
            term = term.owner
        else:
            return False
    return True


def _outline(term: Term) -> str:
    """Only names are shown of what is computed, since a string in it may be a secret."""
    if isinstance(term, Invocation):
        return f"{dotted_name(term.callee) or last_name(term.callee) or ''}(…)"
    root = root_of(term)
    if isinstance(root, Name):
        return dotted_name(term) or f"{root.name}[…]"
    return "…"


def entry_key(entry: terms.Entry) -> str | None:
    if isinstance(entry.key, Scalar) and isinstance(entry.key.value, str):
        return entry.key.value
    return entry.key if isinstance(entry.key, str) else None
