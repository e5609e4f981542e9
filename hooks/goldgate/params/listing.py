"""``llm-params --list``: every set of parameters with its place, unjudged."""

from collections.abc import Iterator
from typing import Any

from goldgate.core.findings import Report
from goldgate.core.output.json import jsonable
from goldgate.params.model import ParamSet
from goldgate.params.redact import redact, show_value
from goldgate.params.rules import PARSE_ERROR
from goldgate.params.sources import Source


def as_lines(sources: list[Source]) -> Iterator[str]:
    for source in sources:
        for param_set in source.sets:
            yield from _lines(source, param_set)


def _lines(source: Source, param_set: ParamSet) -> Iterator[str]:
    heading = f"{param_set.place}: {source.name(param_set)} [{param_set.format}]"
    if not param_set.params:
        heading += ": no parameters"
    yield heading

    for name, param in param_set.params.items():
        value = show_value(redact(name, param.value))
        note = " (unresolved)" if param.unresolved else ""
        yield f"    {param.place}: {name} = {value}{note}"


def as_records(sources: list[Source]) -> list[dict[str, Any]]:
    records = []
    for source in sources:
        for param_set in source.sets:
            records.append(_record(source, param_set))
    return records


def _record(source: Source, param_set: ParamSet) -> dict[str, Any]:
    parameters = {}
    for name, param in param_set.params.items():
        parameters[name] = {
            "value": jsonable(redact(name, param.value)),
            "unresolved": param.unresolved,
            **param.place._asdict(),
        }
    return {
        "name": source.name(param_set),
        "gate": source.gate,
        "file": source.path,
        "format": param_set.format,
        **param_set.place._asdict(),
        "parameters": parameters,
    }


def report_unreadable(sources: list[Source]) -> Report:
    """The list's only findings are the files that are missing from it."""
    findings = [PARSE_ERROR.from_error(source.error) for source in sources if source.error]
    return Report(len(sources), findings)
