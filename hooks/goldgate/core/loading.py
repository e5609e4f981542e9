"""Reading a JSON or YAML file as a document."""

from goldgate.core import limits
from goldgate.core.document import Document
from goldgate.core.files import read_bytes
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.text import decode


def load_document(file: str, path: str) -> Document:
    """Read ``file``, which messages call ``path``: as JSON if it is named so, else as YAML."""
    limit = limits.JSON_BYTES if file_type(path) is FileType.JSON else limits.YAML_BYTES
    return parse_document(read_bytes(file, path, limit), path)


def parse_document(data: bytes, path: str) -> Document:
    if file_type(path) is FileType.JSON:
        from goldgate.core.jsondoc import parse_json

        return parse_json(decode(data, path), path)

    from goldgate.core.yamldoc import parse_yaml

    return parse_yaml(decode(data, path), path)
