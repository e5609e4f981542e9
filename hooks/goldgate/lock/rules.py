"""The rules of golden-lock."""

from goldgate.core.findings import Rule

_MANUAL = "golden-lock.md#rules"

GOLDEN_MODIFIED = Rule(
    id="golden-modified",
    severity="error",
    summary="A frozen file differs from the lock, in the index or in the working tree.",
    remedy="Restore it from git. If a fixer hook changed it, exclude the frozen files from that hook.",
    manual=_MANUAL,
)
GOLDEN_MISSING = Rule(
    id="golden-missing",
    severity="error",
    summary="A frozen file was deleted, or dropped from the index.",
    remedy="Restore it from git, or take it out of the lock with `goldgate retire`.",
    manual=_MANUAL,
)
GOLDEN_MOVED = Rule(
    id="golden-moved",
    severity="error",
    summary="The content of a frozen file is at another path.",
    remedy="Record the move with `goldgate move`.",
    manual=_MANUAL,
)
GOLDEN_ADDED = Rule(
    id="golden-added",
    severity="error",
    summary="A tracked file has appeared in a closed set.",
    remedy="Untrack it. A changed set is a new set, in a new folder.",
    manual=_MANUAL,
)
LOCK_REWRITTEN = Rule(
    id="lock-rewritten",
    severity="error",
    summary="The lock has lost or changed something that an earlier commit recorded in it.",
    remedy="Put it back with `goldgate freeze --restore`, or use `goldgate retire` if the change is meant.",
    manual=_MANUAL,
)
HISTORY_SHALLOW = Rule(
    id="history-shallow",
    severity="warning",
    summary="The clone is shallow, so only a part of the lock's history was checked.",
    remedy="Run `git fetch --unshallow`. In CI, set `fetch-depth: 0` (GitHub Actions) or `GIT_DEPTH: 0` (GitLab).",
    manual=_MANUAL,
)
