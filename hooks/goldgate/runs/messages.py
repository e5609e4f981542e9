"""A violation as a sentence, which quotes no more of the user's value than is needed."""

from typing import Any

from goldgate.core.document import Keys, pointer, value_at
from goldgate.core.quoting import shorten, show
from goldgate.runs.validator import DESCRIBED, Violation

_TYPE_NAMES = {list: "an array", str: "a string", bool: "a boolean", type(None): "null"}
_WITHOUT_DEMAND = {
    "anyOf": "matches none of the alternatives that the schema allows",
    "oneOf": "must match exactly one of the alternatives that the schema allows",
    "falseSchema": "is not allowed here",
    "uniqueItems": "must not have the same item twice",
    "contains": "lacks an item that the schema asks for",
}


def describe(violation: Violation, instance: Any) -> str:
    keyword = violation.keyword
    demand = violation.demand
    subject = _subject(violation.keys)

    inside = f" in {subject}" if violation.keys else ""
    if keyword == "required":
        return f"the key {show(demand)} is missing{inside}"
    if keyword == "additionalProperties":
        return f"the key {show(demand)} is not allowed{inside}"

    found = show(value_at(instance, violation.keys), 60)
    if keyword == "type":
        types = demand if isinstance(demand, str) else " or ".join(demand)
        return f"{subject} must be of type {types}, not {found}"
    if keyword in DESCRIBED:
        wanted = demand if keyword == "format" else show(demand, 120)
        return f"{subject} {DESCRIBED[keyword].format(wanted)}; it is {found}"
    if keyword in _WITHOUT_DEMAND:
        return f"{subject} {_WITHOUT_DEMAND[keyword]}; it is {found}"
    return f"{subject}: {_without_middle(str(demand))}"


def describe_in_run(violation: Violation, run: Any) -> str:
    """A layer of the wrong type is named by its type alone: the entry gate may quote no answer and no summary."""
    subject = _subject(violation.keys)
    if violation.keyword == "not":
        return f"{subject} is null or blank"
    if violation.keyword == "type":
        wanted = " or an ".join(sorted(violation.demand, reverse=True))
        value = value_at(run, violation.keys)
        found = _TYPE_NAMES.get(type(value), "a number")
        return f"{subject} must be an {wanted}, not {found}"
    return describe(violation, run)


def _subject(keys: Keys) -> str:
    if not keys:
        return "the document"
    return shorten(pointer(keys), 120)


def _without_middle(message: str) -> str:
    """Shorten a message of the library, which may quote a long value between its two ends."""
    if len(message) <= 200:
        return message
    return f"{message[:100]}...{message[-100:]}"
