"""Those of our hooks that a change to ``.pre-commit-config.yaml`` removes or narrows."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from goldgate.core.document import value_at
from goldgate.core.errors import InputError
from goldgate.core.hookconfig import CONFIG, OUR_HOOKS, listed_hooks
from goldgate.core.quoting import show
from goldgate.lock.changes.change import Change
from goldgate.review.snapshot import Snapshot

_Settings = dict[str, Any]

_GIVEN_FILES = ("f4-schema", "golden-leak")
"""The other two run always, and find their files themselves."""
_FILE_PATTERNS = ("files", "exclude", "top-level files", "top-level exclude")
_FILE_TYPES = ("types", "types_or", "exclude_types")
_STRICTER_FLAGS = {"--strict", "--require-history", "--paraphrases"}
_ALL_STAGES = ("pre-commit", "pre-merge-commit", "pre-push", "manual")


def hook_changes(old: Snapshot, new: Snapshot) -> list[Change]:
    if old.read(CONFIG) == new.read(CONFIG):
        return []
    try:
        before = old.document(CONFIG)
    except InputError:
        return []
    try:
        after = new.document(CONFIG)
    except InputError as error:
        return [Change("hooks", CONFIG, None, f"cannot be read: {error.cause}", {}, weakens=True)]

    paths = [entry.name for entry in new.files]
    changes = []
    for hook in OUR_HOOKS:
        for old_settings, new_settings in zip_longest(_listings(before, hook), _listings(after, hook)):
            if new_settings is None:
                data = {"hook": hook, "change": "removed"}
                changes.append(Change("hooks", CONFIG, None, f"no longer runs {hook}", data, weakens=True))
            elif old_settings is not None:
                changes += _narrowed(hook, old_settings, new_settings, paths)
    return changes


def _listings(config: Any, hook_id: str) -> list[_Settings]:
    """Each listing of the hook, with what the rest of the configuration says about it."""
    skipped = value_at(config, ("ci", "skip"))
    inherited = {
        "top-level files": value_at(config, ("files",)),
        "top-level exclude": value_at(config, ("exclude",)),
        "ci.skip": isinstance(skipped, list) and hook_id in skipped,
    }
    return [inherited | hook.settings for hook in listed_hooks(config) if hook.id == hook_id]


def _narrowed(hook: str, old: _Settings, new: _Settings, paths: Sequence[str]) -> list[Change]:
    changes = []
    for key in old | new:
        before = old.get(key)
        after = new.get(key)
        if before == after or not _narrows(hook, key, before, after, paths):
            continue
        was = "" if before is None else f", and was {show(before)}"
        summary = f"narrows {hook}: {key} is {'unset' if after is None else show(after)}{was}"
        data = {"hook": hook, "change": "narrowed", "key": key, "old": before, "new": after}
        changes.append(Change("hooks", CONFIG, None, summary, data, weakens=True))
    return changes


def _narrows(hook: str, key: str, before: Any, after: Any, paths: Sequence[str]) -> bool:
    """In doubt it does: a reviewer can dismiss a line, but cannot read one that is missing."""
    if key in _FILE_PATTERNS:
        return hook in _GIVEN_FILES and _selects_less(key, before, after, paths)
    if key in _FILE_TYPES:
        return hook in _GIVEN_FILES and after is not None
    if key == "stages":
        return bool(_stages(before) - _stages(after))
    if key == "args":
        return bool(_words(before) - _words(after) or _words(after) - _words(before) - _STRICTER_FLAGS)
    if key in ("always_run", "verbose", "pass_filenames"):
        return after is False
    if key == "ci.skip":
        return bool(after)
    return key == "entry"


def _selects_less(key: str, before: Any, after: Any, paths: Sequence[str]) -> bool:
    """A pattern is taken to be wider only if it lets in a tracked file, and keeps out none that was let in."""
    is_exclude = key.endswith("exclude")
    if after is None:
        return False
    if before is None:
        return True
    try:
        matched_before = set(filter(re.compile(before).search, paths))
        matched_after = set(filter(re.compile(after).search, paths))
    except (re.error, TypeError):
        return True
    return not (matched_after < matched_before if is_exclude else matched_after > matched_before)


def _stages(listed: Any) -> set[str]:
    """``commit``, ``merge-commit`` and ``push`` are the older names."""
    stages = _words(listed) or set(_ALL_STAGES)
    return {stage.removeprefix("pre-") for stage in stages}


def _words(listed: Any) -> set[str]:
    return set(map(str, listed)) if isinstance(listed, list) else set()
