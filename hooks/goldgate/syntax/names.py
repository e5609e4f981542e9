"""The names by which a term refers to something."""

from goldgate.syntax.terms import Access, Import, Name, Scalar, Term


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
