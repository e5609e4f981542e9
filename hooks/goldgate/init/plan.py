"""`goldgate init`: what it proposes, and doing it all or not at all."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from goldgate.core import limits, progress
from goldgate.core.atomic import write_atomic
from goldgate.core.git import Repo
from goldgate.core.paths import is_under, nfc
from goldgate.core.quoting import count
from goldgate.core.text import decode, read_bytes
from goldgate.init.assets import Assets, find_assets
from goldgate.init.config import CONFIG, HOOKS, Config, Hook
from goldgate.init.prompts import Prompts, find_prompts
from goldgate.init.runs import Records, escaped, find_records, whole
from goldgate.leak.allow import allow_uses
from goldgate.leak.check import Use, find_uses
from goldgate.lock.edit.freeze import freeze
from goldgate.lock.edit.transaction import exclusive, put_back, uninterrupted
from goldgate.lock.lockfile import LOCK, Lock, current_lock, dump_lock
from goldgate.params.policy import DEFAULT_POLICY

_SHOWN = 40


class Plan(NamedTuple):
    assets: Assets
    records: Records
    prompts: Prompts
    hooks: list[Hook]
    """Those that are not configured yet."""
    fixers: list[str]
    frozen: list[str]
    """The files that are or will be frozen."""
    frozen_pattern: str
    needs_origin: bool

    @property
    def empty(self) -> bool:
        return not (self.assets.paths or self.prompts.policy or self.hooks or self.fixers)


def make_plan(repo: Repo) -> Plan:
    progress.announce("looking through the tracked files")
    lock, index = current_lock(repo), repo.index()
    files = [path for path, entry in index.items() if entry.settled and os.path.isfile(repo.file(path))]
    assets = find_assets(repo, files, sorted(index.keys() - files), lock)
    records = find_records(repo, files)
    frozen = [path for path in files if nfc(path) in lock.files or any(is_under(path, each) for each in assets.paths)]
    data = {*records.paths, *frozen}
    prompts = find_prompts(repo, [path for path in files if path not in data])
    config = _config(repo)
    hooks = [hook for hook in _hooks(lock, assets, records, prompts) if not config.has(hook["id"])]
    folders = sorted({*lock.sets, *(path for path in assets.paths if path not in index)})
    loose = [path for path in frozen if not any(is_under(path, folder) for folder in folders)]
    pattern = whole([*(f"{escaped(folder)}/.*" for folder in folders), *map(escaped, loose)]) if frozen else ""
    needs_origin = bool(hooks) and not any(map(config.has, HOOKS))
    return Plan(assets, records, prompts, hooks, config.keep_fixers_off(frozen, pattern), frozen, pattern, needs_origin)


def _hooks(lock: Lock, assets: Assets, records: Records, prompts: Prompts) -> Iterator[Hook]:
    if records.paths:
        failing = {"exclude": whole(map(escaped, records.failing))} if records.failing else {}
        yield {"id": "f4-schema", "files": records.pattern, **failing}
    if prompts.found:
        elsewhere = {"args": ["--policy", prompts.policy_path]} if prompts.policy_path != DEFAULT_POLICY else {}
        yield {"id": "llm-params", **elsewhere}
    if assets.pools or lock.pools:
        yield {"id": "golden-leak"}
    if assets.paths or lock.files:
        yield {"id": "golden-lock"}


def describe(plan: Plan) -> Iterator[str]:
    yield from _section("Freeze:", plan.assets.paths)
    yield from _section("Mark as question pools, and allow today's uses of their questions:", plan.assets.pools)
    if any(hook["id"] == "f4-schema" for hook in plan.hooks):
        title = (
            f"Check {count(len(plan.records.paths), 'file')} whose content is a run or a layer, and their successors:"
        )
        yield from (title, f"  {plan.records.pattern}")
        advice = "fails today: see why with f4-schema, then take it out of `exclude`"
        yield from _section("But leave out:", dict.fromkeys(plan.records.failing, advice))
    if plan.prompts.policy:
        yield from _section(f"Draft {plan.prompts.policy_path} from today's values in:", plan.prompts.found)
        yield from _section(
            "But leave out, until they are repaired and added to it:",
            dict.fromkeys(plan.prompts.unreadable.values(), ""),
        )
    if plan.hooks:
        yield f"Add to {CONFIG}: {', '.join(hook['id'] for hook in plan.hooks)}"
    if plan.fixers:
        yield f"Keep these hooks off the frozen files: {', '.join(plan.fixers)}"


def _section(title: str, reasons: dict[str, str]) -> list[str]:
    lines = [f"  {path}  ({reason})" if reason else f"  {path}" for path, reason in reasons.items()]
    more = [f"  and {len(lines) - _SHOWN:,} more"] if len(lines) > _SHOWN else []
    return [title, *lines[:_SHOWN], *more] if lines else []


def carry_out(repo: Repo, plan: Plan, url: str, revision: str) -> list[Use]:
    """Write and stage the lock, the policy and the configuration. Returns the uses that were allowed."""
    with exclusive(repo):
        contents, uses = {}, []
        config = {CONFIG: _edited_config(repo, plan, url, revision)} if plan.hooks or plan.fixers else {}
        if plan.assets.paths:
            lock = current_lock(repo)
            freeze(repo, lock, list(plan.assets.paths), sweep=False)
            if plan.assets.pools:
                freeze(repo, lock, list(plan.assets.pools), questions=True)
                uses = [use for use in find_uses(repo, lock).uses if use.question.pool in map(nfc, plan.assets.pools)]
                allow_uses(lock, uses, "in use before goldgate init")
            contents[LOCK] = dump_lock(lock)
        if plan.prompts.policy:
            contents[plan.prompts.policy_path] = plan.prompts.policy.encode()
        # The hooks come last: after a kill, none is configured without what it needs, and init can be run again.
        _write_all(repo, contents | config)
    return uses


def _edited_config(repo: Repo, plan: Plan, url: str, revision: str) -> bytes:
    config = _config(repo)
    config.keep_fixers_off(plan.frozen, plan.frozen_pattern)
    if hooks := [hook for hook in plan.hooks if not config.has(hook["id"])]:
        config.add_hooks(hooks, url, revision)
    return config.text.replace("\n", "\r\n" if b"\r\n" in (_content(repo, CONFIG) or b"") else "\n").encode()


def _write_all(repo: Repo, contents: dict[str, bytes]) -> None:
    before = {path: _content(repo, path) for path in contents}
    written = []
    with uninterrupted():
        try:
            for path, content in contents.items():
                write_atomic(repo.file(path), content, scratch=repo.git_dir)
                written.append(path)
            repo.stage(contents)
        except BaseException:
            for path in written:
                put_back(repo, path, before[path])
            raise


def _content(repo: Repo, path: str) -> bytes | None:
    return read_bytes(repo.file(path), path, limits.JSON_BYTES) if os.path.lexists(repo.file(path)) else None


def _config(repo: Repo) -> Config:
    return Config(decode(_content(repo, CONFIG) or b"", CONFIG))
