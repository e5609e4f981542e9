"""``llm-params --list``: every set of parameters with its place, unjudged."""

from collections.abc import Iterator
from typing import Any

from goldgate.core.output.json import jsonable
from goldgate.params.drift import spell
from goldgate.params.redact import safe
from goldgate.params.sources import Source


def as_lines(sources: list[Source]) -> Iterator[str]:
    for source in sources:
        for found in source.sets:
            yield f"{found.place}: {source.name(found)} [{found.format}]{'' if found.params else ': no parameters'}"
            for name, param in found.params.items():
                note = " (unresolved)" if param.unresolved else ""
                yield f"    {param.place}: {name} = {spell(safe(name, param.value))}{note}"


def as_records(sources: list[Source]) -> list[dict[str, Any]]:
    return [
        {
            "name": source.name(found),
            "gate": source.gate,
            "file": source.path,
            "format": found.format,
            **found.place._asdict(),
            "parameters": {
                name: {
                    "value": jsonable(safe(name, param.value)),
                    "unresolved": param.unresolved,
                    **param.place._asdict(),
                }
                for name, param in found.params.items()
            },
        }
        for source in sources
        for found in source.sets
    ]
