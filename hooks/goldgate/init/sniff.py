"""A first look into files that may be anything. Nothing here fails."""

import io
from typing import Any

from goldgate.core import limits
from goldgate.core.document import load
from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.core.stream import read_pieces
from goldgate.core.text import looks_binary, open_regular, read_text
from goldgate.core.yamldoc import front_matter, parse_yaml

_HEAD = 1 << 16


def head(repo: Repo, path: str) -> str:
    try:
        with open_regular(repo.file(path), path) as stream:
            data = stream.read(_HEAD)
    except (InputError, OSError):
        return ""
    return "" if looks_binary(data) else "".join(read_pieces(io.BytesIO(data), _HEAD))


def parsed(repo: Repo, path: str) -> Any:
    """A JSON or YAML file's value, or any other file's front matter."""
    try:
        if path.lower().endswith((".json", ".yaml", ".yml")):
            return load(repo.file(path), path).value
        block = front_matter(read_text(repo.file(path), path, limits.YAML_BYTES, shift_jis=True))
        return parse_yaml(block.yaml, path, tolerate_repeats=True).value if block else None
    except InputError:
        return None
