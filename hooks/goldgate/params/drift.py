"""One set of parameters against its rules."""

from collections.abc import Iterator
from typing import Any

from goldgate.core.findings import Finding, Place, error, warning
from goldgate.core.quoting import nearest, show
from goldgate.params.model import COMMON, ParamSet, common_name
from goldgate.params.policy import Rule
from goldgate.params.redact import HIDDEN, safe
from goldgate.params.sources import Source


def drift(source: Source, found: ParamSet, rules: list[Rule], policy_path: str) -> Iterator[Finding]:
    for rule in rules:
        param = found.find(rule.parameter)
        value = param.value if param else None
        unresolved = param.unresolved if param else found.open_ended
        if rule.expected == "anything" or (not unresolved and rule.admits(value)):
            continue
        name, actual = source.name(found), safe(rule.parameter, value)
        expected = HIDDEN if safe(rule.parameter, "") == HIDDEN and rule.demand is not None else rule.expected
        data: dict[str, Any] = {"gate": source.gate or source.path, "parameter": rule.parameter}
        data |= {"expected": expected, "actual": actual}
        if unresolved:
            cause = f"is {show(actual)}, which is known only at run time" if param else "may be set at run time"
            message = f"{name}: {rule.parameter} {cause}; expected {expected}"
            hint = "Write the value itself, so that it can be checked."
            yield warning("param-unresolved", param.place if param else found.place, message, hint, **data)
        elif param:
            message = f"{name}: {rule.parameter} is {spell(actual)}; expected {expected}"
            yield error("param-drift", param.place, message, f"Correct the value, or change {policy_path}.", **data)
        else:
            place, note = _absence(found, rule, rules)
            message = f"{name}: {rule.parameter} is not set (null); expected {expected}{note}"
            yield error("param-drift", place, message, f"Set it, or change {policy_path}.", **data)


def spell(value: Any) -> str:
    if isinstance(value, str) and value.replace(".", "", 1).isdigit():
        return f"the string {show(value)}"
    return {"NaN": ".nan", "Infinity": ".inf", "-Infinity": "-.inf"}.get(text := show(value), text)


def _absence(found: ParamSet, rule: Rule, rules: list[Rule]) -> tuple[Place, str]:
    """Where to point for a parameter that is not there, and the likely reason."""
    if common_name(rule.parameter) in found.lacks:
        return found.place, f". The {found.format} format has no {rule.parameter}"
    if found.misspelt:
        return found.misspelt[1], f". Is {show(found.misspelt[0])} meant to be llm_params?"
    taken = {*COMMON, *(each.parameter for each in rules)}
    for key, param in found.params.items():
        if key not in taken and nearest(key, [rule.parameter]):
            return param.place, f". Is {show(key)} meant to be {rule.parameter}?"
    return found.place, ""
