"""llm-params: sampling parameters are within policy."""

import os
from collections.abc import Iterator

from goldgate.core.findings import Finding, Place, Report
from goldgate.core.git import Repo
from goldgate.core.paths import is_work_tree
from goldgate.core.quoting import did_you_mean, show
from goldgate.params.change import Change, TracedFinding
from goldgate.params.policy import Policy, is_pattern
from goldgate.params.rules import PARSE_ERROR, UNKNOWN_GATE, UNUSED_RULE
from goldgate.params.sources import (
    Source,
    candidate_paths,
    changes_covered,
    changes_sources,
    committed_paths,
    read_sources,
    require_sources,
)


def audit(root: str, repo: Repo, policy: Policy, change: Change) -> Report:
    """Check all that the policy covers, unless a commit is being made that touches none of it.

    ``root`` need not be a work tree. If it is none, ``repo`` is not used.
    """
    if not change.committing:
        paths = candidate_paths(root, repo, policy)
        sources = read_sources(root, policy, paths)
        return _judge(root, repo, policy, change, paths, sources)

    staged = repo.staged_changes()
    touches_covered = changes_covered(root, policy, staged)
    if not touches_covered and not policy.files:
        return Report(0, [])

    # A selected file may refer to a staged one, which only reading it shows.
    paths = committed_paths(root, repo, policy)
    sources = read_sources(root, policy, paths)
    if not touches_covered and not changes_sources(root, sources, staged):
        return Report(0, [])
    return _judge(root, repo, policy, change, paths, sources)


def _judge(root: str, repo: Repo, policy: Policy, change: Change, paths: list[str], sources: list[Source]) -> Report:
    require_sources(policy, sources)
    traced = []
    for source in sources:
        for finding in _source_findings(policy, source):
            traced.append(TracedFinding(finding, source.depends_on))

    code_paths = _code_paths(root, policy, paths)
    if code_paths:
        from goldgate.params.fallbacks import fallback_findings

        traced += fallback_findings(root, policy, code_paths, sources)

    traced += map(TracedFinding, _unused_gate_entries(policy, sources))
    traced += map(TracedFinding, _unused_file_entries(policy, sources))
    traced += map(TracedFinding, _unused_fallback_globs(policy, code_paths))

    findings = [finding for finding, _ in traced]
    advice = None
    if any(finding.is_error for finding in findings) and is_work_tree(root):
        from goldgate.params.bypass import apply_bypass

        findings, advice = apply_bypass(repo, policy, change, traced)
    return Report(len(sources) + len(code_paths), _without_repeats(findings), advice)


def _code_paths(root: str, policy: Policy, paths: list[str]) -> list[str]:
    """The files in which to look for fallbacks."""
    matching = {path for path in paths if policy.is_fallback_file(path)}
    return [path for path in sorted(matching) if os.path.isfile(os.path.join(root, path))]


def _source_findings(policy: Policy, source: Source) -> Iterator[Finding]:
    from goldgate.params.drift import drift_findings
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

    yield from ignored_findings(source)
    rules = policy.rules(gate_entries, file_entries)
    for param_set in source.sets:
        yield from drift_findings(source, param_set, rules, policy.path)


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
