"""`fallback-drift`: the values that code falls back on, against the gate's YAML."""

import os
from collections.abc import Iterator
from typing import Any

from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.core.findings import Finding, Place, error, from_input_error, warning
from goldgate.core.paths import nfc
from goldgate.core.quoting import did_you_mean, show
from goldgate.core.text import read_text
from goldgate.params.calls import Call, calls
from goldgate.params.javascript import SPREAD, Script, plain
from goldgate.params.model import Param, ParamSet, common_name, same, snake_case
from goldgate.params.policy import Policy
from goldgate.params.redact import safe
from goldgate.params.sources import Source


def fallback_findings(
    root: str, policy: Policy, paths: list[str], sources: list[Source]
) -> Iterator[tuple[Finding, frozenset[str]]]:
    """Yield each finding with the files that decide it."""
    gates = {nfc(source.gate): source for source in sources if source.gate}
    function, called = policy.fallback_function, False
    for path in paths:
        try:
            code = read_text(os.path.join(root, path), path, limits.YAML_BYTES, shift_jis=True)
        except InputError as fault:
            yield from_input_error(fault), frozenset([path])
            continue
        for call in calls(Script(code, path), function) if function.rpartition(".")[2] in code else ():
            called = True
            gate = gates.get(nfc(call.gate.value)) if call.gate else None
            files = frozenset([path, gate.path] if gate else [path])
            yield from ((finding, files) for finding in _call_findings(call, gate, list(gates)))
    if not called:
        message, hint = f"none of the fallback files calls {show(function)}", "Correct the name, or remove `fallbacks`."
        yield warning("unused-rule", policy.place("fallbacks", "function"), message, hint, entry=function), frozenset()


def _call_findings(call: Call, gate: Source | None, names: list[str]) -> Iterator[Finding]:
    if call.gate is None:
        yield _unresolved(call.place, "the gate of this call cannot be read from the code", None, None)
    elif gate is None:
        name = call.gate.value
        message = f"the code loads the gate {show(name)}, which does not exist{did_you_mean(name, names)}"
        yield warning("unknown-gate", call.gate.place, message, "Correct the name, or add the gate.", gate=name)
    elif gate.sets:
        for fallback in call.fallbacks:
            if fallback.unresolved:
                yield _unresolved(fallback.place, f"{gate.gate}: the fallback is computed", gate.gate, None)
            elif isinstance(fallback.value, dict):
                yield from (each for key, given in fallback.value.items() for each in _compare(gate, key, given))


def _compare(gate: Source, key: str, given: Param) -> Iterator[Finding]:
    found: ParamSet = gate.sets[0]
    name = common_name(snake_case(key))
    wanted = next((param for each, param in found.params.items() if common_name(snake_case(each)) == name), None)
    try:
        actual = plain(given)
        expected = wanted and (plain(wanted) if wanted.unresolved else wanted.value)
    except ValueError:
        what = "a part of the fallback" if key == SPREAD else f"{name} in the fallback or in the gate"
        yield _unresolved(given.place, f"{gate.gate}: {what} is computed", gate.gate, None if key == SPREAD else name)
        return
    if not same(_snake_keys(actual), _snake_keys(expected)):
        there = wanted.place if wanted else found.place
        actual, expected = safe(name, actual), safe(name, expected)
        message = f"{gate.gate}: the fallback's {key} is {show(actual)}, but {there} has {show(expected)}"
        data = {"gate": gate.gate, "parameter": name, "expected": expected, "actual": actual, "yaml": str(there)}
        yield error("fallback-drift", given.place, message, "Make the fallback agree with the gate.", **data)


def _snake_keys(value: Any) -> Any:
    return {snake_case(key): _snake_keys(item) for key, item in value.items()} if isinstance(value, dict) else value


def _unresolved(place: Place, message: str, gate: str | None, parameter: str | None) -> Finding:
    hint = "Write it as a literal, or as a const in this file, so that it can be compared."
    return warning("param-unresolved", place, message, hint, gate=gate, parameter=parameter)
