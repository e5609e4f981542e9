"""Prompt files hold keys beside their temperatures. Every value that we print passes through here."""

import re
from typing import Any

from goldgate.params.model import snake_case

HIDDEN = "<hidden>"

_SECRET_NAME = (
    r"secret|passw|passphrase|credential|authoriz|bearer|cookie|connection|header|signature|cert|apikey|private"
    r"|(?:^|[_-])(?:keys?|auth|pwd|pat|sas|dsn|jwt|env)(?:$|[_-])|(?<!max_)(?<!os_)(?<!pad_)token$"
)
_SECRET_TEXT = (
    r"\b(?:sk|pk|rk|gsk|xai|hf|gh[pousr])[-_][\w-]{16,}|AIza[\w-]{20,}|A[KS]IA[0-9A-Z]{12,}|(?i:bearer)\s+\S+"
)
_URL = r"([a-z][a-z0-9+.-]{0,20}://)(?:[^/\s]*@)?([^/?#\s]*)(\S*)"


def safe(name: str, value: Any) -> Any:
    """The value of the key ``name``, as far as it may be shown."""
    if value is None or isinstance(value, bool):
        return value
    if re.search(_SECRET_NAME, snake_case(name[-200:])):
        return HIDDEN
    if isinstance(value, dict):
        # What nests under a key that we do not know may be anything, so only its numbers are shown.
        return {key: _numbers_only(safe(key, item)) for key, item in value.items()}
    if isinstance(value, list):
        return [safe(name, item) for item in value]
    return safe_text(value) if isinstance(value, str) else value


def _numbers_only(value: Any) -> Any:
    if isinstance(value, list):
        return [_numbers_only(item) for item in value]
    return HIDDEN if isinstance(value, str) else value


def safe_text(text: str) -> str:
    """Hide what looks like a key, and all of a URL but its host."""
    text = re.sub(_URL, _host_only, text)
    return re.sub(_SECRET_TEXT, HIDDEN, text)


def _host_only(url: re.Match[str]) -> str:
    return url[0] if url[1] == "file://" else url[1] + url[2] + ("/..." if url[3].strip("/") else "")
