"""Which tracked files are runs or layer files, and the pattern that selects them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.core.paths import parents
from goldgate.init.sniff import head
from goldgate.runs.check import Settings, check_runs
from goldgate.runs.records import SUFFIXES, records
from goldgate.runs.validator import LAYERS, layer_of


class Records(NamedTuple):
    paths: list[str]
    pattern: str
    failing: list[str]


def find_records(repo: Repo, files: list[str]) -> Records:
    candidates = [path for path in files if path.lower().endswith(SUFFIXES)]
    found = [path for path in candidates if _is_record(repo, path)]
    if not found:
        return Records([], "", [])
    # The widest folders whose JSON is all records, so that tomorrow's runs are checked too.
    mixed = {folder for path in set(candidates) - set(found) for folder in parents(path)}
    homes = {path: [folder for folder in parents(path) if folder not in mixed] for path in found}
    folders = sorted({_home(each) for each in homes.values() if each})
    folders = [folder for folder in folders if not set(parents(folder)) & set(folders)]
    parts = [rf"{escaped(folder)}/.*\.jsonl?" for folder in folders] + [escaped(p) for p in found if not homes[p]]
    report = check_runs([repo.file(path) for path in found], Settings(repo.root))
    return Records(found, whole(parts), sorted({finding.place.path for finding in report.findings}))


def _home(folders: list[str]) -> str:
    """The outermost ``runs`` folder, else the folder above raw/, context/ and summary/, else the file's own."""
    if runs := [folder for folder in folders if folder.rpartition("/")[2] == "runs"]:
        return runs[-1]
    layered = folders[0].rpartition("/")[2] in ("raw", "context", "summary") and len(folders) > 1
    return folders[1] if layered else folders[0]


def _is_record(repo: Repo, path: str) -> bool:
    text = head(repo, path)
    if not any(name in text for name in LAYERS.values()):
        return False
    first = next(records(repo.file(path), path))
    if isinstance(first, InputError):
        return bool(re.search(rf'"(?:raw_evidence"\s*:|schema_version"\s*:\s*"(?:{"|".join(LAYERS)}))', text))
    return bool(layer_of(first.value)) or (
        isinstance(first.value, dict) and len(first.value.keys() & LAYERS.values()) > 1
    )


def escaped(path: str) -> str:
    """For a pattern that pre-commit and prek read alike, in verbose mode too."""
    special = re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", path)
    return re.sub(r"[\s#]", lambda match: f"\\u{ord(match[0]):04x}", special)


def whole(parts: Iterable[str]) -> str:
    first, *rest = parts
    return f"^({'|'.join([first, *rest])})$" if rest else f"^{first}$"
