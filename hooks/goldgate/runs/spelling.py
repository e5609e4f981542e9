"""Rewriting the URIs in a schema from the way people write them to the way the validators expect."""

import re
import string
from typing import Any
from urllib.parse import quote

_DRAFT_URL = r"https?://json-schema\.org/(?:(?P<numbered>draft-0[467])/|(?P<dated>draft/(?:2019-09|2020-12))/)?schema#?"


def with_standard_uris(contents: Any) -> Any:
    """Return a copy. The original stays as it is in the file, for messages to quote."""
    contents = _with_encoded_references(contents)
    if isinstance(contents, dict) and isinstance(contents.get("$schema"), str):
        contents["$schema"] = _official_draft_url(contents["$schema"])
    return contents


def _with_encoded_references(value: Any) -> Any:
    """A reference is a URI, but people write a Japanese file or definition name in it as it is."""
    if isinstance(value, list):
        return [_with_encoded_references(item) for item in value]
    if not isinstance(value, dict):
        return value

    encoded = {key: _with_encoded_references(item) for key, item in value.items()}
    reference = value.get("$ref")
    if isinstance(reference, str):
        encoded["$ref"] = quote(reference, safe=string.punctuation, errors="replace")
    return encoded


def _official_draft_url(url: str) -> str:
    """People write a draft's URL with either scheme, and with or without its ``#``."""
    match = re.fullmatch(_DRAFT_URL, url)
    if not match:
        return url
    if match["numbered"]:
        return f"http://json-schema.org/{match['numbered']}/schema#"
    draft = match["dated"] or "draft/2020-12"
    return f"https://json-schema.org/{draft}/schema"
