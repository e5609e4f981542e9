"""Rewriting the URIs in a schema from the way people write them to the way the validators expect."""

import re
import string
from typing import Any
from urllib.parse import quote, unquote

WITH_NAMED_SCHEMAS = frozenset("$defs definitions dependencies dependentSchemas patternProperties properties".split())
_WITH_DATA = ("const", "enum")
_WITH_URI = ("$ref", "$dynamicRef", "$id", "id")
_WITH_ANCHOR = ("$anchor", "$dynamicAnchor")

_DRAFT_URL = r"https?://json-schema\.org/(?:(?P<numbered>draft-0[467])/|(?P<dated>draft/(?:2019-09|2020-12))/)?schema#?"


def with_standard_uris(contents: Any) -> Any:
    """Return a copy. The original stays as it is in the file, for messages to quote."""
    contents = _with_encoded_uris(contents)
    if isinstance(contents, dict) and isinstance(contents.get("$schema"), str):
        contents["$schema"] = _official_draft_url(contents["$schema"])
    return contents


def encoded_uri(uri: str) -> str:
    """A URI is ASCII, but people write a Japanese file, definition or anchor name in it as it is."""
    address, mark, fragment = uri.partition("#")
    if not fragment.startswith("/"):
        fragment = _encoded_anchor(unquote(fragment))
    return quote(address + mark + fragment, safe=string.punctuation, errors="replace")


def _encoded_anchor(name: str) -> str:
    """An anchor may not hold a ``%`` either."""
    return re.sub(r"[^\x00-\x7f]", lambda character: f"u{ord(character[0]):x}_", name)


def _with_encoded_uris(schema: Any) -> Any:
    """What stands under an unknown keyword is taken for a schema too, since a reference may lead there."""
    if isinstance(schema, list):
        return [_with_encoded_uris(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {keyword: _encoded_value(keyword, value) for keyword, value in schema.items()}


def _encoded_value(keyword: str, value: Any) -> Any:
    if keyword in _WITH_DATA:
        return value
    if keyword in _WITH_URI and isinstance(value, str):
        return encoded_uri(value)
    if keyword in _WITH_ANCHOR and isinstance(value, str):
        return _encoded_anchor(value)
    if keyword in WITH_NAMED_SCHEMAS and isinstance(value, dict):
        return {name: _with_encoded_uris(schema) for name, schema in value.items()}
    return _with_encoded_uris(value)


def _official_draft_url(url: str) -> str:
    """People write a draft's URL with either scheme, and with or without its ``#``."""
    match = re.fullmatch(_DRAFT_URL, url)
    if not match:
        return url
    if match["numbered"]:
        return f"http://json-schema.org/{match['numbered']}/schema#"
    draft = match["dated"] or "draft/2020-12"
    return f"https://json-schema.org/{draft}/schema"
