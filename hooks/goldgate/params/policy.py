"""The policy file: which rules apply to which gates and files."""

import os
import re
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from goldgate.core.document import Document, Keys
from goldgate.core.errors import GoldgateError
from goldgate.core.findings import Place
from goldgate.core.globs import glob_match
from goldgate.core.loading import load_document
from goldgate.core.paths import nfc, relative
from goldgate.core.quoting import show
from goldgate.core.shape import Shape
from goldgate.params.model import common_name, same

DEFAULT_POLICY = "prompts/production/llm_params_policy.json"

_CONDITIONS = {"min": float, "max": float, "one_of": list, "pattern": str, "required": bool}


class Rule(NamedTuple):
    parameter: str
    demand: Any
    """A literal, or a mapping of conditions."""

    def admits(self, value: Any) -> bool:
        if not isinstance(self.demand, dict):
            return same(value, self.demand)
        return all(_meets(value, condition, bound) for condition, bound in self.demand.items())

    @property
    def expected(self) -> str:
        if not isinstance(self.demand, dict):
            return show(self.demand)
        demand, parts = self.demand, []
        if "min" in demand and "max" in demand:
            parts.append(f"{demand['min']} to {demand['max']}")
        elif "min" in demand or "max" in demand:
            parts.append(f"at least {demand['min']}" if "min" in demand else f"at most {demand['max']}")
        if "one_of" in demand:
            parts.append(f"one of {show(demand['one_of'], 200)}")
        if "pattern" in demand:
            parts.append(f"a match for {demand['pattern']}")
        return " and ".join(parts) or ("not null" if demand.get("required") else "anything")


def _meets(value: Any, condition: str, bound: Any) -> bool:
    if condition == "required":
        return value is not None or not bound
    if condition == "one_of":
        return any(same(value, choice) for choice in bound)
    if condition == "pattern":
        # Python's $ also matches before a final newline.
        return isinstance(value, str) and not value.endswith("\n") and re.search(bound, value) is not None
    return type(value) in (int, float) and (value >= bound if condition == "min" else value <= bound)


class Policy:
    def __init__(self, document: Document) -> None:
        shape = Shape(document, "The format is in goldgate's docs/llm-params.md.")
        top = shape.typed(document.value, dict, ())
        version = top.get("version")
        if type(version) is int and version > 1:
            raise shape.error(("version",), f"has format version {version}; this goldgate reads 1", hint="Upgrade it.")
        shape.fields(top, (), required=("version",), optional=("defaults", "gates", "files", "fallbacks", "$schema"))
        if not same(version, 1):
            raise shape.error(("version",), '"version" must be 1')
        shape.typed(top.get("$schema", ""), str, ("$schema",))
        self.path = document.path
        self.folder = document.path.rpartition("/")[0]
        self.defaults = _rules(shape, top.get("defaults", {}), ("defaults",))
        self.gates, self.files = (
            {
                key: _rules(shape, rules, (name, key))
                for key, rules in shape.typed(top.get(name, {}), dict, (name,)).items()
            }
            for name in ("gates", "files")
        )
        self.fallback_files, self.fallback_function = _fallbacks(shape, top)
        self._document = document
        # A drafted policy names each gate and file, and trying every name as a glob on each would be quadratic.
        self._gate_globs = [key for key in self.gates if is_pattern(key)]
        self._gate_names = {nfc(key): [key] for key in self.gates.keys() - self._gate_globs}
        self._file_globs = [key for key in self.files if re.search(r"[*?\[{\\]|^\.?/|/$", key)]
        self._file_names = {nfc(key): [key] for key in self.files.keys() - self._file_globs}

    def place(self, *keys: str | int) -> Place:
        return self._document.place(keys, key=True)

    def gate_entries(self, gate: str) -> list[str]:
        matching = [key for key in self._gate_globs if gate == key or fnmatchcase(nfc(gate), nfc(key))]
        return self._gate_names.get(nfc(gate), []) + matching

    def file_entries(self, path: str) -> list[str]:
        named = self._file_names.get(nfc(path), [])
        return named + [key for key in self._file_globs if glob_match(key, path)]

    def rules(self, gate_entries: list[str], file_entries: list[str]) -> list[Rule]:
        rules = [rule for key in gate_entries for rule in self.gates[key]]
        rules += [rule for key in file_entries for rule in self.files[key]]
        named = {common_name(rule.parameter) for rule in rules}
        return rules + [rule for rule in self.defaults if gate_entries and common_name(rule.parameter) not in named]


def is_pattern(key: str) -> bool:
    return "*" in key or "?" in key or "[" in key


def load_policy(root: str, argument: str | None) -> Policy:
    file = os.path.join(root, DEFAULT_POLICY) if argument is None else argument
    path = relative(root, file)
    if not os.path.lexists(file):
        raise GoldgateError(
            f"there is no policy at {path}", "Draft one with `goldgate init`, or name it with --policy."
        )
    return Policy(load_document(file, path))


def _rules(shape: Shape, rules: Any, keys: Keys) -> list[Rule]:
    for parameter, demand in shape.typed(rules, dict, keys).items():
        if isinstance(demand, dict):
            _check_conditions(shape, Rule(parameter, demand), (*keys, parameter))
    return [Rule(parameter, demand) for parameter, demand in rules.items()]


def _check_conditions(shape: Shape, rule: Rule, keys: Keys) -> None:
    demand = shape.fields(rule.demand, keys, optional=tuple(_CONDITIONS))
    for condition, bound in demand.items():
        shape.typed(bound, _CONDITIONS[condition], (*keys, condition))
    if not demand:
        raise shape.error(keys, f"the rule for {rule.parameter} is empty")
    try:
        re.compile(demand.get("pattern", ""))
    except (re.error, OverflowError, RecursionError) as fault:
        raise shape.error((*keys, "pattern"), f"not a regular expression: {fault}") from None
    ranged = "min" in demand or "max" in demand
    empty_range = not demand.get("min", float("-inf")) <= demand.get("max", float("inf"))
    if (
        empty_range
        or (ranged and "pattern" in demand)
        or ("one_of" in demand and not any(map(rule.admits, demand["one_of"])))
    ):
        raise shape.error(keys, f"no value of {rule.parameter} can be {rule.expected}")


def _fallbacks(shape: Shape, top: dict[str, Any]) -> tuple[list[str], str]:
    if "fallbacks" not in top:
        return [], ""
    fields = shape.fields(top["fallbacks"], ("fallbacks",), required=("files", "function"))
    globs = shape.typed(fields["files"], list, ("fallbacks", "files"))
    for index, glob in enumerate(globs):
        shape.typed(glob, str, ("fallbacks", "files", index))
    if not (globs and all(globs) and shape.typed(fields["function"], str, ("fallbacks", "function"))):
        raise shape.error(("fallbacks",), '"files" and "function" must not be empty')
    return globs, fields["function"]
