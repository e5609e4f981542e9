"""The sections of `goldgate status` about sampling parameters."""

import os

from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.core.hookconfig import CONFIG, configured_policy
from goldgate.core.loading import load_document
from goldgate.params.bypass import bypasses_per_month
from goldgate.params.model import COMMON, ParamSet
from goldgate.params.policy import DEFAULT_POLICY, Policy, load_policy
from goldgate.params.redact import redact, show_value
from goldgate.params.sites.check import unknown_sites
from goldgate.params.sites.entries import Scan
from goldgate.params.sites.find import scan_for_policy
from goldgate.params.sources import candidate_paths, read_sources
from goldgate.params.waiver import FLAG


def parameter_sections(repo: Repo, policy_file: str | None) -> dict[str, list[str]]:
    policy_file = policy_file or _configured_policy_file(repo)
    if policy_file or os.path.lexists(repo.file(DEFAULT_POLICY)):
        sections = _source_sections(repo, policy_file)
    else:
        sections = {"Gates": [f"there is no policy at {DEFAULT_POLICY}"]}

    newest_first = sorted(bypasses_per_month(repo).items(), reverse=True)
    sections[f"Bypasses with {FLAG}"] = [f"{month}  {number}" for month, number in newest_first]
    return sections


def _configured_policy_file(repo: Repo) -> str | None:
    try:
        config = load_document(repo.file(CONFIG), CONFIG).value
    except InputError:
        return None
    path = configured_policy(config)
    return repo.file(path) if path else None


def _source_sections(repo: Repo, policy_file: str | None) -> dict[str, list[str]]:
    policy = load_policy(repo.root, policy_file)
    sections: dict[str, list[str]] = {"Gates": []}
    paths = candidate_paths(repo.root, repo, policy)
    for source in read_sources(repo.root, policy, paths):
        lines = sections.setdefault("Gates" if source.gate else "Prompt files", [])
        if source.error:
            lines.append(f"{source.gate or source.path}  unreadable: {source.error.cause}")
        for param_set in source.sets:
            lines.append(f"{source.name(param_set)}  {_common_values(param_set)}")
    if policy.scan:
        sections |= _site_section(repo, policy, policy.scan)
    return sections


def _site_section(repo: Repo, policy: Policy, scan: Scan) -> dict[str, list[str]]:
    """What is not guarded comes first, since a long section is cut short."""
    unguarded = []
    guarded = []
    for file in scan_for_policy(repo.root, repo, policy):
        unguarded += [f"{file.path}  unreadable: {error.cause}" for error in file.errors]
        unknown = unknown_sites(scan, file)
        for site in file.sites:
            line = f"{site.name}  {_common_values(site.written_here)}"
            if site in unknown:
                unguarded.append(f"(no entry) {line}")
            else:
                guarded.append(line)
    return {"Sites": list(dict.fromkeys(unguarded + guarded))}


def _common_values(param_set: ParamSet) -> str:
    values = []
    for name in COMMON:
        if name in param_set.params:
            value = redact(name, param_set.params[name].value)
            values.append(f"{name}={show_value(value)}")
    return " ".join(values) or "no parameters"
