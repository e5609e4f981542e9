"""Which of several alternatives the author meant. jsonschema knows, and is imported only after a failure."""

import contextlib
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import jsonschema
import jsonschema_rs
import referencing
import referencing.jsonschema
from jsonschema.exceptions import best_match

from goldgate.runs.validator import DESCRIBED, Schema, Violation


def closest(schema: Schema, instance: Any) -> dict[tuple[str | int, ...], Violation]:
    """Map the key path of each failed ``anyOf`` or ``oneOf`` to the fault in its best-matching alternative."""
    found = {}
    # The verdict is in already. Where this library cannot follow the schema, the plainer message stands.
    with contextlib.suppress(Exception):
        for fault in _validator(schema).iter_errors(instance):
            if fault.context and (best := best_match([fault])) and (violation := _violation(best)):
                found[tuple(fault.absolute_path)] = violation
    return found


def metaschema_fault(contents: Any) -> Violation | None:
    """What makes a document no valid schema."""
    try:
        kind = _kind(contents)
        best = best_match(kind(kind.META_SCHEMA, format_checker=_formats()).iter_errors(contents))
    except ValueError:  # A URL or a string so broken that the check itself stumbles; the plainer message stands.
        return None
    return best and (_violation(best) or Violation(tuple(best.absolute_path), "other", best.message))


def _kind(contents: Any) -> Any:
    declares = isinstance(contents, dict) and isinstance(contents.get("$schema"), str)
    return jsonschema.validators.validator_for(contents if declares else {}, jsonschema.Draft202012Validator)


@cache
def _validator(schema: Schema) -> Any:
    draft = referencing.jsonschema.DRAFT202012

    def retrieve(uri: str) -> referencing.Resource[Any]:
        return referencing.Resource.from_contents(schema.retrieve(uri), draft)

    registry: referencing.Registry[Any] = referencing.Registry(retrieve=retrieve)  # type: ignore[call-arg]
    root = schema.contents
    if isinstance(root, dict) and schema.uri and "$id" not in root:
        root = {"$id": schema.uri, "id": schema.uri, **root}
    kind = jsonschema.validators.extend(_kind(root), {"pattern": _pattern})  # type: ignore[no-untyped-call]
    return kind(root, registry=registry, format_checker=_formats() if schema.formats else None)


@cache
def _keyword(name: str, value: str) -> Any:
    return jsonschema_rs.validator_for({name: value}, validate_formats=True).is_valid


def _pattern(_validator: Any, pattern: str, instance: Any, _schema: Any) -> Iterator[jsonschema.ValidationError]:
    """Python's ``$`` and ``\\d`` are not JSON Schema's, and its engine can take for ever."""
    if not _keyword("pattern", pattern)(instance):
        yield jsonschema.ValidationError("does not match")


@cache
def _formats() -> jsonschema.FormatChecker:
    """Formats as the verdict judges them. jsonschema's own checkers take seconds to import, or are absent."""
    checker = jsonschema.FormatChecker(())
    for name in jsonschema_rs.known_formats(jsonschema_rs.Draft202012):
        checker.checks(name)(_keyword("format", name))
    return checker


def _violation(fault: Any) -> Violation | None:
    keys = tuple(fault.absolute_path)
    if fault.validator == "required":
        return Violation(keys, "required", next(name for name in fault.validator_value if name not in fault.instance))
    if fault.validator == "additionalProperties":
        patterns = fault.schema.get("patternProperties", {})
        extra = (name for name in fault.instance if name not in fault.schema.get("properties", {}))
        return Violation(keys, fault.validator, next(n for n in extra if not any(re.search(p, n) for p in patterns)))
    return Violation(keys, fault.validator, fault.validator_value) if fault.validator in DESCRIBED else None
