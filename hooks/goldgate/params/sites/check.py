"""The scanned files against the policy."""

from collections.abc import Collection, Iterator

from goldgate.core.errors import InputError
from goldgate.core.findings import Finding, Place
from goldgate.core.globs import glob_match
from goldgate.core.paths import nfc
from goldgate.core.quoting import did_you_mean, show
from goldgate.params.change import TracedFinding
from goldgate.params.conditions import ParamRule
from goldgate.params.drift import Subject, absence_finding, value_findings
from goldgate.params.model_checks import model_findings
from goldgate.params.policy import Policy
from goldgate.params.rules import PARSE_ERROR, UNKNOWN_SITE, UNUSED_RULE
from goldgate.params.sites.entries import Scan, is_name, path_of
from goldgate.params.sites.site import ScannedFile, Site


def site_findings(policy: Policy, scan: Scan, files: list[ScannedFile]) -> Iterator[TracedFinding]:
    for file in files:
        if file.sites or file.mentions or file.errors or file.scopes:
            for finding in _once_per_place(_file_findings(policy, scan, file)):
                yield TracedFinding(finding, file.refers_to | {file.path})


def unreadable_finding(error: InputError, *, blocks: bool) -> Finding:
    finding = PARSE_ERROR.from_error(error)
    if blocks:
        return finding
    message = f"{error.cause}; sampling parameters there are not checked"
    hint = "Correct the file at this place, or add it to `exclude` in the policy's `scan`."
    return finding._replace(severity="warning", message=message, hint=hint)


def _file_findings(policy: Policy, scan: Scan, file: ScannedFile) -> Iterator[Finding]:
    names = scan.names_in(file.path)
    for error in file.errors:
        yield unreadable_finding(error, blocks=bool(names) or file.path in scan.sites)

    for name, entry in names.items():
        if name in file.scopes:
            yield from _named_findings(file, Subject(name, name, policy.path), scan.sites[entry])

    covered = []
    uncovered = []
    for site in file.sites:
        globs = scan.globs_for(file.path, site.name)
        rules = [rule for glob in globs for rule in scan.sites[glob]]
        yield from _glob_findings(site, Subject(site.name, site.name, policy.path), rules)
        (covered if globs or site.name in names else uncovered).append(site)
    covered += [mention for mention in file.mentions if mention.name in names]
    yield from _unknown_sites(policy, file, covered, uncovered)

    for site in (*file.sites, *file.mentions):
        subject = Subject(site.name, site.name, policy.path)
        yield from model_findings(policy.models, subject, site.param_set, {**site.others, **site.beside})


def _named_findings(file: ScannedFile, subject: Subject, rules: list[ParamRule]) -> Iterator[Finding]:
    for rule in rules:
        values = file.values(subject.name, rule.parameter)
        for param in values:
            yield from value_findings(subject, rule, param)
        # A cell that does not parse may be the one that writes it.
        if not values and not rule.admits(None) and not file.errors:
            places = [site.param_set.place for site in file.sites if site.name == subject.name]
            place = places[0] if places else file.scopes[subject.name]
            yield absence_finding(subject, rule, place, ", or the provider's default applies")


def _glob_findings(site: Site, subject: Subject, rules: list[ParamRule]) -> Iterator[Finding]:
    for rule in rules:
        if param := site.written(rule.parameter):
            yield from value_findings(subject, rule, param)


def _unknown_sites(policy: Policy, file: ScannedFile, covered: list[Site], uncovered: list[Site]) -> Iterator[Finding]:
    """A constant and the call that it is given to are two sites with one literal, and one entry covers both."""
    judged = {place for site in covered for place in _places(site)}
    reported = set()
    for site in uncovered:
        name = file.path if file.is_prompt_file else site.name
        sets_something = bool(site.param_set.params) if file.is_prompt_file else not _places(site) <= judged
        if name in reported or not sets_something:
            continue
        reported.add(name)
        message = f"no entry of the policy covers {name}, so its parameters are not checked"
        section = "files" if file.is_prompt_file else "sites"
        hint = f"Add {show(name, 400)} to `{section}` in {policy.path}, or the file to `exclude` in its `scan`."
        yield UNKNOWN_SITE.finding(site.param_set.place, message, hint, {"gate": name})


def _places(site: Site) -> set[Place]:
    params = site.param_set.params
    return {params[name].place for name in params.keys() - site.passed_on - {"model"}}


def _once_per_place(findings: Iterator[Finding]) -> Iterator[Finding]:
    """One literal that breaks one rule is reported once, however many sites it reaches."""
    seen = set()
    for finding in findings:
        data = [(key, str(value)) for key, value in finding.data.items() if key != "gate"]
        identity = finding.rule.id, finding.place, tuple(data) or finding.message
        if identity not in seen:
            seen.add(identity)
            yield finding


def unused_names(policy: Policy, scan: Scan, files: list[ScannedFile], only: Collection[str] | None) -> Iterator[Finding]:
    """The entries that name a site whose scope is gone. If only some paths were scanned, just those in them."""
    by_path = {nfc(file.path): file for file in files}
    looked_at = None if only is None else set(map(nfc, only))
    for entry in filter(is_name, scan.sites):
        path = nfc(path_of(entry))
        file = by_path.get(path)
        if file is None and (looked_at is None or path in looked_at):
            yield _unused(policy, entry, "no site: its file is not among the tracked files that `scan` selects")
        elif file and not file.errors and entry not in map(scan.names_in(file.path).get, file.scopes):
            others = [site.name for site in file.sites]
            yield _unused(policy, entry, f"no site{did_you_mean(entry, others)}")


def unused_globs(policy: Policy, scan: Scan, files: list[ScannedFile], paths: list[str]) -> Iterator[Finding]:
    """``files`` must be all that ``scan`` selects, and ``paths`` all that are tracked."""
    used = set()
    for file in files:
        for name in {site.name for site in file.sites} | ({file.path} if file.errors else set()):
            used.update(scan.globs_for(file.path, name))
    for glob in scan.globs:
        if glob not in used:
            yield _unused(policy, glob, "no site")

    for index, glob in enumerate(scan.include):
        if not any(glob_match(glob, path) for path in paths):
            message = f"the entry {show(glob)} matches no tracked file"
            yield UNUSED_RULE.finding(policy.place("scan", "include", index), message, UNUSED_RULE.remedy, {"entry": glob})


def _unused(policy: Policy, entry: str, matches: str) -> Finding:
    message = f"the entry {show(entry, 400)} matches {matches}"
    return UNUSED_RULE.finding(policy.place("sites", entry), message, UNUSED_RULE.remedy, {"entry": entry})
