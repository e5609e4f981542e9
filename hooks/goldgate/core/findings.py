"""What a check yields."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from goldgate.core.errors import InputError, where

Severity = Literal["error", "warning"]


class Place(NamedTuple):
    """A path from the repository root, with a line and a column that count characters from 1."""

    path: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return where(*self)

    def fault(self, cause: str, hint: str | None = None) -> InputError:
        return InputError(self.path, cause, self.line, self.column, hint)


class Finding(NamedTuple):
    rule: str
    severity: Severity
    place: Place
    message: str
    hint: str | None
    data: Mapping[str, Any]


class Report(NamedTuple):
    """The outcome of one hook: how many inputs it checked, and what it found."""

    checked: int
    findings: list[Finding]

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


def error(rule: str, place: Place, message: str, hint: str | None = None, /, **data: Any) -> Finding:
    return Finding(rule, "error", place, message, hint, data)


def warning(rule: str, place: Place, message: str, hint: str | None = None, /, **data: Any) -> Finding:
    return Finding(rule, "warning", place, message, hint, data)


def from_input_error(fault: InputError, rule: str = "parse-error", /, **data: Any) -> Finding:
    place = Place(fault.path, fault.line or 1, fault.column or 1)
    return error(rule, place, fault.cause, fault.hint or "Correct the file at this place.", **data)


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (f.place.path, f.place.line or 0, f.place.column or 0, f.rule, f.message))
