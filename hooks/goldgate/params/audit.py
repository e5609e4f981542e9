"""llm-params: sampling parameters are within policy."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from goldgate.core.errors import GoldgateError
from goldgate.core.files import may_be_file
from goldgate.core.filetypes import SOURCE_CODE, file_type
from goldgate.core.findings import Finding, Place, Report
from goldgate.core.git import Repo
from goldgate.core.paths import is_work_tree
from goldgate.core.quoting import did_you_mean, show
from goldgate.params.change import Change, TracedFinding
from goldgate.params.links import changes_any
from goldgate.params.policy import Policy, is_pattern
from goldgate.params.rules import PARSE_ERROR, UNKNOWN_GATE, UNKNOWN_SITE, UNUSED_RULE
from goldgate.params.sources import (
    Source,
    candidate_paths,
    changes_covered,
    changes_sources,
    committed_paths,
    read_sources,
    require_sources,
)

if TYPE_CHECKING:
    from goldgate.params.sites.entries import Scan

_STRICT_RULES = (UNKNOWN_GATE, UNKNOWN_SITE, UNUSED_RULE)


class _Prompts(NamedTuple):
    """The gates and selected files, and the paths among which they were found."""

    sources: list[Source]
    paths: list[str]


def audit(root: str, repo: Repo, policy: Policy, change: Change, *, strict: bool = False) -> Report:
    """Check all that the policy covers, or while a commit is being made, what that commit can have changed.

    ``root`` need not be a work tree. If it is none, ``repo`` is not used.
    """
    staged = repo.staged_changes() if change.committing else None
    checked = 0
    traced: list[TracedFinding] = []
    if prompts := _read_prompts(root, repo, policy, staged):
        if policy.scan is None:
            require_sources(policy, prompts.sources)
        code_paths = _code_paths(root, policy, prompts.paths)
        checked += len(prompts.sources) + len(code_paths)
        traced += _prompt_findings(root, policy, prompts.sources, code_paths)

    if policy.scan and (staged is None or _reaches_the_scan(root, policy, policy.scan, staged)):
        from goldgate.params.sites.audit import audit_sites

        is_whole = staged is None or changes_any(root, staged, [policy.path])
        scanned, findings = audit_sites(root, repo, policy, policy.scan, None if is_whole else staged)
        checked += scanned
        traced += findings
        if is_whole and not checked:
            hint = "Correct its globs, or `git add` the files: only tracked ones are scanned."
            raise GoldgateError(f"the scan of {policy.path} selects no file, so there is nothing to check", hint)

    if strict:
        traced = [found._replace(finding=_as_strict(found.finding)) for found in traced]
    return _report(root, repo, policy, change, checked, traced)


def _read_prompts(root: str, repo: Repo, policy: Policy, staged: set[str] | None) -> _Prompts | None:
    """None if a commit is being made that touches none of them, nor the policy."""
    if staged is None:
        paths = candidate_paths(root, repo, policy)
        return _Prompts(read_sources(root, policy, paths), paths)

    touches_covered = changes_covered(root, policy, staged)
    if not touches_covered and (not policy.files or _only_edits_code(root, staged)):
        return None

    # A selected file may refer to a staged one, which only reading it shows.
    paths = committed_paths(root, repo, policy)
    sources = read_sources(root, policy, paths)
    if not touches_covered and not changes_sources(root, sources, staged):
        return None
    return _Prompts(sources, paths)


def _only_edits_code(root: str, staged: set[str]) -> bool:
    """Of a script that a prompt file refers to, nothing matters but that it exists."""
    return all(file_type(path) in SOURCE_CODE and os.path.isfile(os.path.join(root, path)) for path in staged)


def _reaches_the_scan(root: str, policy: Policy, scan: "Scan", staged: set[str]) -> bool:
    return any(map(scan.selects, staged)) or changes_any(root, staged, [policy.path])


def _prompt_findings(root: str, policy: Policy, sources: list[Source], code_paths: list[str]) -> list[TracedFinding]:
    from goldgate.params.typos import typo_findings

    traced = []
    for source in sources:
        for finding in _source_findings(policy, source):
            traced.append(TracedFinding(finding, source.depends_on))

    if code_paths:
        from goldgate.params.fallbacks import fallback_findings

        traced += fallback_findings(root, policy, code_paths, sources)

    traced += map(TracedFinding, _unused_gate_entries(policy, sources))
    traced += map(TracedFinding, _unused_file_entries(policy, sources))
    traced += map(TracedFinding, _unused_fallback_globs(policy, code_paths))
    traced += map(TracedFinding, typo_findings(policy))
    return traced


def _as_strict(finding: Finding) -> Finding:
    return finding._replace(severity="error") if finding.rule in _STRICT_RULES else finding


def _report(root: str, repo: Repo, policy: Policy, change: Change, checked: int, traced: list[TracedFinding]) -> Report:
    findings = [found.finding for found in traced]
    advice = None
    if any(finding.is_error for finding in findings) and is_work_tree(root):
        from goldgate.params.bypass import apply_bypass

        findings, advice = apply_bypass(repo, policy, change, traced)
    return Report(checked, _without_repeats(findings), advice)


def _code_paths(root: str, policy: Policy, paths: list[str]) -> list[str]:
    """The files in which to look for fallbacks."""
    matching = {path for path in paths if policy.is_fallback_file(path)}
    return [path for path in sorted(matching) if may_be_file(os.path.join(root, path))]


def _source_findings(policy: Policy, source: Source) -> Iterator[Finding]:
    from goldgate.params.drift import Subject, drift_findings
    from goldgate.params.ignored import ignored_findings

    if source.error:
        yield PARSE_ERROR.from_error(source.error)
        return

    gate_entries = policy.gate_entries(source.gate) if source.gate else []
    file_entries = policy.file_entries(source.path)
    if source.gate and not gate_entries and not file_entries:
        message = f"the policy does not name the gate {source.gate}, so its parameters are not checked"
        hint = f"Add it to `gates` in {policy.path}."
        yield UNKNOWN_GATE.finding(source.sets[0].place, message, hint, {"gate": source.gate})

    rules = policy.rules(gate_entries, file_entries)
    for param_set in source.sets:
        subject = Subject(source.name(param_set), source.gate or source.path, policy.path)
        yield from ignored_findings(subject.gate, param_set)
        yield from drift_findings(subject, param_set, rules)
        if policy.models:
            from goldgate.params.model_checks import model_findings

            yield from model_findings(policy.models, subject, param_set)


def _unused_gate_entries(policy: Policy, sources: list[Source]) -> Iterator[Finding]:
    gates = [source.gate for source in sources if source.gate]
    used = set()
    for gate in gates:
        used.update(policy.gate_entries(gate))

    for entry in policy.gates:
        if entry not in used:
            suggestion = "" if is_pattern(entry) else did_you_mean(entry, gates)
            yield _unused(policy.place("gates", entry), entry, f"no gate{suggestion}")


def _unused_file_entries(policy: Policy, sources: list[Source]) -> Iterator[Finding]:
    paths: set[str] = set()
    for source in sources:
        paths.update(source.depends_on)
    used = set()
    for path in paths:
        used.update(policy.file_entries(path))

    for entry in policy.files:
        if entry not in used:
            yield _unused(policy.place("files", entry), entry, "no file")


def _unused_fallback_globs(policy: Policy, code_paths: list[str]) -> Iterator[Finding]:
    for index, glob in enumerate(policy.fallback_files):
        if not any(policy.project.matches(glob, path) for path in code_paths):
            yield _unused(policy.place("fallbacks", "files", index), glob, "no file")


def _unused(place: Place, entry: str, matches: str) -> Finding:
    message = f"the entry {show(entry)} matches {matches}"
    return UNUSED_RULE.finding(place, message, UNUSED_RULE.remedy, {"entry": entry})


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Two entries with the same rule, or two files that refer to one broken file, give the same finding twice."""
    unique = {}
    for finding in findings:
        unique[finding.rule.id, finding.place, finding.message] = finding
    return list(unique.values())
