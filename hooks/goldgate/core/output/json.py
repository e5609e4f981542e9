"""A report as one JSON object, and what all our JSON output shares."""

import json
import math
from typing import Any

from goldgate.core.findings import Finding, Report
from goldgate.core.output.text import with_hints
from goldgate.core.quoting import shorten

_LONGEST_STRING = 500


def as_json(report: Report, **more: object) -> str:
    """``more`` adds keys to the top level."""
    findings = [_record(finding, hint) for finding, hint in with_hints(report)]
    return dump_json({"version": 1, "checked": report.checked, "findings": findings, **more})


def _record(finding: Finding, hint: str | None) -> dict[str, Any]:
    return {
        "rule": finding.rule.id,
        "severity": finding.severity,
        "path": finding.place.path,
        "line": finding.place.line,
        "column": finding.place.column,
        "message": finding.message,
        "hint": hint,
        "data": data_of(finding),
    }


def data_of(finding: Finding) -> dict[str, Any]:
    data = {}
    for name, value in finding.data.items():
        # A pointer is an address: shortened, it would lead nowhere.
        data[name] = value if name == "pointer" else jsonable(value)
    return data


def dump_json(value: object) -> str:
    """Write pure ASCII, which reaches a script intact through a pipe in any code page."""
    text = json.dumps(value, allow_nan=False)
    # GitHub's runner obeys ##[command] anywhere in a line. Escaped, it is the same string to a JSON reader.
    return text.replace("##[", "#\\u0023[") + "\n"


def jsonable(value: Any) -> Any:
    """Shorten long strings, and write the numbers that JSON lacks as YAML does."""
    if isinstance(value, str):
        return shorten(value, _LONGEST_STRING)
    if isinstance(value, float) and math.isnan(value):
        return ".nan"
    if isinstance(value, float) and math.isinf(value):
        return ".inf" if value > 0 else "-.inf"
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return value
