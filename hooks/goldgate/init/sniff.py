"""A first look into files that may be anything. Nothing here fails."""

import io
from typing import Any

from goldgate.core import filetypes, limits
from goldgate.core.errors import InputError
from goldgate.core.files import open_regular, read_bytes
from goldgate.core.filetypes import file_type
from goldgate.core.frontmatter import front_matter
from goldgate.core.git import Repo
from goldgate.core.loading import load_document
from goldgate.core.text import looks_binary
from goldgate.core.yamldoc import parse_yaml
from goldgate.extract.stream import TextStream
from goldgate.extract.text import decode_text

_HEAD_BYTES = 1 << 16


def head(repo: Repo, name: str) -> str:
    """The start of a file's text; empty if it is binary or unreadable."""
    try:
        with open_regular(repo.file(name), name) as stream:
            data = stream.read(_HEAD_BYTES)
    except (InputError, OSError):
        return ""
    if looks_binary(data):
        return ""
    return "".join(TextStream(data, io.BytesIO(), name).chunks())


def metadata(repo: Repo, name: str) -> dict[str, Any]:
    """The top-level keys of a JSON or YAML file, or of any other file's front matter."""
    try:
        value = _parse(repo.file(name), name)
    except InputError:
        return {}
    return value if isinstance(value, dict) else {}


def _parse(file: str, name: str) -> Any:
    if file_type(name) in filetypes.DOCUMENTS:
        return load_document(file, name).value
    block = front_matter(decode_text(read_bytes(file, name, limits.YAML_BYTES), name))
    if block is None:
        return None
    return parse_yaml(block.yaml, name, tolerate_repeats=True).value
