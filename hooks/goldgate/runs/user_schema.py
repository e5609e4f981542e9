"""Loading a user's own schema, with all the files that it refers to."""

import os
from collections.abc import Mapping
from typing import Any

import jsonschema_rs

from goldgate.core.document import Document
from goldgate.core.errors import InputError
from goldgate.core.loading import load_document
from goldgate.core.paths import relative
from goldgate.runs.records import refuse_non_json
from goldgate.runs.references import Resolver, file_uri
from goldgate.runs.spelling import with_standard_uris
from goldgate.runs.validator import Schema


class UserSchema:
    """``mirrors`` maps the starts of URLs to folders that hold their documents."""

    def __init__(self, file: str, root: str, *, formats: bool = True, mirrors: Mapping[str, str] | None = None) -> None:
        self.file = os.path.abspath(file)
        self.documents: dict[str, Document] = {}
        """Every file of the schema, the main one first."""
        self._root = root
        self._resolver = Resolver(os.path.dirname(self.file), mirrors or {})
        # The library replaces an error of `_retrieve` with one of its own, so what went wrong is noted here.
        self._read_error: InputError | None = None
        self._unresolved_uri: str | None = None

        contents = self._contents(self.file)
        try:
            self.schema = Schema(contents, formats=formats, uri=file_uri(self.file), retrieve=self._retrieve)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise self._explain(error) from None

    @property
    def path(self) -> str:
        return self.documents[self.file].path

    def _contents(self, file: str) -> Any:
        if file not in self.documents:
            self._load(file)
        return with_standard_uris(self.documents[file].value)

    def _load(self, file: str) -> None:
        document = load_document(file, relative(self._root, file))
        self.documents[file] = document
        refuse_non_json(document)
        if not isinstance(document.value, dict | bool):
            raise InputError(document.path, "is not a schema, which is an object or a boolean", 1, 1)
        self._resolver.add_schema(file, document.value)

    def _retrieve(self, uri: str) -> Any:
        file = self._resolver.find(uri)
        if file is None:
            self._unresolved_uri = uri
            raise LookupError(uri)
        try:
            return self._contents(file)
        except InputError as error:
            self._read_error = error
            raise

    def _explain(self, error: Exception) -> InputError:
        if self._read_error:
            return self._read_error

        from goldgate.runs.diagnose import diagnose_schema

        return diagnose_schema(list(self.documents.values()), error, self._unresolved_uri)
