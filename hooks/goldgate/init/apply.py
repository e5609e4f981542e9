"""Carrying the plan out: all of it, or none."""

from typing import NamedTuple

from goldgate.core.git import Repo
from goldgate.core.hookconfig import CONFIG
from goldgate.core.text import decode
from goldgate.init.assets import Assets
from goldgate.init.config import Config
from goldgate.init.origin import Origin
from goldgate.init.plan import Plan, config_bytes
from goldgate.leak.allow import allow_uses
from goldgate.leak.uses import Search, find_uses_of
from goldgate.lock.edit.freeze import freeze
from goldgate.lock.edit.transaction import exclusive, load_for_editing, save
from goldgate.lock.lockfile import Lock


class Applied(NamedTuple):
    lock: Lock | None
    """None if it did not change."""
    search: Search
    """Its uses are now allowed."""


def apply_plan(repo: Repo, plan: Plan, origin: Origin) -> Applied:
    """Write and stage the lock, the policy and the configuration."""
    with exclusive(repo):
        other_files = {}
        if plan.prompts.policy:
            other_files[plan.prompts.policy_path] = plan.prompts.policy.encode()
        # The hooks are written last: after a kill, none is configured without what it needs.
        if plan.new_hooks or plan.fixers:
            other_files[CONFIG] = _edited_config(repo, plan, origin)

        lock = None
        search = Search([], [])
        if plan.assets.to_freeze:
            lock = load_for_editing(repo)
            search = _freeze_assets(repo, lock, plan.assets)
        save(repo, lock, other_files)
    return Applied(lock, search)


def _freeze_assets(repo: Repo, lock: Lock, assets: Assets) -> Search:
    freeze(repo, lock, list(assets.to_freeze), include_untracked=False)
    if not assets.pools:
        return Search([], [])
    freeze(repo, lock, list(assets.pools), as_pools=True)
    search = find_uses_of(repo, lock, assets.pools)
    allow_uses(lock, search.uses, "in use before goldgate init")
    return search


def _edited_config(repo: Repo, plan: Plan, origin: Origin) -> bytes:
    """The file is read again, since it may have changed while the user was reading the plan."""
    before = config_bytes(repo)
    config = Config(decode(before, CONFIG))
    config.keep_fixers_off(plan.frozen, plan.frozen_pattern)
    hooks = [hook for hook in plan.new_hooks if not config.has(hook["id"])]
    if hooks:
        config.add_hooks(hooks, origin.url, origin.revision)

    after = config.text.encode()
    if b"\r\n" in before:
        return after.replace(b"\n", b"\r\n")
    return after
