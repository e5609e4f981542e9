"""A report as SARIF 2.1.0, for code scanning."""

from typing import Any
from urllib.parse import quote

from goldgate import __version__
from goldgate.core.findings import Finding, Report, Rule
from goldgate.core.output.json import data_of, dump_json
from goldgate.core.output.text import with_hints

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def as_sarif(report: Report, tool: str) -> str:
    rules = sorted({finding.rule for finding in report.findings})
    driver = {
        "name": tool,
        "version": __version__,
        "rules": [_descriptor(rule) for rule in rules],
    }
    results = [_result(finding, hint, rules.index(finding.rule)) for finding, hint in with_hints(report)]
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return dump_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _descriptor(rule: Rule) -> dict[str, Any]:
    """GitHub requires both descriptions and the help."""
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.remedy}"},
        "help": {"text": f"{rule.remedy} See docs/{rule.manual} in goldgate's repository."},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, hint: str | None, rule_index: int) -> dict[str, Any]:
    path, line, column = finding.place
    location = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line or 1, "startColumn": column or 1},
    }
    text = f"{finding.message}\n{hint}" if hint else finding.message
    return {
        "ruleId": finding.rule.id,
        "ruleIndex": rule_index,
        "level": finding.severity,
        # In a SARIF message, [text](target) is a link; the escaped bracket keeps users' text from being one.
        "message": {"text": text.replace("](", "\\](")},
        "locations": [{"physicalLocation": location}],
        "properties": data_of(finding),
    }
