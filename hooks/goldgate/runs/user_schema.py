"""A user's own schema, with its references resolved from disk and never from the network."""

import math
import os
import re
import string
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

import jsonschema_rs

from goldgate.core.document import Document, walk
from goldgate.core.errors import InputError
from goldgate.core.filetypes import DOCUMENTS
from goldgate.core.loading import load_document
from goldgate.core.paths import files_below, relative
from goldgate.core.quoting import shorten, show
from goldgate.runs.validator import Schema

_DRAFT = r"https?://json-schema\.org/(?:(draft-0[467])/|(draft/(?:2019-09|2020-12))/)?schema#?"
_REF_HINT = "goldgate downloads nothing. Put the file beside the schema, and refer to it by relative path or its $id."


class UserSchema:
    """``mirrors`` maps the starts of URLs to folders that hold their documents."""

    def __init__(self, file: str, root: str, *, formats: bool = True, mirrors: Mapping[str, str] | None = None) -> None:
        self.file = os.path.abspath(file)
        self.documents: dict[str, Document] = {}
        """Every file of the schema, the main one first."""
        self._root = root
        self._bases = [(url, _uri(os.path.join(folder, "_"))) for url, folder in (mirrors or {}).items()]
        self._ids: dict[str, str] | None = None
        self._failure: InputError | None = None
        self._lost: str | None = None
        contents = self._contents(self.file)
        try:
            self.schema = Schema(contents, formats=formats, uri=_uri(self.file), retrieve=self._retrieve)
        except (ValueError, jsonschema_rs.ReferencingError) as fault:
            raise self._failure or self._explain(fault) from None

    @property
    def path(self) -> str:
        return self.documents[self.file].path

    def _contents(self, file: str) -> Any:
        if file not in self.documents:
            self.documents[file] = document = load_document(file, relative(self._root, file))
            refuse_non_json(document)
            if not isinstance(document.value, dict | bool):
                raise InputError(document.path, "is not a schema, which is an object or a boolean", 1, 1)
            if own_id := _id(document.value):
                self._bases.append((urljoin(_uri(file), own_id), _uri(file)))
        return _as_meant(self.documents[file].value)

    def _retrieve(self, uri: str) -> Any:
        file = self._find(urldefrag(uri).url)
        if file is None:
            self._lost = uri
            raise LookupError(uri)
        try:
            return self._contents(file)
        except InputError as fault:
            self._failure = fault
            raise

    def _find(self, uri: str) -> str | None:
        if uri.startswith("file:"):
            return _existing(uri) or self._by_id(uri)
        # Under an https $id, "other.json" has become a URL. The same steps from that schema's file lead to it.
        beside = [
            file
            for base, home in self._bases
            if (step := _steps(base, uri)) and (file := _existing(urljoin(home, step)))
        ]
        return (
            next((file for file in beside if _id_of(file) == uri), None) or self._by_id(uri) or next(iter(beside), None)
        )

    def _by_id(self, uri: str) -> str | None:
        if self._ids is None:
            files = files_below(os.path.dirname(self.file), DOCUMENTS)
            # The nearest file wins where two claim one $id.
            self._ids = {found: file for file in sorted(files, key=len, reverse=True) if (found := _id_of(file))}
        return self._ids.get(uri)

    def _explain(self, fault: Exception) -> InputError:
        from goldgate.runs.alternatives import metaschema_fault
        from goldgate.runs.findings import describe

        for document in self.documents.values():
            if violation := metaschema_fault(_as_meant(document.value)):
                cause = f"is not a valid schema: {describe(violation, document.value)}"
                return document.place(violation.keys).error(cause)
        reason = shorten(str(getattr(fault, "message", fault)).partition("\n")[0], 300)
        for document, keys, target in self._references():
            tail = target.partition("#")[0].rpartition("/")[2]
            by_file = tail and unquote(self._lost or "").endswith(unquote(tail))
            if by_file or (not self._lost and f"'{target.partition('#')[2] or target}'" in reason):
                cause = f"the {keys[-1]} {show(target, 200)} cannot be resolved"
                return document.place(keys).error(cause, _REF_HINT)
        return InputError(self.path, f"is not a usable schema: {reason}")

    def _references(self) -> Iterator[tuple[Document, tuple[str | int, ...], str]]:
        for document in self.documents.values():
            for keys, value in walk(document.value):
                if keys and keys[-1] in ("$ref", "$dynamicRef", "$schema") and isinstance(value, str):
                    yield document, keys, value


def refuse_non_json(document: Document) -> None:
    """YAML has ``.nan``, which would pass every ``minimum`` and ``maximum``."""
    if not document.path.lower().endswith(".json"):
        for keys, value in walk(document.value):
            if isinstance(value, float) and not math.isfinite(value):
                raise document.place(keys).error(f"{value} is not a JSON number")


def _as_meant(contents: Any) -> Any:
    return _with_official_draft(_with_encoded_references(contents))


def _with_encoded_references(value: Any) -> Any:
    """A reference is a URI, but people write a Japanese file or definition name in it as it is."""
    if isinstance(value, list):
        return [_with_encoded_references(item) for item in value]
    if not isinstance(value, dict):
        return value
    encoded = {key: _with_encoded_references(item) for key, item in value.items()}
    if isinstance(value.get("$ref"), str):
        encoded["$ref"] = quote(value["$ref"], safe=string.punctuation, errors="replace")
    return encoded


def _with_official_draft(contents: Any) -> Any:
    """People write a draft's URL with either scheme, and with or without its ``#``."""
    declared = contents.get("$schema") if isinstance(contents, dict) else None
    if not isinstance(declared, str) or not (match := re.fullmatch(_DRAFT, declared)):
        return contents
    old, new = match[1], match[2] or "draft/2020-12"
    return {
        **contents,
        "$schema": f"http://json-schema.org/{old}/schema#" if old else f"https://json-schema.org/{new}/schema",
    }


def _id(contents: Any) -> str | None:
    found = contents.get("$id", contents.get("id")) if isinstance(contents, dict) else None
    try:
        return urldefrag(urlsplit(found).geturl()).url if isinstance(found, str) else None
    except ValueError:
        return None


def _id_of(file: str) -> str | None:
    try:
        return _id(load_document(file, file).value) if os.path.getsize(file) < 16 << 20 else None
    except (InputError, OSError):
        return None


def _uri(file: str) -> str:
    return "file:///" + quote(os.path.abspath(file).replace(os.sep, "/").lstrip("/"), safe="/:")


def _existing(uri: str) -> str | None:
    parts = urlsplit(uri)
    path = unquote(parts.path)
    if parts.scheme != "file" or parts.netloc or path.replace("\\", "/").startswith("//"):
        return None  # A host name would be a network share.
    file = os.path.normpath(path[1:] if os.name == "nt" else path)
    return file if os.path.isfile(file) else None


def _steps(base: str, uri: str) -> str | None:
    """The relative reference that leads from one URL to another on the same host."""
    import posixpath

    start, end = urlsplit(base), urlsplit(uri)
    if start[:2] != end[:2] or not end.path.startswith("/"):
        return None
    return "./" + posixpath.relpath(end.path, posixpath.dirname(start.path) or "/")
