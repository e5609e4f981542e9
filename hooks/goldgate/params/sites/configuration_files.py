"""The sites of a JSON, YAML, TOML or dotenv file."""

import re
from collections.abc import Collection

from goldgate.core import limits
from goldgate.core.document import Document, walk
from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type, is_dotenv
from goldgate.core.findings import Place
from goldgate.extract.text import decode_text
from goldgate.params.policy import SECTIONS
from goldgate.params.sites.assemble import Assembler
from goldgate.params.sites.configuration import document_groups, dotenv_group, parse_documents
from goldgate.params.sites.groups import Group
from goldgate.params.sites.site import ScannedFile, site_name


def read_configuration(path: str, data: bytes, names: Collection[str]) -> ScannedFile:
    """``names`` are those of the sites whose scopes are asked about."""
    if len(data) > limits.SOURCE_BYTES:
        raise InputError(path, limits.TOO_LARGE_SOURCE, hint="Split the file.")
    text = decode_text(data, path)
    if is_dotenv(path):
        group = dotenv_group(text, path)
        found = Assembler(path, text, "dotenv").file([group])
        return found._replace(scopes=_variables(path, [group], names))

    documents = [document for document in _parse(text, path) if not _is_a_policy(document)]
    groups = [group for document in documents for group in document_groups(document)]
    found = Assembler(path, text, file_type(path).name.lower()).file(groups)
    return found._replace(scopes=_variables(path, groups, names) | _key_paths(documents, names))


def _parse(text: str, path: str) -> list[Document]:
    """The error does not quote the file: a password that starts with a star is a broken alias in YAML."""
    try:
        return parse_documents(text, path)
    except InputError as error:
        cause = re.sub(r'".{2,}"', '"…"', error.cause)
        raise InputError(path, cause, error.line, error.column, error.hint) from None


def _is_a_policy(document: Document) -> bool:
    top = document.value
    if not isinstance(top, dict) or top.get("version") != 1 or not top.keys() <= {"version", *SECTIONS}:
        return False
    return file_type(document.path) is FileType.JSON and not top.keys().isdisjoint(("gates", "files", "scan"))


def _variables(path: str, groups: list[Group], names: Collection[str]) -> dict[str, Place]:
    scopes = {}
    for group in groups if names else ():
        for setting in group.settings:
            name = site_name(path, (*group.scope, setting.key))
            if name in names:
                values = setting.read().values
                scopes[name] = values[0].place if values else Place(path)
    return scopes


def _key_paths(documents: list[Document], names: Collection[str]) -> dict[str, Place]:
    scopes: dict[str, Place] = {}
    for document in documents if names else ():
        for keys, _ in walk(document.value):
            name = site_name(document.path, [key for key in keys if isinstance(key, str)])
            if name in names and name not in scopes:
                scopes[name] = document.place(keys, key=True)
    return scopes
