"""Finding the place in a user's schema for which jsonschema-rs refused it."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from goldgate.core.document import Document, KeyPath, walk
from goldgate.core.errors import InputError
from goldgate.core.quoting import shorten, show
from goldgate.runs.best_match import metaschema_violation
from goldgate.runs.messages import describe
from goldgate.runs.spelling import encoded_uri, with_standard_uris

_REFERENCE_KEYWORDS = ("$ref", "$dynamicRef", "$schema")
_REFERENCE_HINT = (
    "goldgate downloads nothing. Put the file beside the schema, and refer to it by relative path or its $id."
)


class _Reference(NamedTuple):
    keys: KeyPath
    keyword: str
    target: str


def diagnose_schema(documents: list[Document], error: Exception, unresolved_uri: str | None) -> InputError:
    """``documents`` are the schema's files, the main one first. ``unresolved_uri`` is one that led to no file."""
    for document in documents:
        if violation := metaschema_violation(with_standard_uris(document.value)):
            cause = f"is not a valid schema: {describe(violation, document.value)}"
            return document.place(violation.keys).error(cause)

    library_message = str(getattr(error, "message", error))
    first_line = shorten(library_message.partition("\n")[0], 300)
    for document in documents:
        for reference in _references(document):
            if _is_unresolved(reference.target, unresolved_uri, first_line):
                cause = f"the {reference.keyword} {show(reference.target, 200)} cannot be resolved"
                return document.place(reference.keys).error(cause, _REFERENCE_HINT)

    return InputError(documents[0].path, f"is not a usable schema: {first_line}")


def _references(document: Document) -> Iterator[_Reference]:
    for keys, value in walk(document.value):
        if not keys or not isinstance(value, str):
            continue
        if keys[-1] in _REFERENCE_KEYWORDS:
            yield _Reference(keys, str(keys[-1]), value)


def _is_unresolved(target: str, unresolved_uri: str | None, library_message: str) -> bool:
    address, _, fragment = target.partition("#")
    if unresolved_uri:
        file_name = address.rpartition("/")[2]
        return bool(file_name) and unquote(unresolved_uri).endswith(unquote(file_name))
    # Every file was found, so a pointer or an anchor leads nowhere. The library says which only by quoting it.
    spellings = (fragment or target, encoded_uri(target).rpartition("#")[2])
    return any(f"'{spelling}'" in library_message for spelling in spellings)
