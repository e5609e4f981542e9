"""Making findings of the violations in a document."""

from typing import Any

from goldgate.core.document import Document, Keys, pointer
from goldgate.core.findings import Finding, Rule
from goldgate.runs.messages import describe, describe_in_run
from goldgate.runs.rules import LAYER_MISSING, RUN_RULES, SCHEMA
from goldgate.runs.validator import LAYERS, Schema, Violation, built_in

_RUN_RULES_BY_ID = {rule.id: rule for rule in RUN_RULES}
_ALTERNATIVES = ("anyOf", "oneOf")
_REMEDIES = {"required": "Add the key", "additionalProperties": "Remove or rename the key"}


def run_findings(document: Document) -> list[Finding]:
    """Check a whole run against the run schema."""
    run = document.value
    findings = []
    for violation in built_in("run").violations(run):
        findings.append(_run_finding(violation, run, document, violation.keys))
    return findings


def layer_findings(document: Document, layer: str) -> list[Finding]:
    """Check a document that is one layer of a run against what the run schema asks of that layer."""
    run = {layer: document.value}
    findings = []
    for violation in built_in("run").violations(run):
        if violation.keys[:1] == (layer,):
            findings.append(_run_finding(violation, run, document, violation.keys[1:]))
    return findings


def _run_finding(violation: Violation, run: Any, document: Document, keys: Keys) -> Finding:
    """``keys`` lead to the violation from the top of ``document``, which may be only a layer of ``run``."""
    rule = _run_rule(violation.schema_keys)
    hint = rule.remedy
    if rule in LAYER_MISSING.values() and "schema_version" in run:
        hint += f" A layer file has one of the schema_version values {', '.join(LAYERS)}."
    message = describe_in_run(violation, run)
    return rule.finding(document.place(keys), message, hint, {"pointer": pointer(keys)})


def _run_rule(schema_keys: Keys) -> Rule:
    """The rule that is named by the innermost title around a keyword of the run schema."""
    subschema = built_in("run").contents
    title = subschema["title"]
    for key in schema_keys[:-1]:
        subschema = subschema[key]
        if isinstance(subschema, dict):
            title = subschema.get("title", title)
    return _RUN_RULES_BY_ID[title]


def schema_findings(schema: Schema, schema_name: str, document: Document) -> list[Finding]:
    """Check a document against a layer's schema or the user's own."""
    violations = schema.violations(document.value)
    if not violations:
        return []

    findings = []
    seen = set()
    for violation in _with_closest_alternatives(schema, document.value, violations):
        keys = violation.keys
        is_extra_key = violation.keyword == "additionalProperties"
        if is_extra_key:
            keys = (*keys, violation.demand)
        message = describe(violation, document.value)
        if (keys, message) in seen:
            continue
        seen.add((keys, message))

        place = document.place(keys, key=is_extra_key)
        remedy = _REMEDIES.get(violation.keyword, "Correct the value")
        hint = f"{remedy}, as {schema_name} requires."
        data = {"pointer": pointer(keys), "keyword": violation.keyword}
        findings.append(SCHEMA.finding(place, message, hint, data))
    return findings


def _with_closest_alternatives(schema: Schema, instance: Any, violations: list[Violation]) -> list[Violation]:
    """Replace each failed ``anyOf`` or ``oneOf`` by the violation in the alternative that comes closest."""
    if not any(violation.keyword in _ALTERNATIVES for violation in violations):
        return violations

    from goldgate.runs.best_match import closest_alternatives

    closest = closest_alternatives(schema, instance)
    replaced = []
    for violation in violations:
        if violation.keyword in _ALTERNATIVES and violation.keys in closest:
            replaced.append(closest[violation.keys])
        else:
            replaced.append(violation)
    return replaced
