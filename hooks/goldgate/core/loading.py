"""Reading a JSON or YAML file as a document."""

from goldgate.core import limits
from goldgate.core.document import Document
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.text import read_text


def load_document(file: str, path: str) -> Document:
    """Read ``file``, which messages call ``path``: as JSON if it is named so, else as YAML."""
    if file_type(path) is FileType.JSON:
        from goldgate.core.jsondoc import parse_json

        return parse_json(read_text(file, path, limits.JSON_BYTES), path)

    from goldgate.core.yamldoc import parse_yaml

    return parse_yaml(read_text(file, path, limits.YAML_BYTES), path)
