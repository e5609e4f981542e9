"""Scalars as YAML 1.2 reads them. PyYAML itself follows 1.1, in which ``no`` is false and ``1e-1`` a string."""

import math
import re
from typing import Any

_STANDARD_TAG = "tag:yaml.org,2002:"
_WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
    **dict.fromkeys((".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"), math.inf),
    **dict.fromkeys(("-.inf", "-.Inf", "-.INF"), -math.inf),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]{1,4000})"
    r"|(?P<prefixed>0o[0-7]{1,3000}|0x[0-9a-fA-F]{1,3000})"
    r"|[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?"
)


class Tagged(str):
    """A scalar with a tag of some application, such as ``!function utils.f``. Its text is kept; nothing is run."""

    tag = ""


def scalar(text: str) -> Any:
    """Read an unquoted scalar: ``1e-1`` is a number, ``010`` is ten, ``no`` is a string."""
    if text in _WORDS:
        return _WORDS[text]
    match = _NUMBER.fullmatch(text)
    if match is None:
        return text
    if match["decimal"]:
        return int(text)
    if match["prefixed"]:
        return int(text, 0)
    return float(text)


def tagged_scalar(text: str, tag: str) -> Any:
    if tag != "!" and not tag.startswith(_STANDARD_TAG):
        tagged = Tagged(text)
        tagged.tag = tag
        return tagged
    if tag.removeprefix(_STANDARD_TAG) in ("int", "float", "bool", "null"):
        return scalar(text)
    return text
