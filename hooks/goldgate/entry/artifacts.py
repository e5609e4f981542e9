"""The three files that the gate leaves behind."""

import contextlib
import json
import os
from typing import Any

from goldgate.core.atomic import write_atomic
from goldgate.entry.facts import Facts, Failure

_RESULT = "entry_result.json"


def artifact_files(folder: str) -> list[str]:
    return [
        os.path.abspath(os.path.join(folder, name)) for name in ("raw_evidence.json", "execution_context.json", _RESULT)
    ]


def withdraw_result(folder: str) -> None:
    """If this run is cut short, the OK of an earlier one must not be taken for its result."""
    with contextlib.suppress(FileNotFoundError):
        os.remove(os.path.join(folder, _RESULT))


def write_artifacts(folder: str, facts: Facts, failures: list[Failure], gate0: str) -> None:
    failed = [
        {"id": each.id, "path": each.place.path or None, "line": each.place.line, "message": each.message}
        for each in failures
    ]
    contents = (
        {"version": 1, "runs": _layers(facts, "raw_evidence")},
        {"version": 1, "inputs": dict(facts.inputs), "runs": _layers(facts, "execution_context")},
        {"version": 1, "result": "NG" if failures else "OK", "gate0": gate0, "failed": failed},
    )
    for file, content in zip(artifact_files(folder), contents, strict=True):
        text = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
        write_atomic(file, text.encode("utf-8", "backslashreplace"))


def _layers(facts: Facts, name: str) -> list[dict[str, Any]]:
    return [
        {"run": run.place.path, "path": layer.document.path, "line": layer.document.place().line, name: layer.value}
        for run in facts.runs
        for layer in run.layers[name]
    ]
