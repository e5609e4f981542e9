"""Adding to a policy's text, and leaving the rest of it as it is written."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from goldgate.core.document import Keys
from goldgate.core.jsondoc import parse_json


def with_section(text: str, path: str, section: str, members: Mapping[str, Any]) -> str:
    """Append these members to a top-level mapping, one on each line. The mapping is made if it is not there."""
    if not members:
        return text
    if section not in parse_json(text, path).value:
        text = _appended(text, parse_json(text, path).span(()), [f'"{section}": {{}}'], indent="")
    lines = [f"{_as_json(key)}: {_as_json(value)}" for key, value in members.items()]
    return _appended(text, parse_json(text, path).span((section,)), lines, indent="  ")


def with_items(text: str, path: str, keys: Keys, items: Sequence[str]) -> str:
    """Append these strings to the list at ``keys``."""
    if not items:
        return text
    return _appended(text, parse_json(text, path).span(keys), [_as_json(item) for item in items], "  " * len(keys))


def _appended(text: str, container: range, lines: list[str], indent: str) -> str:
    closing = container.stop - 1
    before = text[:closing].rstrip()
    comma = "" if len(before) == container.start + 1 else ","
    added = ",".join(f"\n{indent}  {line}" for line in lines)
    return f"{before}{comma}{added}\n{indent}{text[closing:]}"


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
