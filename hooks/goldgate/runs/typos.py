"""`schema-typo`: a validator ignores a keyword that it does not know, so a misspelt one checks nothing."""

from collections.abc import Iterator
from typing import Any

import jsonschema_rs

from goldgate.core.document import Document, pointer
from goldgate.core.findings import Finding, warning
from goldgate.core.quoting import nearest, show

_HOLD_SCHEMAS = frozenset(
    "additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf prefixItems "
    "propertyNames then unevaluatedItems unevaluatedProperties".split()
)
_NAME_SCHEMAS = frozenset("$defs definitions dependencies dependentSchemas patternProperties properties".split())
_OTHERS = frozenset(
    "$anchor $comment $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref $schema $vocabulary const "
    "contentEncoding contentMediaType default dependentRequired deprecated description enum examples "
    "exclusiveMaximum exclusiveMinimum format maxContains maxItems maxLength maxProperties maximum minContains "
    "minItems minLength minProperties minimum multipleOf pattern readOnly required title type uniqueItems "
    "writeOnly".split()
)
_KEYWORDS = _HOLD_SCHEMAS | _NAME_SCHEMAS | _OTHERS
_MEANT = frozenset(("id", "example", "comment", "note"))
"""Near a keyword, but in wide use for something else."""
_SHORT_FORMS = {"min": "minimum", "max": "maximum"}


def typos(document: Document) -> Iterator[Finding]:
    for keys, schema in _subschemas(document.value, ()):
        for word in schema.keys() - _KEYWORDS - _MEANT:
            if not word.startswith("x-") and (meant := _SHORT_FORMS.get(word) or nearest(word, _KEYWORDS)):
                yield _typo(document, (*keys, word), f"{show(word)} is not a JSON Schema keyword", meant)
        name = schema.get("format")
        known = jsonschema_rs.known_formats(jsonschema_rs.Draft202012) if isinstance(name, str) else ()
        if known and name not in known and (meant := nearest(schema["format"], known)):
            yield _typo(document, (*keys, "format"), f"{show(name)} is not a known format", meant)


def _typo(document: Document, keys: tuple[str | int, ...], problem: str, meant: str) -> Finding:
    message, hint = f"{problem}, so it checks nothing", f"Did you mean {show(meant)}?"
    return warning("schema-typo", document.place(keys, key=True), message, hint, pointer=pointer(keys), meant=meant)


def _subschemas(value: Any, keys: tuple[str | int, ...]) -> Iterator[tuple[tuple[str | int, ...], dict[str, Any]]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _subschemas(item, (*keys, index))
    elif isinstance(value, dict):
        yield keys, value
        for word, item in value.items():
            if word in _HOLD_SCHEMAS:
                yield from _subschemas(item, (*keys, word))
            elif word in _NAME_SCHEMAS and isinstance(item, dict):
                for name, schema in item.items():
                    yield from _subschemas(schema, (*keys, word, name))
