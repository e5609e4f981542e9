"""One set of parameters against its rules."""

from collections.abc import Iterator
from typing import NamedTuple

from goldgate.core.findings import Finding, Place
from goldgate.core.quoting import nearest, show
from goldgate.params.conditions import ParamRule
from goldgate.params.model import COMMON, ParamSet, common_name
from goldgate.params.redact import HIDDEN, is_secret, redact, show_value
from goldgate.params.rules import PARAM_DRIFT, PARAM_UNRESOLVED
from goldgate.params.sources import Source


class _Absence(NamedTuple):
    """Where to point for a parameter that is not there, and the likely reason, to be appended to the message."""

    place: Place
    note: str


def drift_findings(source: Source, param_set: ParamSet, rules: list[ParamRule], policy_path: str) -> Iterator[Finding]:
    for rule in rules:
        if not _is_met(rule, param_set):
            yield _finding(source, param_set, rule, rules, policy_path)


def _is_met(rule: ParamRule, param_set: ParamSet) -> bool:
    """A value that is known only at run time meets no rule that could refuse it."""
    if rule.admits_anything:
        return True
    param = param_set.find(rule.parameter)
    if param is None:
        return not param_set.samples or (not param_set.open_ended and rule.admits(None))
    if param.implied and rule.admits(None):
        return True
    return not param.unresolved and rule.admits(param.value)


def _finding(source: Source, param_set: ParamSet, rule: ParamRule, rules: list[ParamRule], policy_path: str) -> Finding:
    param = param_set.find(rule.parameter)
    actual = redact(rule.parameter, param.value) if param else None
    expected = rule.expected
    if is_secret(rule.parameter) and rule.demand is not None:
        expected = HIDDEN
    subject = f"{source.name(param_set)}: {rule.parameter}"
    data = {
        "gate": source.gate or source.path,
        "parameter": rule.parameter,
        "expected": expected,
        "actual": actual,
    }

    if param and param.unresolved:
        message = f"{subject} is {show(actual)}, which is known only at run time; expected {expected}"
        return PARAM_UNRESOLVED.finding(param.place, message, PARAM_UNRESOLVED.remedy, data)
    if param:
        message = f"{subject} is {show_value(actual)}; expected {expected}"
        return PARAM_DRIFT.finding(param.place, message, f"Correct the value, or change {policy_path}.", data)
    if param_set.open_ended:
        message = f"{subject} may be set at run time; expected {expected}"
        return PARAM_UNRESOLVED.finding(param_set.place, message, PARAM_UNRESOLVED.remedy, data)

    absence = _explain_absence(param_set, rule.parameter, rules)
    message = f"{subject} is not set (null); expected {expected}{absence.note}"
    return PARAM_DRIFT.finding(absence.place, message, f"Set it, or change {policy_path}.", data)


def _explain_absence(param_set: ParamSet, parameter: str, rules: list[ParamRule]) -> _Absence:
    if common_name(parameter) in param_set.lacks:
        return _Absence(param_set.place, f". The {param_set.format} format has no {parameter}")
    if misspelt := param_set.misspelt:
        return _Absence(misspelt.place, f". Is {show(misspelt.key)} meant to be llm_params?")

    known_names = {rule.parameter for rule in rules}.union(COMMON)
    for key, param in param_set.params.items():
        if key not in known_names and nearest(key, [parameter]):
            return _Absence(param.place, f". Is {show(key)} meant to be {parameter}?")
    return _Absence(param_set.place, "")
