"""Valid or not, and where not. jsonschema-rs gives every verdict."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import jsonschema_rs

from goldgate.core.document import value_at
from goldgate.schemas import load

LAYERS = {f"{name}_v0.1": name for name in ("raw_evidence", "execution_context", "derived_summary")}


class Violation(NamedTuple):
    keys: tuple[str | int, ...]
    keyword: str
    demand: Any
    """What the keyword asks for; for one about keys, the name of the one key at fault."""
    schema_keys: tuple[str | int, ...] = ()


class Schema:
    def __init__(self, contents: Any, *, formats: bool = True, uri: str = "", retrieve: Any = None) -> None:
        self.contents = contents
        self.formats = formats
        self.uri = uri
        # Without a retriever of ours, the library would download what a $ref names.
        self.retrieve = retrieve or _retrieve_nothing
        self._validator = jsonschema_rs.validator_for(
            contents, validate_formats=formats, retriever=self.retrieve, base_uri=uri or None
        )

    def violations(self, instance: Any) -> list[Violation]:
        try:
            if self._validator.is_valid(instance):
                return []
            return [each for fault in self._validator.iter_errors(instance) for each in _violations(fault, instance)]
        except UnicodeEncodeError:
            # Half of a surrogate pair, as in an answer that was cut inside an emoji, is valid JSON but not UTF-8.
            whole = json.dumps(instance, ensure_ascii=False).encode("utf-16", "surrogatepass")
            return self.violations(json.loads(whole.decode("utf-16", "replace")))


def _retrieve_nothing(uri: str) -> Any:
    raise LookupError(uri)


def _violations(fault: jsonschema_rs.ValidationError, instance: Any) -> Iterator[Violation]:
    keys, keyword, schema_keys = _true_keys(fault.instance_path, instance), fault.kind.name, tuple(fault.schema_path)
    if keyword in ("additionalProperties", "unevaluatedProperties"):
        yield from (Violation(keys, "additionalProperties", name, schema_keys) for name in fault.kind.value)
    elif keyword in ("anyOf", "oneOf", "propertyNames") or keyword not in DESCRIBED:
        yield Violation(keys, keyword, fault.message, schema_keys)
    else:
        yield Violation(keys, keyword, fault.kind.value, schema_keys)


def _true_keys(steps: list[str | int], value: Any) -> tuple[str | int, ...]:
    """The library reports an object's key as a number if it looks like one."""
    keys = []
    for step in steps:
        key = step
        if isinstance(value, dict) and isinstance(step, int):
            spellings = (name for name in value if name.lstrip("+0") == str(step).lstrip("0"))
            key = str(step) if str(step) in value else next(spellings, str(step))
        keys.append(key)
        value = value_at(value, (key,))
    return tuple(keys)


DESCRIBED = {
    "const": "must be {}",
    "enum": "must be one of {}",
    "exclusiveMaximum": "must be less than {}",
    "exclusiveMinimum": "must be more than {}",
    "format": "must be a valid {}",
    "maxItems": "may have at most {} items",
    "maxLength": "may have at most {} characters",
    "maxProperties": "may have at most {} keys",
    "maximum": "must be at most {}",
    "minItems": "must have at least {} items",
    "minLength": "must have at least {} characters",
    "minProperties": "must have at least {} keys",
    "minimum": "must be at least {}",
    "multipleOf": "must be a multiple of {}",
    "not": "must not match {}",
    "pattern": "must match the pattern {}",
    "required": "",
    "type": "must be of type {}",
}
"""The keywords that we put into words ourselves. Any other keeps the library's message as its demand."""


@cache
def built_in(name: str, formats: bool = True) -> Schema:
    return Schema(load(name), formats=formats)


def layer_of(value: Any) -> str | None:
    """The layer that a value's ``schema_version`` marks it as."""
    version = value.get("schema_version") if isinstance(value, dict) else None
    return LAYERS.get(version) if isinstance(version, str) else None
