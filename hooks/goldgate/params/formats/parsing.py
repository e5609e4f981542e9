"""Parsing a prompt file, as leniently as the most lenient of the formats' loaders."""

import re
from typing import NamedTuple

from goldgate.core import limits
from goldgate.core.document import Document, KeyPath
from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.frontmatter import DASHES, front_matter
from goldgate.core.text import read_text
from goldgate.core.yamldoc import YamlSyntaxError, parse_yaml

_PROMPTY_FENCE = r"(?:\A[ \t]*+)?(?:---|\+\+\+)"
_JSON_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_JSON_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_TRAILING_COMMA = r",(?=\s*+[]}])"


class Parsed(NamedTuple):
    document: Document
    is_front_matter: bool = False
    fault: InputError | None = None
    """Why a strict parser refuses the file: a key given twice in YAML, or a comment or trailing comma in JSON."""
    repeated: tuple[KeyPath, ...] = ()
    """The keys of YAML that are given two different values. The last one counts."""


def parse(file: str, path: str) -> Parsed:
    kind = file_type(path)
    if kind is FileType.JSON:
        return parse_lenient_json(read_text(file, path, limits.JSON_BYTES), path)
    text = read_text(file, path, limits.YAML_BYTES)
    if kind is FileType.YAML:
        return _parse_yaml(text, path)

    fence = _PROMPTY_FENCE if kind is FileType.PROMPTY else DASHES
    if block := front_matter(text, fence):
        return Parsed(parse_yaml(block.yaml, path, block.first_line), is_front_matter=True)
    if kind in (FileType.DOTPROMPT, FileType.PROMPTY):
        if front_matter(text + "\n---\n", fence):
            raise InputError(path, "the front matter has no closing ---", 1, 1, "Add a line with just ---.")
        # A prompt that is all template counts as one with empty front matter.
        return Parsed(parse_yaml("", path), is_front_matter=True)

    try:
        return _parse_yaml(text, path)
    except YamlSyntaxError as error:
        cause = f"is in no known format: it has no front matter, and is {error.cause}"
        raise InputError(path, cause, error.line, error.column, "Correct it, or narrow the policy's glob.") from None


def _parse_yaml(text: str, path: str) -> Parsed:
    try:
        return Parsed(parse_yaml(text, path))
    except YamlSyntaxError:
        raise
    except InputError as fault:
        document = parse_yaml(text, path, tolerate_repeats=True)
        return Parsed(document, fault=fault, repeated=tuple(document.repeated))


def parse_lenient_json(text: str, path: str) -> Parsed:
    """Comments and trailing commas are read past."""
    from goldgate.core.jsondoc import parse_json

    try:
        return Parsed(parse_json(text, path))
    except InputError as fault:
        plain = _blank_out(_TRAILING_COMMA, _blank_out(_JSON_COMMENT, text))
        try:
            return Parsed(parse_json(plain, path), fault=fault)
        except InputError:
            raise fault from None


def _blank_out(pattern: str, text: str) -> str:
    """Put spaces for what matches outside the strings of JSON, so that everything else keeps its place."""

    def replacement(match: re.Match[str]) -> str:
        return match["string"] or re.sub(r"[^\n]", " ", match[0])

    return re.sub(f"(?P<string>{_JSON_STRING})|{pattern}", replacement, text)
