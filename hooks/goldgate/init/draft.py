"""The rules that hold a gate, a prompt file or a site to what it writes today."""

import math
from collections.abc import Sequence
from typing import Any

from goldgate.params.conditions import ALL_OF, ANY_OTHER
from goldgate.params.model import Param, ParamSet, affects_sampling, same, written_values
from goldgate.params.redact import redact
from goldgate.params.sites.site import ScannedFile

Rules = dict[str, Any]


def rules_for_sets(sets: Sequence[ParamSet]) -> Rules:
    """One entry covers all the sets of a prompt file, so a value that only some of them have may also be null."""
    rules: Rules = {}
    for name in _names(sets):
        values: list[Param | None] = []
        for param_set in sets:
            param = param_set.params.get(name)
            if param is None and param_set.open_ended:
                param = Param(None, param_set.place, unresolved=True)
            if param or param_set.samples:
                values.append(param)
        _add_rule(rules, name, values)
    return rules | {ANY_OTHER: None}


def rules_for_site(file: ScannedFile, site_name: str) -> Rules:
    rules: Rules = {}
    names = _names([site.written_here for site in file.sites if site.name == site_name])
    if "model" not in names and file.values(site_name, "model"):
        names.insert(0, "model")
    for name in names:
        params = file.values(site_name, name)
        _add_rule(rules, name, params)
        if isinstance(rules.get(name), dict) and "one_of" in rules[name]:
            rules[name] = {ALL_OF: written_values(params)}
    return rules | {ANY_OTHER: None}


def _names(sets: Sequence[ParamSet]) -> list[str]:
    names = dict.fromkeys(name for param_set in sets for name in param_set.params)
    return [name for name in names if name == "model" or affects_sampling(name)]


def _add_rule(rules: Rules, name: str, params: Sequence[Param | None]) -> None:
    if not all(param is None or _can_be_held(name, param) for param in params):
        if name != "model":
            rules[name] = {"required": False}
        return
    values: list[Any] = []
    for param in params:
        value = param.value if param else None
        if not any(same(value, earlier) for earlier in values):
            values.append(value)
    rules[name] = values[0] if len(values) == 1 else {"one_of": values}


def _can_be_held(name: str, param: Param) -> bool:
    """Whether the value is known before run time, is no secret, and can be written as a literal in JSON."""
    if param.unresolved or redact(name, param.value) != param.value:
        return False
    if isinstance(param.value, float):
        return math.isfinite(param.value)
    return param.value is None or isinstance(param.value, str | int)
