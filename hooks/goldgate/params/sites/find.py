"""All the sites of a repository, or those that a policy's ``scan`` selects."""

from collections.abc import Callable, Iterable
from functools import cache

from goldgate.core.git import Repo
from goldgate.core.paths import files_below, is_work_tree, relative
from goldgate.params.policy import Policy
from goldgate.params.sites.scan import Scanner, can_hold_sites
from goldgate.params.sites.site import ScannedFile
from goldgate.params.sources import gate_of


def find_sites(root: str, paths: Iterable[str]) -> list[ScannedFile]:
    """The sites and prompt files among these paths, such as ``repo.tracked()``, whatever any policy says."""
    paths = sorted(paths)
    return Scanner(root, lambda: paths, {}).scan([path for path in paths if can_hold_sites(path)])


def tracked_paths(root: str, repo: Repo) -> list[str]:
    """Outside git, every file."""
    if is_work_tree(root):
        return repo.tracked()
    return [relative(root, file) for file in files_below(root)]


def is_scanned(policy: Policy, path: str) -> bool:
    """A gate, or a file that ``files`` selects, is read in its own format and has no sites."""
    if policy.scan is None or path == policy.path or not can_hold_sites(path):
        return False
    return policy.scan.selects(path) and not gate_of(policy, path) and not policy.file_entries(path)


def scan_for_policy(root: str, repo: Repo, policy: Policy, paths: Iterable[str] | None = None) -> list[ScannedFile]:
    """Scan what the policy selects among ``paths``, or else among all tracked files."""
    scan = policy.scan
    if scan is None:
        return []
    list_paths: Callable[[], list[str]] = cache(lambda: tracked_paths(root, repo))
    selected = [path for path in (list_paths() if paths is None else paths) if is_scanned(policy, path)]
    names = {path: set(named.values()) for path in selected if (named := scan.names_in(path))}
    model_words = policy.models.words if policy.models else []
    return Scanner(root, list_paths, names, model_words).scan(sorted(selected))
