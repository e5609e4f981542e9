"""A first policy, which holds sampling parameters to today's values."""

import json
import math
from typing import Any

from goldgate.params.model import ParamSet, same

SAMPLING = ("temperature", "top_p", "top_k", "seed", "sampling_n")


def draft_policy(gates: dict[str, list[ParamSet]], files: dict[str, list[ParamSet]]) -> str:
    """The text of the policy, with one line for each gate and each file."""
    sections = ['  "version": 1']
    # The lack of a temperature is held too, and in a gate the lack of a seed.
    if gates:
        sections.append(_section("gates", gates, held_if_absent=("temperature", "seed")))
    if files:
        sections.append(_section("files", files, held_if_absent=("temperature",)))
    return "{\n" + ",\n".join(sections) + "\n}\n"


def _section(name: str, entries: dict[str, list[ParamSet]], held_if_absent: tuple[str, ...]) -> str:
    lines = []
    for entry, sets in entries.items():
        rules = _rules(sets, held_if_absent)
        lines.append(f"    {_as_json(entry)}: {_as_json(rules)}")
    body = ",\n".join(lines)
    return f'  "{name}": {{\n{body}\n  }}'


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _rules(sets: list[ParamSet], held_if_absent: tuple[str, ...]) -> dict[str, Any]:
    sets = [param_set for param_set in sets if param_set.samples] or sets
    rules = {}
    for name in SAMPLING:
        is_set = any(name in param_set.params for param_set in sets)
        if not is_set and name not in held_if_absent:
            continue
        if not all(_can_be_held(param_set, name) for param_set in sets):
            continue
        values = _distinct_values(sets, name)
        rules[name] = values[0] if len(values) == 1 else {"one_of": values}
    return rules


def _can_be_held(param_set: ParamSet, name: str) -> bool:
    """Whether the value is known before run time, and can be written as a literal in JSON."""
    param = param_set.params.get(name)
    if param is None:
        return not param_set.open_ended
    if param.unresolved:
        return False
    if isinstance(param.value, float):
        return math.isfinite(param.value)
    return not isinstance(param.value, dict | list)


def _distinct_values(sets: list[ParamSet], name: str) -> list[Any]:
    values: list[Any] = []
    for param_set in sets:
        param = param_set.params.get(name)
        value = param.value if param else None
        if not any(same(value, earlier) for earlier in values):
            values.append(value)
    return values
