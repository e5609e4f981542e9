"""llm-params: sampling parameters are within policy."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from goldgate.core.errors import GoldgateError
from goldgate.core.findings import Finding, Report, from_input_error, warning
from goldgate.core.globs import glob_match
from goldgate.core.quoting import did_you_mean, show
from goldgate.params.policy import Policy, is_pattern
from goldgate.params.sources import Source, candidates, is_covered, survey


class Blamed(NamedTuple):
    """A finding with the files that decide it."""

    finding: Finding
    files: frozenset[str]


def audit(root: str, policy: Policy) -> Report:
    # git sets this variable for the hooks of every `git commit`, and nothing sets it for a manual run.
    if "GIT_INDEX_FILE" not in os.environ:
        paths = candidates(root, policy)
        return _judge(root, policy, paths, survey(root, policy, paths), committing=False)
    from goldgate.core.git import Repo

    repo = Repo()
    changes = repo.staged_changes()
    covered = any(is_covered(policy, path) for path in changes)
    if not covered and not policy.files:
        return Report(0, [])
    paths = repo.tracked()
    sources = survey(root, policy, paths)
    if not covered and all(changes.isdisjoint(source.reads) for source in sources):
        return Report(0, [])
    return _judge(root, policy, paths, sources, committing=True)


def require_sources(policy: Policy, sources: list[Source]) -> None:
    if not sources:
        hint = "A gate is a folder beside the policy with a prompt.meta.yaml; other files are selected by its `files`."
        raise GoldgateError(f"{policy.path} covers no gate and no file, so there is nothing to check", hint)


def _judge(root: str, policy: Policy, paths: list[str], sources: list[Source], committing: bool) -> Report:
    require_sources(policy, sources)
    blamed = [Blamed(finding, source.reads) for source in sources for finding in _source_findings(policy, source)]
    code = [path for path in sorted(set(paths)) if any(glob_match(glob, path) for glob in policy.fallback_files)]
    code = [path for path in code if os.path.isfile(os.path.join(root, path))]
    if code:
        from goldgate.params.fallbacks import fallback_findings

        blamed += (Blamed(*each) for each in fallback_findings(root, policy, code, sources))
    blamed += (Blamed(finding, frozenset()) for finding in _unused(policy, sources, code))
    if any(each.finding.severity == "error" for each in blamed):
        from goldgate.params.bypass import apply_bypass

        findings = apply_bypass(root, policy, blamed, committing)
    else:
        findings = [each.finding for each in blamed]
    return Report(len(sources) + len(code), list({finding[:4]: finding for finding in findings}.values()))


def _source_findings(policy: Policy, source: Source) -> Iterator[Finding]:
    from goldgate.params.drift import drift

    if source.fault:
        yield from_input_error(source.fault)
        return
    gate_entries = policy.gate_entries(source.gate) if source.gate else []
    file_entries = policy.file_entries(source.path)
    if source.gate and not gate_entries and not file_entries:
        message = f"the policy does not name the gate {source.gate}, so its parameters are not checked"
        hint = f"Add it to `gates` in {policy.path}."
        yield warning("unknown-gate", source.sets[0].place, message, hint, gate=source.gate)
    for found in source.sets:
        yield from drift(source, found, policy.rules(gate_entries, file_entries), policy.path)


def _unused(policy: Policy, sources: list[Source], code: list[str]) -> Iterator[Finding]:
    gates = [source.gate for source in sources if source.gate]
    used = {key for gate in gates for key in policy.gate_entries(gate)}
    unused: list[tuple[tuple[str | int, ...], str, str]] = [
        (("gates", key), key, "no gate" + ("" if is_pattern(key) else did_you_mean(key, gates)))
        for key in policy.gates
        if key not in used
    ]
    used = {key for path in {path for source in sources for path in source.reads} for key in policy.file_entries(path)}
    unused += [(("files", key), key, "no file") for key in policy.files if key not in used]
    unused += [
        (("fallbacks", "files", index), glob, "no file")
        for index, glob in enumerate(policy.fallback_files)
        if not any(glob_match(glob, path) for path in code)
    ]
    for keys, entry, what in unused:
        message = f"the entry {show(entry)} matches {what}"
        yield warning("unused-rule", policy.place(*keys), message, "Correct it, or remove it.", entry=entry)
