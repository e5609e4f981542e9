"""Telling what was asked in the raw evidence from what was answered. The gate may not look at an answer."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from goldgate.core.document import KeyPath
from goldgate.entry.runs import Layer

_ANSWER_KEY = re.compile("answer|response|output|completion|回答", re.IGNORECASE)
_ASSISTANT_NAMES = ("assistant", "ai", "model", "gpt")


class Text(NamedTuple):
    """A string of the raw evidence."""

    value: str
    keys: KeyPath
    is_key: bool = False


def texts_without_answers(evidence: Layer) -> Iterator[Text]:
    """Yield every string that is not an answer. A key counts as a string unless it is a plain identifier."""
    return _texts(evidence.value, evidence.keys, own_key="")


def _texts(value: Any, keys: KeyPath, own_key: str) -> Iterator[Text]:
    """``own_key`` is the key of the value, or of the array that it is in."""
    if isinstance(value, str):
        if not _ANSWER_KEY.search(own_key):
            yield Text(value, keys)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts(item, (*keys, index), own_key)
    elif isinstance(value, dict) and not _is_assistant_message(value):
        for key in value:
            if not _is_plain_identifier(key):
                yield Text(key, (*keys, key), is_key=True)
        for key, item in value.items():
            yield from _texts(item, (*keys, key), own_key=key)


def _is_plain_identifier(key: str) -> bool:
    return key.isascii() and key.isidentifier()


def _is_assistant_message(message: dict[str, Any]) -> bool:
    speaker = message.get("role") or message.get("from")
    # `model` and `ai` could be the type of anything, so a type counts only beside content.
    if not speaker and "content" in message:
        speaker = message.get("type")
    return isinstance(speaker, str) and speaker.lower() in _ASSISTANT_NAMES
