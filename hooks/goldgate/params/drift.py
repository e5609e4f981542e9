"""One set of parameters against its rules."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from goldgate.core.findings import Finding, Place
from goldgate.core.quoting import nearest, show
from goldgate.params.conditions import ANY_OTHER, ParamRule
from goldgate.params.model import COMMON, UNSHOWN, Param, ParamSet, affects_sampling, common_name, written_values
from goldgate.params.redact import HIDDEN, is_secret, redact, show_value
from goldgate.params.rules import PARAM_DRIFT, PARAM_UNRESOLVED


class Subject(NamedTuple):
    """Whose parameters are judged, and by which policy."""

    name: str
    """What messages call it."""
    gate: str
    """What ``data.gate`` calls it."""
    policy_path: str


class _Absence(NamedTuple):
    """Where to point for a parameter that is not there, and the likely reason, to be appended to the message."""

    place: Place
    note: str


def drift_findings(subject: Subject, param_set: ParamSet, rules: list[ParamRule]) -> Iterator[Finding]:
    yield from unruled_findings(subject, param_set, rules)
    for rule in rules:
        if param := param_set.find(rule.parameter):
            yield from value_findings(subject, rule, param)
        elif rule.parameter == ANY_OTHER or not param_set.samples:
            continue
        elif param_set.open_ended and not rule.admits_anything:
            message = f"{subject.name}: {rule.parameter} may be set at run time; expected {_expected(rule)}"
            yield PARAM_UNRESOLVED.finding(param_set.place, message, PARAM_UNRESOLVED.remedy, _data(subject, rule))
        elif not rule.admits(None):
            absence = _explain_absence(param_set, rule.parameter, rules)
            yield absence_finding(subject, rule, absence.place, absence.note)


def unruled_findings(subject: Subject, param_set: ParamSet, rules: list[ParamRule]) -> Iterator[Finding]:
    ruled = {common_name(rule.parameter) for rule in rules}
    if ANY_OTHER not in ruled:
        return
    for name, param in param_set.params.items():
        if name not in ruled and affects_sampling(name):
            yield from value_findings(subject, ParamRule(name, None), param)


def value_findings(subject: Subject, rule: ParamRule, param: Param) -> Iterator[Finding]:
    """A value that is known only at run time meets no rule that could refuse it."""
    if rule.admits_anything or (not param.unresolved and rule.admits(param.value)):
        return
    if param.implied and rule.admits(None):
        return
    actual = redact(rule.parameter, param.value)
    start = f"{subject.name}: {rule.parameter} is"
    data = _data(subject, rule, actual)
    if param.unresolved:
        shown = "" if actual == UNSHOWN else f" {show(actual)}, which is"
        message = f"{start}{shown} known only at run time; expected {_expected(rule)}"
        yield PARAM_UNRESOLVED.finding(param.place, message, PARAM_UNRESOLVED.remedy, data)
    else:
        message = f"{start} {show_value(actual)}; expected {_expected(rule)}"
        yield PARAM_DRIFT.finding(param.place, message, f"Correct the value, or change {subject.policy_path}.", data)


def absence_finding(subject: Subject, rule: ParamRule, place: Place, note: str) -> Finding:
    message = f"{subject.name}: {rule.parameter} is not set (null); expected {_expected(rule)}{note}"
    return PARAM_DRIFT.finding(place, message, f"Set it, or change {subject.policy_path}.", _data(subject, rule))


def lost_value_findings(subject: Subject, rule: ParamRule, values: list[Param]) -> Iterator[Finding]:
    """One of several values that a scope has to write is gone, and no wrong value shows where."""
    if any(param.unresolved or not rule.admits(param.value) for param in values):
        return
    written = written_values(values)
    if missing := rule.missing_from(written):
        actual = redact(rule.parameter, written)
        message = f"{subject.name}: {rule.parameter} is {show(actual, 200)}; expected {_expected(rule)}"
        place = _most_repeated(values, rule.all_of).place
        hint = f"Write {show(redact(rule.parameter, missing[0]))} again, or change {subject.policy_path}."
        yield PARAM_DRIFT.finding(place, message, hint, _data(subject, rule, actual))


def _most_repeated(values: list[Param], demanded: list[Any]) -> Param:
    """One that is written more often than the rule has it may be the one that was changed."""
    written = [param.value for param in values]
    return max(values, key=lambda param: written.count(param.value) - demanded.count(param.value))


def _expected(rule: ParamRule) -> str:
    if is_secret(rule.parameter) and rule.demand is not None:
        return HIDDEN
    return rule.expected


def _data(subject: Subject, rule: ParamRule, actual: Any = None) -> dict[str, Any]:
    return {"gate": subject.gate, "parameter": rule.parameter, "expected": _expected(rule), "actual": actual}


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
