"""Choosing the files that may hold a site, and reading each with the reader for its kind."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from goldgate.core import filetypes, limits, progress
from goldgate.core.errors import InputError
from goldgate.core.files import read_bytes
from goldgate.core.filetypes import FileType, file_type, is_dotenv
from goldgate.params.policy import DEFAULT_POLICY
from goldgate.params.sites import hints
from goldgate.params.sites.site import ScannedFile

if TYPE_CHECKING:
    from goldgate.params.formats.files import PromptFiles
    from goldgate.params.sites.code_files import CodeFiles

_CODE = (*filetypes.PARSED_SOURCE, FileType.NOTEBOOK)
_CONFIGURATION = (*filetypes.DOCUMENTS, FileType.TOML)
_PROMPTS = (FileType.PROMPTY, FileType.DOTPROMPT, FileType.MARKDOWN)
_INSTALLED = re.compile(r"(?:^|/)(?:node_modules|site-packages|\.ipynb_checkpoints)/")

FEW_FILES = 100
"""Up to this many files, each is followed into what it imports. More are taken to be all that there is to scan."""


def can_hold_sites(path: str) -> bool:
    if file_type(path) in (*_CODE, *_CONFIGURATION, *_PROMPTS):
        return posixpath.basename(path) != posixpath.basename(DEFAULT_POLICY)
    return is_dotenv(path)


class Scanner:
    def __init__(
        self,
        root: str,
        list_paths: Callable[[], Iterable[str]],
        names_in: Callable[[str], Collection[str]] = lambda path: (),
        model_words: Iterable[str] = (),
    ) -> None:
        """``list_paths`` gives all that may be imported, and ``names_in`` the names of sites asked about in a file."""
        self._root = root
        self._list_paths = list_paths
        self._names_in = names_in
        self._hints = hints.Hints(model_words)

    @cached_property
    def _code_files(self) -> "CodeFiles":
        from goldgate.params.sites.code_files import CodeFiles

        return CodeFiles(self._root, self._list_paths, self._hints)

    @cached_property
    def _prompt_files(self) -> "PromptFiles":
        from goldgate.params.formats.files import PromptFiles

        return PromptFiles(self._root)

    def scan(self, paths: Sequence[str]) -> list[ScannedFile]:
        """One result for each path that is a file, in their order."""
        scanned = {}
        callers = {}
        for done, path in enumerate(paths):
            progress.announce("looking for sites", done, len(paths))
            file = os.path.join(self._root, path)
            if os.path.islink(file) or not os.path.isfile(file):
                continue
            scanned[path] = ScannedFile(path)
            if _INSTALLED.search(path) and not self._names_in(path):
                continue
            try:
                data = read_bytes(file, path, limits.JSON_BYTES)
            except InputError as error:
                scanned[path] = ScannedFile(path, errors=[error])
                continue
            if found := self._read(path, data):
                scanned[path] = found
            elif file_type(path) in _CODE and hints.passes_a_number_by_position(data):
                callers[path] = file

        for found in self._read_callers(callers, is_everything=len(paths) > FEW_FILES):
            scanned[found.path] = found
        return list(scanned.values())

    def _read(self, path: str, data: bytes) -> ScannedFile | None:
        """None if there is no need to parse it."""
        try:
            if file_type(path) in _CODE:
                return self._read_code(path, data)
            return self._read_other(path, data)
        except InputError as error:
            return ScannedFile(path, errors=[error])

    def _read_code(self, path: str, data: bytes) -> ScannedFile | None:
        names = self._names_in(path)
        if names or (self._hints.in_code(hints.searchable(data)) and not hints.is_minified(path, data)):
            return self._code_files.read(path, data, names)
        return None

    def _read_other(self, path: str, data: bytes) -> ScannedFile | None:
        names = self._names_in(path)
        searchable = hints.searchable(data)
        if not names and hints.is_a_prompt_file(path, searchable):
            from goldgate.params.sites.prompt_files import read_as_prompt_file

            if found := read_as_prompt_file(path, self._prompt_files):
                return found
        if file_type(path) in _PROMPTS or not (names or self._hints.in_configuration(searchable)):
            return None

        from goldgate.params.sites.configuration_files import read_configuration

        return read_configuration(path, data, names)

    def _read_callers(self, files: dict[str, str], is_everything: bool) -> Iterable[ScannedFile]:
        """A file without a parameter's name may still give one by position to a function of another file."""
        for path, file in files.items():
            try:
                data = read_bytes(file, path, limits.JSON_BYTES)
                if not hints.is_minified(path, data) and self._code_files.may_call_a_definition(data, is_everything):
                    yield self._code_files.read(path, data, ())._replace(errors=())
            except InputError:
                continue  # Nothing in it speaks of a parameter, so its syntax is not this hook's business.
