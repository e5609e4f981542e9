"""Which tracked files look like Golden assets, and which of those are question pools."""

import posixpath
import re
from typing import Any, NamedTuple

from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.core.paths import is_under, nfc, parents
from goldgate.core.quoting import count, show
from goldgate.init.sniff import head, parsed
from goldgate.lock.lockfile import LOCK, Lock, is_lockable
from goldgate.pools.read import read_pool

_FOLDER = re.compile(
    r"goldens?(?:[-_ ]?(?:sets?|data|dataset|assets|questions|docs|documents))?|ゴールデン", re.IGNORECASE
)
_ABOUT = re.compile(r"(?:readme|changelog|licen[cs]e|contributing)(?:\..*)?|\..*", re.IGNORECASE)
_CODE = (".py", ".go", ".js", ".ts", ".rs", ".java", ".rb", ".cs")
_POOL_SUFFIXES = (".md", ".markdown", ".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".csv", ".tsv", ".txt")
_SAYS_QUESTIONS = re.compile(r"question|quer(?:y|ies)|(?<![a-z])f?qa(?![a-z])|質問|設問", re.IGNORECASE)
_HAS_FIELD = re.compile(r"question|query|input|prompt|problem|instruction|質問|設問|問題", re.IGNORECASE)


class Assets(NamedTuple):
    paths: dict[str, str]
    """Files and folders to freeze, each with the reason."""
    pools: dict[str, str]


def find_assets(repo: Repo, files: list[str], links: list[str], lock: Lock) -> Assets:
    """What was frozen, moved or retired before has been decided on, and is not proposed again."""
    decided = {LOCK, *lock.files, *(each.path for each in lock.retired)}
    fresh = [
        path for path in files if nfc(path) not in decided and is_lockable(path) and not lock.set_closed_to(nfc(path))
    ]
    facts = {path: _declared(repo, path) for path in fresh}
    paths = {path: reason for path in fresh if (reason := _marked(facts[path]))}
    for folder in _golden_folders(files):
        inside = [path for path in (*files, *links) if is_under(path, folder)]
        members = [path for path in inside if path in facts and not _ABOUT.fullmatch(posixpath.basename(path))]
        if members == inside:
            paths = {path: reason for path, reason in paths.items() if not is_under(path, folder)}
            paths[folder] = (
                f"a folder named {posixpath.basename(folder)}: {count(len(members), 'file')}, as a closed set"
            )
        else:
            paths = dict.fromkeys(members, f"it lies in {folder}") | paths
    frozen = [path for path in fresh if path in paths or any(folder in paths for folder in parents(path))]
    pools = {path: reason for path in frozen if (reason := _pool(repo, path, facts[path]))}
    return Assets(dict(sorted(paths.items())), pools)


def _declared(repo: Repo, path: str) -> dict[str, Any]:
    """What a file says about itself, in its front matter or top-level keys. Its prose does not count."""
    if not re.search(r"""(?im)^\s*["']?(?:asset_type|status)["']?\s*:.*(?:golden|frozen|凍結)""", head(repo, path)):
        return {}
    value = parsed(repo, path)
    return value if isinstance(value, dict) else {}


def _marked(facts: dict[str, Any]) -> str | None:
    kind, status = facts.get("asset_type"), facts.get("status")
    if isinstance(kind, str) and "golden" in kind.lower():
        return f"its asset_type is {show(kind)}"
    return (
        f"its status is {show(status)}" if isinstance(status, str) and re.match(r"(?i)frozen\b|凍結", status) else None
    )


def _golden_folders(files: list[str]) -> list[str]:
    """The outermost folders with such a name, unless they are source code."""
    named = {folder for path in files for folder in parents(path) if _FOLDER.fullmatch(posixpath.basename(folder))}
    named -= {folder for path in files if path.endswith(_CODE) for folder in parents(path)}
    return sorted(folder for folder in named if named.isdisjoint(parents(folder)))


def _pool(repo: Repo, path: str, facts: dict[str, Any]) -> str | None:
    """Any text has lines and many documents have a numbered list, so being readable as a pool is not enough."""
    suffix = posixpath.splitext(path)[1].lower()
    named = _SAYS_QUESTIONS.search(f"{'/'.join(path.split('/')[-2:])} {facts.get('asset_type', '')}")
    structured = suffix not in (".md", ".markdown", ".txt")
    if suffix not in _POOL_SUFFIXES or (structured and not named and not _HAS_FIELD.search(head(repo, path))):
        return None
    try:
        questions = read_pool(repo, path)
    except InputError:
        return None
    asked = sum(
        bool(re.match("[QqＱ問]", str(each.id)) or each.text.endswith(("?", "？", "ください。", "か。")))
        for each in questions
    )
    return count(len(questions), "question") if named or structured or 2 * asked > len(questions) else None
