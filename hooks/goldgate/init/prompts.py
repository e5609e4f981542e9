"""Which tracked files set sampling parameters."""

import posixpath
import re
from collections import Counter
from typing import NamedTuple

from goldgate.core import filetypes
from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.git import Repo
from goldgate.init.draft import SAMPLING, draft_policy
from goldgate.init.sniff import head
from goldgate.params.formats.detect import UnknownFormatError, read_prompt_file
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.llm_params import KEY, read_gate
from goldgate.params.model import ParamSet
from goldgate.params.policy import DEFAULT_POLICY
from goldgate.params.sources import GATE_FILES

_POLICY_FOLDER, _POLICY_NAME = posixpath.split(DEFAULT_POLICY)
_SURE_KEY = re.compile(r"\b(?:litellm_params|execution_settings|modelParameters|generation_kwargs|llm_params)\b")
_WORTH_READING = re.compile(r"temperature|top_?[pk]|seed|^(?:include|base):", re.IGNORECASE | re.MULTILINE)


class Prompts(NamedTuple):
    policy_path: str
    policy: str | None
    """The draft; None if there is a policy already, or nothing to hold to one."""
    found: dict[str, str]
    """What each path was taken for."""
    unreadable: dict[str, str]
    """Each path's error message."""


def find_prompts(repo: Repo, paths: list[str]) -> Prompts:
    if existing := _existing_policy(repo, paths):
        return Prompts(existing, None, {existing: "an existing policy, which is left as it is"}, {})

    policy_folder = _choose_policy_folder(paths)
    files = PromptFiles(repo.root)
    sets_by_gate = {}
    sets_by_path = {}
    found = {}
    unreadable = {}
    for path in paths:
        is_gate = _folder_above_gate(path) == policy_folder
        try:
            sets = _gate_sets(files, path) if is_gate else _prompt_sets(repo, files, path)
        except InputError as error:
            unreadable[path] = error.message
            continue
        if not sets:
            continue
        if is_gate:
            gate = posixpath.basename(posixpath.dirname(path))
            sets_by_gate[gate] = sets
            found[path] = "a gate"
        else:
            sets_by_path[path] = sets
            found[path] = f"the {sets[0].format} format"

    policy = draft_policy(sets_by_gate, sets_by_path) if found else None
    return Prompts(posixpath.join(policy_folder, _POLICY_NAME), policy, found, unreadable)


def _existing_policy(repo: Repo, paths: list[str]) -> str | None:
    for path in (DEFAULT_POLICY, *paths, *repo.untracked()):
        if posixpath.basename(path) == _POLICY_NAME and head(repo, path):
            return path
    return None


def _choose_policy_folder(paths: list[str]) -> str:
    """The default, unless it has no gate and another folder has. Then the one with the most."""
    gate_counts: Counter[str] = Counter()
    for path in paths:
        folder = _folder_above_gate(path)
        if folder is not None:
            gate_counts[folder] += 1
    if not gate_counts or _POLICY_FOLDER in gate_counts:
        return _POLICY_FOLDER
    [(fullest, _)] = gate_counts.most_common(1)
    return fullest


def _folder_above_gate(path: str) -> str | None:
    """Where a policy would have to be for this path to be a gate's file."""
    folder, name = posixpath.split(path)
    if folder and name in GATE_FILES:
        return posixpath.dirname(folder)
    return None


def _gate_sets(files: PromptFiles, path: str) -> list[ParamSet]:
    top = files.start(path)
    return [read_gate(top)] if top.has(KEY) else []


def _prompt_sets(repo: Repo, files: PromptFiles, path: str) -> list[ParamSet]:
    """Many files have `providers` or `model`. One counts if its name or a key is unmistakable, or it does sample."""
    if _has_sure_name(path):
        return _read_sets(files, path, must_parse=True)
    if not _may_hold_parameters(path):
        return []

    text = head(repo, path)
    if _SURE_KEY.search(text):
        # A page of documentation may mention the key.
        return _read_sets(files, path, must_parse=file_type(path) in filetypes.DOCUMENTS)
    if not _WORTH_READING.search(text):
        return []

    sets = _read_sets(files, path, must_parse=False)
    does_sample = any(param_set.params.keys() & SAMPLING for param_set in sets)
    return sets if does_sample else []


def _has_sure_name(path: str) -> bool:
    kind = file_type(path)
    if kind in (FileType.DOTPROMPT, FileType.PROMPTY):
        return True
    if kind not in filetypes.DOCUMENTS:
        return False

    stem = posixpath.basename(path).rpartition(".")[0]
    if "promptfooconfig" in stem:
        return True
    if kind is FileType.JSON:
        return stem.endswith("generation_config")
    # GitHub Models' name.prompt.yml, or name_prompt.yml.
    return file_type(stem) is FileType.DOTPROMPT or stem.endswith("_prompt")


def _may_hold_parameters(path: str) -> bool:
    _, suffix = posixpath.splitext(path)
    return not suffix or file_type(path) in (*filetypes.DOCUMENTS, FileType.MARKDOWN)


def _read_sets(files: PromptFiles, path: str, must_parse: bool) -> list[ParamSet]:
    try:
        return read_prompt_file(path, files)
    except UnknownFormatError:
        return []
    except InputError:
        if must_parse:
            raise
        return []
