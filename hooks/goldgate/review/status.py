"""`goldgate status`: what is guarded, on one screen."""

import os
from collections.abc import Iterator

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.git import Repo
from goldgate.core.quoting import count, shorten
from goldgate.core.text import read_text
from goldgate.init.config import CONFIG, Config
from goldgate.leak.allow import stale
from goldgate.lock.lockfile import LOCK, Lock, load_lock
from goldgate.params.bypass import FLAG, bypasses_per_month
from goldgate.params.drift import spell
from goldgate.params.model import COMMON
from goldgate.params.policy import DEFAULT_POLICY, load_policy
from goldgate.params.redact import safe
from goldgate.params.sources import candidates, survey
from goldgate.pools.read import read_pool


def overview(repo: Repo, policy: str | None, most: int | None) -> Iterator[str]:
    """``most`` limits the lines of each section."""
    sections: dict[str, list[str]] = {}
    if os.path.lexists(repo.file(LOCK)):
        lock = load_lock(repo)
        sections[f"Frozen ({count(len(lock.files), 'file')})"] = list(_frozen(repo, lock))
        sections["Retired"] = _retired(lock)
        sections["Allowed"] = _allowed(repo, lock)
    else:
        sections["Frozen"] = [f"there is no {LOCK}: start with `goldgate init`"]
    policy = policy or _configured_policy(repo)
    if policy or os.path.lexists(repo.file(DEFAULT_POLICY)):
        sections |= _parameters(repo, policy)
    else:
        sections["Gates"] = [f"there is no policy at {DEFAULT_POLICY}"]
    months = sorted(bypasses_per_month(repo).items(), reverse=True)
    sections[f"Bypasses with {FLAG}"] = [f"{month}  {number}" for month, number in months]
    for title, lines in sections.items():
        yield f"{title}:{'' if lines else ' none'}"
        yield from (f"  {line}" for line in lines[:most])
        if most is not None and len(lines) > most:
            yield f"  and {len(lines) - most:,} more (--all shows them)"


def _frozen(repo: Repo, lock: Lock) -> Iterator[str]:
    for path, entry in sorted(lock.pools.items()):
        try:
            yield f"{path}  question pool, {count(len(read_pool(repo, path, entry.field)), 'question')}"
        except InputError as fault:
            yield f"{path}  question pool, unreadable: {fault.cause}"
    for folder in sorted(lock.sets):
        yield f"{folder}/  closed set, {count(sum(path.startswith(folder + '/') for path in lock.files), 'file')}"
    yield from (
        path for path, entry in sorted(lock.files.items()) if not entry.questions and not any(lock.sets_around(path))
    )


def _retired(lock: Lock) -> list[str]:
    folders = [(f"{each.path}/", each.reason) for each in lock.retired if each.sha256 is None]
    files = [
        (each.path, each.reason)
        for each in lock.retired
        if each.sha256 and not any(each.path.startswith(folder) and each.reason == why for folder, why in folders)
    ]
    return [f"{path}  {shorten(reason, 60)}" for path, reason in sorted(folders + files)]


def _allowed(repo: Repo, lock: Lock) -> list[str]:
    try:
        unused = stale(repo, lock)
    except GoldgateError:  # The pool's line says why.
        unused = set()
    return [
        f"{'(stale) ' * (each in unused)}{each.path}  {each.question or 'any question'}: {shorten(each.reason, 60)}"
        for each in sorted(lock.allowed, key=lambda each: (each not in unused, each.path, each.question or ""))
    ]


def _configured_policy(repo: Repo) -> str | None:
    """The policy that the llm-params hook is given, if it is not the default."""
    try:
        hooks = Config(read_text(repo.file(CONFIG), CONFIG)).hooks()
    except InputError:
        return None
    lists = (hook["args"] for _, hook in hooks if hook["id"] == "llm-params" and isinstance(hook.get("args"), list))
    words = [part for each in lists for word in map(str, each) for part in word.split("=", word.startswith("--"))]
    return repo.file(words[words.index("--policy") + 1]) if "--policy" in words[:-1] else None


def _parameters(repo: Repo, argument: str | None) -> dict[str, list[str]]:
    policy = load_policy(repo.root, argument)
    sections: dict[str, list[str]] = {"Gates": []}
    for source in survey(repo.root, policy, candidates(repo.root, policy)):
        lines = sections.setdefault("Gates" if source.gate else "Prompt files", [])
        lines += [f"{source.gate or source.path}  unreadable: {source.fault.cause}"] if source.fault else []
        for found in source.sets:
            values = (
                f"{name}={spell(safe(name, found.params[name].value))}" for name in COMMON if name in found.params
            )
            lines.append(f"{source.name(found)}  {' '.join(values) or 'no parameters'}")
    return sections
