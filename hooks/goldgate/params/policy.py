"""The policy file: which rules apply to which gates and files."""

import os
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from goldgate.core.document import Document
from goldgate.core.errors import GoldgateError
from goldgate.core.findings import Place
from goldgate.core.loading import load_document
from goldgate.core.paths import nfc, relative
from goldgate.core.shape import Shape
from goldgate.params.conditions import ParamRule, read_rules
from goldgate.params.model import common_name, same
from goldgate.params.project import WHOLE_REPOSITORY, Project, nearest_project, project_of_named_policy
from goldgate.params.sites.entries import Scan, is_name

if TYPE_CHECKING:
    from goldgate.params.model_entries import Models

DEFAULT_POLICY = "prompts/production/llm_params_policy.json"
SECTIONS = ("defaults", "gates", "files", "fallbacks", "scan", "sites", "models", "$schema")


class Policy:
    """An *entry* is a key of ``gates``, ``files`` or ``sites``, with the rules under it."""

    def __init__(self, document: Document, project: Project = WHOLE_REPOSITORY) -> None:
        shape = Shape(document, "The format is in goldgate's docs/llm-params.md.")
        top = _check_top_level(shape, document.value)
        self.path = document.path
        self.project = project
        self.folder = document.path.rpartition("/")[0]
        self.defaults = read_rules(shape, top.get("defaults", {}), ("defaults",))
        self.gates = _read_entries(shape, top, "gates")
        self.files = _read_entries(shape, top, "files")
        self.sites = _read_entries(shape, top, "sites")
        self.scan = _read_scan(shape, top, self.sites, project)
        self.models = _read_models(shape, top)

        self.fallback_files: list[str] = []
        self.fallback_function = ""
        if "fallbacks" in top:
            fallbacks = _check_fallbacks(shape, top["fallbacks"])
            self.fallback_files = fallbacks["files"]
            self.fallback_function = fallbacks["function"]

        self._document = document
        self._gate_index = _EntryIndex(self.gates, is_pattern)
        self._file_index = _EntryIndex(self.files, _is_glob)

    def place(self, *keys: str | int) -> Place:
        return self._document.place(keys, key=True)

    def gate_entries(self, gate: str) -> list[str]:
        entries = self._gate_index.named(gate)
        for pattern in self._gate_index.patterns:
            if gate == pattern or fnmatchcase(nfc(gate), nfc(pattern)):
                entries.append(pattern)
        return entries

    def file_entries(self, path: str) -> list[str]:
        entries = []
        for name in self.project.names_of(path):
            entries += self._file_index.named(name)
        for glob in self._file_index.patterns:
            if self.project.matches(glob, path):
                entries.append(glob)
        return entries

    def is_fallback_file(self, path: str) -> bool:
        return any(self.project.matches(glob, path) for glob in self.fallback_files)

    def rules(self, gate_entries: list[str], file_entries: list[str]) -> list[ParamRule]:
        """The rules of these entries. If any is a gate's, the defaults cover the parameters that none names."""
        rules = []
        for entry in gate_entries:
            rules += self.gates[entry]
        for entry in file_entries:
            rules += self.files[entry]
        if not gate_entries:
            return rules

        named = {common_name(rule.parameter) for rule in rules}
        for default in self.defaults:
            if common_name(default.parameter) not in named:
                rules.append(default)
        return rules


class _EntryIndex:
    """A drafted policy names each gate and file, and trying every name as a pattern on each would be quadratic."""

    def __init__(self, entries: Iterable[str], needs_matching: Callable[[str], bool]) -> None:
        self.patterns = []
        self._by_name = {}
        for entry in entries:
            if needs_matching(entry):
                self.patterns.append(entry)
            else:
                self._by_name[nfc(entry)] = entry

    def named(self, name: str) -> list[str]:
        entry = self._by_name.get(nfc(name))
        return [] if entry is None else [entry]


def is_pattern(gate_entry: str) -> bool:
    return "*" in gate_entry or "?" in gate_entry or "[" in gate_entry


def _is_glob(file_entry: str) -> bool:
    """Whether it is anything but a path as git writes it."""
    return re.search(r"[*?\[{\\]|^\.?/|/$", file_entry) is not None


def has_default_policy(root: str) -> bool:
    project = nearest_project(root, DEFAULT_POLICY)
    return os.path.lexists(os.path.join(root, project.folder, DEFAULT_POLICY))


def load_policy(root: str, argument: str | None) -> Policy:
    if argument is None:
        project = nearest_project(root, DEFAULT_POLICY)
        file = os.path.join(root, project.folder, DEFAULT_POLICY)
    else:
        project = project_of_named_policy(root, relative(root, argument))
        file = argument
    path = relative(root, file)
    if not os.path.lexists(file):
        hint = "Draft one with `goldgate init`, or name it with --policy."
        raise GoldgateError(f"there is no policy at {path}", hint)
    return Policy(load_document(file, path), project)


def _check_top_level(shape: Shape, value: Any) -> dict[str, Any]:
    top: dict[str, Any] = shape.typed(value, dict, ())
    # A later version may have keys that we do not know, so it is looked for first.
    version = top.get("version")
    if type(version) is int and version > 1:
        raise shape.error(("version",), f"has format version {version}; this goldgate reads 1", hint="Upgrade it.")
    shape.fields(top, (), required=("version",), optional=SECTIONS)
    if not same(version, 1):
        raise shape.error(("version",), '"version" must be 1')
    shape.typed(top.get("$schema", ""), str, ("$schema",))
    return top


def _read_entries(shape: Shape, top: dict[str, Any], section: str) -> dict[str, list[ParamRule]]:
    entries = shape.typed(top.get(section, {}), dict, (section,))
    rules = {}
    for key, entry in entries.items():
        rules[key] = read_rules(shape, entry, (section, key), names_a_site=section == "sites" and is_name(key))
    return rules


def _read_scan(shape: Shape, top: dict[str, Any], sites: dict[str, list[ParamRule]], project: Project) -> Scan | None:
    if "scan" in top:
        return Scan(shape, top["scan"], sites, project)
    if "sites" in top:
        hint = 'Add "scan": {"include": ["**"]}.'
        raise shape.error(("sites",), '"sites" needs "scan", which says where to look for them', key=True, hint=hint)
    return None


def _read_models(shape: Shape, top: dict[str, Any]) -> "Models | None":
    if "models" not in top:
        return None

    from goldgate.params.model_entries import Models

    return Models(shape, top["models"])


def _check_fallbacks(shape: Shape, value: Any) -> dict[str, Any]:
    fallbacks: dict[str, Any] = shape.fields(value, ("fallbacks",), required=("files", "function"))
    globs = shape.typed(fallbacks["files"], list, ("fallbacks", "files"))
    for index, glob in enumerate(globs):
        shape.typed(glob, str, ("fallbacks", "files", index))

    cause = '"files" and "function" must not be empty'
    if not globs or "" in globs:
        raise shape.error(("fallbacks",), cause)
    function = shape.typed(fallbacks["function"], str, ("fallbacks", "function"))
    if not function:
        raise shape.error(("fallbacks",), cause)
    return fallbacks
