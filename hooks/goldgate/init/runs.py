"""Which tracked files are runs or layer files, and the pattern that selects them."""

import posixpath
import re
from typing import NamedTuple

from goldgate.core import filetypes
from goldgate.core.errors import InputError
from goldgate.core.filetypes import file_type
from goldgate.core.git import Repo
from goldgate.core.paths import parents
from goldgate.init import patterns
from goldgate.init.sniff import head
from goldgate.runs.check import Settings, check_runs
from goldgate.runs.records import read_records
from goldgate.runs.validator import LAYERS, layer_of


class RunFiles(NamedTuple):
    names: list[str]
    pattern: str
    """For f4-schema's ``files``."""
    failing: list[str]


def find_run_files(repo: Repo, names: list[str]) -> RunFiles:
    runs = []
    mixed_folders: set[str] = set()  # Those that hold other JSON too.
    for name in names:
        if file_type(name) not in filetypes.RECORDS:
            continue
        if _is_run_file(repo, name):
            runs.append(name)
        else:
            mixed_folders.update(parents(name))
    if not runs:
        return RunFiles([], "", [])

    report = check_runs([repo.file(name) for name in runs], Settings(repo.root))
    failing = sorted({finding.place.path for finding in report.findings})
    return RunFiles(runs, _pattern(runs, mixed_folders), failing)


def _pattern(runs: list[str], mixed_folders: set[str]) -> str:
    """Name whole folders where all their JSON is runs, so that tomorrow's runs are checked too."""
    folders = set()
    single_files = []
    for name in runs:
        around = [folder for folder in parents(name) if folder not in mixed_folders]
        if around:
            folders.add(_folder_to_check(around))
        else:
            single_files.append(name)

    outermost = [folder for folder in sorted(folders) if folders.isdisjoint(parents(folder))]
    suffix = patterns.any_suffix(filetypes.RECORDS)
    alternatives = [f"{patterns.literal(folder)}/.*{suffix}" for folder in outermost]
    alternatives += [patterns.literal(name) for name in single_files]
    return patterns.one_of(alternatives)


def _folder_to_check(around: list[str]) -> str:
    """The outermost ``runs`` folder, else the folder above raw/, context/ and summary/, else the file's own."""
    for folder in reversed(around):
        if posixpath.basename(folder) == "runs":
            return folder
    if posixpath.basename(around[0]) in ("raw", "context", "summary") and len(around) > 1:
        return around[1]
    return around[0]


def _is_run_file(repo: Repo, name: str) -> bool:
    text = head(repo, name)
    if not any(layer in text for layer in LAYERS.values()):
        return False

    first = next(read_records(repo.file(name), name))
    if isinstance(first, InputError):
        versions = "|".join(LAYERS)
        return bool(re.search(rf'"raw_evidence"\s*:|"schema_version"\s*:\s*"(?:{versions})', text))
    if layer_of(first.value):
        return True
    return isinstance(first.value, dict) and len(first.value.keys() & LAYERS.values()) > 1
