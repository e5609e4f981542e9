"""The gate's inputs, and the conditions of a run that they may state."""

from collections.abc import Mapping
from typing import Any

from goldgate.core.findings import Finding
from goldgate.core.quoting import show
from goldgate.entry.rules import CONDITION_UNSTATED, INPUT_INVALID, NO_PLACE
from goldgate.entry.runs import Layer, Run

REQUIRED_INPUTS = ("RAG_PROFILE", "CASE_SET", "RUN_MODE")
INPUTS = (*REQUIRED_INPUTS, "KNOWLEDGE_SOURCE_ID", "TEST_RUN_ID")

_CONDITIONS = {
    "RAG_PROFILE": ("profile", "rag_profile"),
    "KNOWLEDGE_SOURCE_ID": ("knowledge_source_id",),
    "TEST_RUN_ID": ("test_run_id",),
}
"""For each condition, the input that states it, and the keys of an execution context that do."""


def flag(name: str) -> str:
    """The command-line option for an input."""
    return "--" + name.lower().replace("_", "-")


def check_inputs(inputs: Mapping[str, str]) -> list[Finding]:
    findings = []
    for name in REQUIRED_INPUTS:
        if not _is_explicit(inputs.get(name)):
            message = f"{name} is missing or blank: set it, or pass {flag(name)}"
            findings.append(INPUT_INVALID.finding(NO_PLACE, message))

    mode = inputs.get("RUN_MODE")
    if _is_explicit(mode) and mode != "collect-only":
        message = f"RUN_MODE is {show(mode)}, but must be collect-only"
        findings.append(INPUT_INVALID.finding(NO_PLACE, message))
    return findings


def check_conditions(runs: list[Run], inputs: Mapping[str, str]) -> list[Finding]:
    findings = []
    for run in runs:
        contexts = run.layers["execution_context"]
        for name, keys in _CONDITIONS.items():
            if _is_explicit(inputs.get(name)) or _is_recorded(contexts, keys):
                continue
            place = contexts[0].place if contexts else run.place
            message = f"{keys[0]} is neither in the execution context nor given as {name}"
            findings.append(CONDITION_UNSTATED.finding(place, message))
    return findings


def _is_recorded(contexts: list[Layer], keys: tuple[str, ...]) -> bool:
    for context in contexts:
        if not isinstance(context.value, dict):
            continue
        for key in keys:
            if _is_explicit(context.value.get(key)):
                return True
    return False


def _is_explicit(value: Any) -> bool:
    if isinstance(value, str):
        return bool(value.strip())
    return value not in (None, [], {})
