"""``[skip-llm-audit]``: waiving one change, in the open."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from goldgate.core.commits import Commit, commits
from goldgate.core.findings import Finding, Place, in_order, warning
from goldgate.core.git import Repo
from goldgate.core.quoting import count
from goldgate.params.policy import Policy

FLAG = "[skip-llm-audit]"
_TOLERATED_PER_MONTH = 3


class _Waiver(NamedTuple):
    commit: Commit
    touched: set[str] | None
    """None if the clone is too shallow to tell."""
    edited_since: set[str]


def apply_bypass(
    root: str, policy: Policy, blamed: Sequence[tuple[Finding, frozenset[str]]], committing: bool
) -> list[Finding]:
    """Replace the errors that a bypass covers with one warning, and tell how to bypass any that are left."""
    findings = [finding for finding, _ in blamed]
    if not os.path.exists(os.path.join(root, ".git")):
        return findings
    repo = Repo()
    waiver = None if committing else _waiver(repo)
    if waiver is None:
        return _with_advice(findings, how_to_bypass())
    if waiver.touched is None:
        advice = f"HEAD says {FLAG}, but this clone is too shallow to show what it changed: fetch its parent."
        return _with_advice(findings, advice)
    kept: list[Finding] = []
    waived: list[Finding] = []
    for finding, files in blamed:
        (waived if finding.severity == "error" and _covers(waiver, policy, files) else kept).append(finding)
    if waived:
        kept.append(_skipped(repo, policy, waiver.commit, waived))
    return _with_advice(kept, how_to_bypass())


def how_to_bypass(windows: bool = os.name == "nt") -> str:
    commit = f'git commit -m "… {FLAG}"'
    form = f"$env:SKIP='llm-params'; {commit}; Remove-Item Env:SKIP" if windows else f"SKIP=llm-params {commit}"
    return f"In an emergency: {form}"


def _with_advice(findings: list[Finding], advice: str) -> list[Finding]:
    findings = in_order(findings)
    last = max((index for index, finding in enumerate(findings) if finding.severity == "error"), default=None)
    if last is not None:
        findings[last] = findings[last]._replace(hint=f"{findings[last].hint} {advice}")
    return findings


def _covers(waiver: _Waiver, policy: Policy, files: frozenset[str]) -> bool:
    deciding = files | {policy.path}
    return not deciding.isdisjoint(waiver.touched or ()) and deciding.isdisjoint(waiver.edited_since)


def _waiver(repo: Repo) -> _Waiver | None:
    if repo.head is None:
        return None
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        tip = commits(repo, [end], most=1)[0].id
        base = repo.merge_base(start, tip)
        revisions = [tip, f"^{start}"]
    else:
        head = commits(repo, [repo.head], most=1)[0]
        tip, base = head.id, next(iter(head.parents), None)
        revisions = [tip, f"^{base}"] if base else [tip]
    flagged = commits(repo, revisions, saying=FLAG, most=1)
    if not flagged:
        return None
    # At the edge of a shallow clone a commit seems to have no parent, and so to have touched everything.
    touched = None if base is None and repo.shallow else repo.changed_between(base, tip)
    return _Waiver(flagged[0], touched, repo.uncommitted() | repo.changed_between(tip, repo.head))


def bypasses_per_month(repo: Repo) -> Counter[str]:
    """Count by the month of the commit, in local time. A merge that only repeats its branch's flag is not one more."""
    flagged = commits(repo, [repo.head], saying=FLAG) if repo.head else []
    return Counter(
        _month(commit.time)
        for commit in flagged
        if len(commit.parents) < 2 or not commits(repo, [*commit.parents[1:], f"^{commit.parents[0]}"], saying=FLAG)
    )


def _month(seconds: float) -> str:
    return time.strftime("%Y-%m", time.localtime(seconds))


def _skipped(repo: Repo, policy: Policy, commit: Commit, waived: list[Finding]) -> Finding:
    number = bypasses_per_month(repo)[_month(time.time())]
    paths = sorted({finding.place.path for finding in waived})
    message = (
        f"{FLAG} in commit {commit.id[:10]} waives {count(len(waived), 'error')} in {', '.join(paths[:5])}"
        f"{' and more' if len(paths) > 5 else ''}; bypasses this month: {'at least ' if repo.shallow else ''}{number}"
    )
    if number > _TOLERATED_PER_MONTH:
        message += f". That is more than {_TOLERATED_PER_MONTH}: review the policy"
    hint = "The next commit is audited again. Correct the values, or the policy, before then."
    return warning("audit-skipped", Place(policy.path), message, hint, commit=commit.id, count=number, waived=paths)
