"""A report as text, JSON, GitHub annotations or SARIF."""

import json
import math
from typing import Any

from goldgate import __version__
from goldgate.core.findings import Finding, Report, in_order
from goldgate.core.quoting import printable, shorten

FORMATS = ("text", "json", "github", "sarif")

_COLOURS = {"error": "\x1b[1;31m", "warning": "\x1b[1;33m"}
_LONGEST_DATA = 500


def as_text(report: Report, colour: bool = False) -> str:
    return "".join(_text_lines(finding, colour) for finding in in_order(report.findings))


def _text_lines(finding: Finding, colour: bool) -> str:
    severity = f"{_COLOURS[finding.severity]}{finding.severity}\x1b[0m" if colour else finding.severity
    path, line, column = finding.place
    first = f"{printable(path)}:{line or 1}:{column or 1}: {severity} [{finding.rule}] {printable(finding.message)}\n"
    return f"{first}    {printable(finding.hint)}\n" if finding.hint else first


def as_json(report: Report, **more: object) -> str:
    findings = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "path": finding.place.path,
            "line": finding.place.line,
            "column": finding.place.column,
            "message": finding.message,
            "hint": finding.hint,
            "data": _data(finding),
        }
        for finding in in_order(report.findings)
    ]
    return dump_json({"version": 1, "checked": report.checked, "findings": findings, **more})


def dump_json(value: object) -> str:
    """Write pure ASCII, which reaches a script intact through a pipe in any code page."""
    # GitHub's runner obeys ##[command] anywhere in a line. Escaped, it is the same string to a JSON reader.
    return json.dumps(value, allow_nan=False).replace("##[", "#\\u0023[") + "\n"


def _data(finding: Finding) -> dict[str, Any]:
    # A pointer is an address: shortened, it would lead nowhere.
    return {name: value if name == "pointer" else jsonable(value) for name, value in finding.data.items()}


def jsonable(value: Any) -> Any:
    """Shorten long strings, and spell the numbers that JSON lacks as YAML does."""
    if isinstance(value, str):
        return shorten(value, _LONGEST_DATA)
    if isinstance(value, float) and not math.isfinite(value):
        return ".nan" if math.isnan(value) else ".inf" if value > 0 else "-.inf"
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return value


def as_github(report: Report) -> str:
    """The readable text, then one annotation per finding."""
    return without_workflow_commands(as_text(report)) + "".join(map(_annotation, in_order(report.findings)))


def without_workflow_commands(text: str) -> str:
    """Keep the GitHub Actions runner from obeying anything in ``text``, which ends in a newline."""
    if "##[" not in text and not any(line.lstrip().startswith("::") for line in text.splitlines()):
        return text
    import secrets

    token = secrets.token_hex(16)
    return f"::stop-commands::{token}\n{text}::{token}::\n"


def _annotation(finding: Finding) -> str:
    path, line, column = finding.place
    fields = {"file": path, "line": line, "col": column, "title": finding.rule}
    properties = ",".join(f"{name}={_property(str(value))}" for name, value in fields.items() if value is not None)
    body = "\n".join(printable(part) for part in (finding.message, finding.hint) if part)
    return f"::{finding.severity} {properties}::{_escaped(body)}\n"


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")


def as_sarif(report: Report, tool: str) -> str:
    findings = in_order(report.findings)
    rules = sorted({finding.rule for finding in findings})
    driver = {"name": tool, "version": __version__, "rules": [{"id": rule} for rule in rules]}
    results = [_sarif_result(finding, rules.index(finding.rule)) for finding in findings]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return dump_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _sarif_result(finding: Finding, rule_index: int) -> dict[str, Any]:
    from urllib.parse import quote

    path, line, column = finding.place
    location = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line or 1, "startColumn": column or 1},
    }
    text = "\n".join(part for part in (finding.message, finding.hint) if part)
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        # In a SARIF message, [text](target) is a link; the escaped bracket keeps users' text from being one.
        "message": {"text": text.replace("](", "\\](")},
        "locations": [{"physicalLocation": location}],
        "properties": _data(finding),
    }
