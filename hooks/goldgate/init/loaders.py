"""Which code names a data file: the application's own, or an evaluation's."""

import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from os.path import join

from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.core.files import read_bytes
from goldgate.core.filetypes import file_type
from goldgate.init.candidates import CODE
from goldgate.init.words import path_says

_MOST_NAMES = 200


class Loaders:
    def __init__(self, root: str, tracked: list[str], data_files: list[str]) -> None:
        self._scripts: dict[bytes, list[str]] = defaultdict(list)
        wanted = list(dict.fromkeys(map(_base_name, data_files)))[:_MOST_NAMES]
        suffixes = {name.rpartition(b".")[2] for name in wanted}
        if not wanted:
            return
        any_suffix = re.compile(rb"\.(?:" + b"|".join(map(re.escape, suffixes)) + rb""")["'`]""")
        for script in tracked:
            if file_type(script) in CODE:
                with suppress(InputError):
                    self._note(script, read_bytes(join(root, script), script, limits.YAML_BYTES), wanted, any_suffix)

    def evaluation(self, name: str) -> str | None:
        """An evaluation script that names it, if nothing of the application does."""
        scripts = [script for script in self._scripts.get(_base_name(name), ()) if _evaluates(script)]
        return scripts[0] if scripts and not self.application(name) else None

    def application(self, name: str) -> str | None:
        for script in self._scripts.get(_base_name(name), ()):
            own, folders = path_says(script)
            if not (_evaluates(script) or own.test or folders.test or own.a_set):
                return script
        return None

    def is_loaded(self, name: str) -> bool:
        return _base_name(name) in self._scripts

    def _note(self, script: str, code: bytes, wanted: list[bytes], any_suffix: re.Pattern[bytes]) -> None:
        if not any_suffix.search(code.replace(b'\\"', b'"')):  # A notebook's quotes are escaped.
            return
        for name in wanted:
            if name in code and re.search(rb"""["'`/\\]""" + re.escape(name) + rb"""\\?["'`]""", code):
                self._scripts[name].append(script)


def _base_name(name: str) -> bytes:
    return posixpath.basename(name).encode("utf-8", "surrogateescape")


def _evaluates(script: str) -> bool:
    own, folders = path_says(script)
    return own.evaluation or folders.evaluation
