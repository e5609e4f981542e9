"""Violations as findings: a place, a sentence, and no more of the user's value than is needed."""

from collections.abc import Iterator
from typing import Any

from goldgate.core.document import Document, Keys, pointer, value_at
from goldgate.core.findings import Finding, Place, error
from goldgate.core.quoting import shorten, show
from goldgate.runs.validator import DESCRIBED, LAYERS, Schema, Violation, built_in

_RUN_HINTS = {
    "S": "A run is one JSON object with raw_evidence, execution_context and derived_summary; a layer may be empty.",
    "R": "Make raw_evidence an object or an array; it may be empty.",
    "C": 'Give execution_context a rag_profile, a case_set and "run_mode": "collect-only".',
    "D": "Make derived_summary an object; it may be empty.",
}
_KINDS = {list: "an array", str: "a string", bool: "a boolean", type(None): "null"}
_PLAIN = {
    "anyOf": "matches none of the alternatives that the schema allows",
    "oneOf": "must match exactly one of the alternatives that the schema allows",
    "falseSchema": "is not allowed here",
    "uniqueItems": "must not have the same item twice",
    "contains": "lacks an item that the schema asks for",
}


def run_findings(document: Document, prefix: Keys = ()) -> Iterator[Finding]:
    """Hold a document to the run schema, under the ids of the rules. With ``prefix``, it is just that layer of one."""
    schema = built_in("run")
    value = {prefix[0]: document.value} if prefix else document.value
    for violation in schema.violations(value):
        if violation.keys[: len(prefix)] != tuple(prefix):
            continue
        rule = _rule_id(schema.contents, violation.schema_keys)
        hint = _RUN_HINTS[rule[0]]
        if rule[0] == "S" and isinstance(value, dict) and "schema_version" in value:
            hint += f" A layer file has one of the schema_version values {', '.join(LAYERS)}."
        inner = violation._replace(keys=violation.keys[len(prefix) :])
        place, keys = _locate(document, inner)
        yield error(rule, place, _describe_in_run(violation, value), hint, pointer=pointer(keys))


def _describe_in_run(violation: Violation, run: Any) -> str:
    """A layer of the wrong type is named by its type alone: the entry gate may quote no answer and no summary."""
    if violation.keyword == "not":
        return f"{_name(violation.keys)} is null or blank"
    if violation.keyword == "type":
        kind = _KINDS.get(type(value_at(run, violation.keys)), "a number")
        return (
            f"{_name(violation.keys)} must be an {' or an '.join(sorted(violation.demand, reverse=True))}, not {kind}"
        )
    return describe(violation, run)


def _rule_id(schema: Any, schema_keys: Keys) -> str:
    rule: str = schema["title"]
    for key in schema_keys[:-1]:
        schema = schema[key]
        rule = schema.get("title", rule) if isinstance(schema, dict) else rule
    return rule


def schema_findings(schema: Schema, name: str, document: Document) -> Iterator[Finding]:
    violations = schema.violations(document.value)
    if violations and any(violation.keyword in ("anyOf", "oneOf") for violation in violations):
        from goldgate.runs.alternatives import closest

        better = closest(schema, document.value)
        violations = [better.get(v.keys, v) if v.keyword in ("anyOf", "oneOf") else v for v in violations]
    seen = set()
    for violation in violations:
        place, keys = _locate(document, violation)
        message = describe(violation, document.value)
        if (keys, message) not in seen:
            seen.add((keys, message))
            hint = f"{_REMEDIES.get(violation.keyword, 'Correct the value')}, as {name} requires."
            yield error("schema", place, message, hint, pointer=pointer(keys), keyword=violation.keyword)


_REMEDIES = {"required": "Add the key", "additionalProperties": "Remove or rename the key"}


def _locate(document: Document, violation: Violation) -> tuple[Place, tuple[str | int, ...]]:
    if violation.keyword == "additionalProperties":
        keys = (*violation.keys, violation.demand)
        return document.place(keys, key=True), keys
    return document.place(violation.keys), violation.keys


def describe(violation: Violation, root: Any) -> str:
    keys, keyword, demand, _ = violation
    inside = f" in {_name(keys)}" if keys else ""
    if keyword == "required":
        return f"the key {show(demand)} is missing{inside}"
    if keyword == "additionalProperties":
        return f"the key {show(demand)} is not allowed{inside}"
    found = show(value_at(root, keys), 60)
    if keyword == "type":
        return (
            f"{_name(keys)} must be of type {demand if isinstance(demand, str) else ' or '.join(demand)}, not {found}"
        )
    if keyword in DESCRIBED:
        wanted = demand if keyword == "format" else show(demand, 120)
        return f"{_name(keys)} {DESCRIBED[keyword].format(wanted)}; it is {found}"
    if keyword in _PLAIN:
        return f"{_name(keys)} {_PLAIN[keyword]}; it is {found}"
    text = str(demand)
    return f"{_name(keys)}: {text if len(text) <= 200 else f'{text[:100]}...{text[-100:]}'}"


def _name(keys: Keys) -> str:
    return shorten(pointer(keys), 120) if keys else "the document"
