"""What `goldgate init` proposes."""

import os
from typing import NamedTuple

from goldgate.core import limits, progress
from goldgate.core.files import read_if_present
from goldgate.core.git import Repo
from goldgate.core.hookconfig import CONFIG, Hook
from goldgate.core.index import Index
from goldgate.core.paths import is_under
from goldgate.core.text import decode
from goldgate.init import patterns
from goldgate.init.assets import Assets, find_assets
from goldgate.init.config import Config
from goldgate.init.prompts import Prompts, find_prompts
from goldgate.init.runs import RunFiles, find_run_files
from goldgate.lock.lockfile import Lock
from goldgate.lock.reader import load_lock_or_empty
from goldgate.params.policy import DEFAULT_POLICY


class Plan(NamedTuple):
    assets: Assets
    runs: RunFiles
    prompts: Prompts
    frozen: list[str]
    """The files that are or will be frozen."""
    frozen_pattern: str
    new_hooks: list[Hook]
    fixers: list[str]
    """The hooks that have to be kept off the frozen files."""
    needs_origin: bool
    """The configuration does not say yet where goldgate comes from."""

    @property
    def changes_nothing(self) -> bool:
        return not (self.assets.to_freeze or self.prompts.policy or self.new_hooks or self.fixers)

    @property
    def found_nothing(self) -> bool:
        return not (self.frozen or self.runs.names or self.prompts.found)


def make_plan(repo: Repo) -> Plan:
    progress.announce("looking through the tracked files")
    lock = load_lock_or_empty(repo.root)
    index = repo.index()
    files = [entry for entry in index if entry.is_clean_file and os.path.isfile(repo.file(entry.name))]
    names = [file.name for file in files]

    assets = find_assets(repo, lock, index, files)
    frozen = [file.name for file in files if file.path in lock.files or assets.include(file.name)]
    frozen_pattern = _frozen_pattern(lock, index, assets, frozen)
    runs = find_run_files(repo, names)
    taken = {*runs.names, *frozen}
    prompts = find_prompts(repo, [name for name in names if name not in taken])

    config = Config(decode(config_bytes(repo), CONFIG))
    new_hooks = [hook for hook in _needed_hooks(lock, assets, runs, prompts) if not config.has(hook["id"])]
    return Plan(
        assets=assets,
        runs=runs,
        prompts=prompts,
        frozen=frozen,
        frozen_pattern=frozen_pattern,
        new_hooks=new_hooks,
        fixers=config.keep_fixers_off(frozen, frozen_pattern),
        needs_origin=bool(new_hooks) and not config.has_any_of_ours(),
    )


def config_bytes(repo: Repo) -> bytes:
    return read_if_present(repo.file(CONFIG), CONFIG, limits.JSON_BYTES) or b""


def _frozen_pattern(lock: Lock, index: Index, assets: Assets, frozen: list[str]) -> str:
    if not frozen:
        return ""
    tracked = {entry.name for entry in index}
    folders = sorted(lock.sets.keys() | (assets.to_freeze.keys() - tracked))
    alternatives = [f"{patterns.literal(folder)}/.*" for folder in folders]
    for name in frozen:
        if not any(is_under(name, folder) for folder in folders):
            alternatives.append(patterns.literal(name))
    return patterns.one_of(alternatives)


def _needed_hooks(lock: Lock, assets: Assets, runs: RunFiles, prompts: Prompts) -> list[Hook]:
    hooks: list[Hook] = []
    if runs.names:
        f4_schema: Hook = {"id": "f4-schema", "files": runs.pattern}
        if runs.failing:
            f4_schema["exclude"] = patterns.one_of([patterns.literal(name) for name in runs.failing])
        hooks.append(f4_schema)
    if prompts.found:
        llm_params: Hook = {"id": "llm-params"}
        if prompts.policy_path != DEFAULT_POLICY:
            llm_params["args"] = ["--policy", prompts.policy_path]
        hooks.append(llm_params)
    if assets.pools or lock.pools:
        hooks.append({"id": "golden-leak"})
    if assets.to_freeze or lock.files:
        hooks.append({"id": "golden-lock"})
    return hooks
