"""Finding and reading everything that the policy covers."""

import os
import posixpath
from typing import NamedTuple

from goldgate.core import progress
from goldgate.core.errors import InputError
from goldgate.core.globs import glob_match
from goldgate.params.model import ParamSet
from goldgate.params.policy import Policy

GATE_FILES = ("prompt.meta.yaml", "prompt.meta.yml")


class Source(NamedTuple):
    """One gate or selected file."""

    path: str
    gate: str | None
    sets: list[ParamSet]
    reads: frozenset[str]
    """It and the files that it refers to."""
    fault: InputError | None = None

    def name(self, found: ParamSet) -> str:
        from goldgate.params.redact import safe_text

        base = self.gate or self.path
        return f"{base} ({safe_text(found.label)})" if found.label else base


def gate_of(policy: Policy, path: str) -> str | None:
    folder, name = posixpath.split(path)
    outer, gate = posixpath.split(folder)
    return gate if name in GATE_FILES and outer == policy.folder and gate else None


def is_covered(policy: Policy, path: str) -> bool:
    is_code = any(glob_match(glob, path) for glob in policy.fallback_files)
    return is_code or path == policy.path or bool(gate_of(policy, path) or policy.file_entries(path))


def candidates(root: str, policy: Policy) -> list[str]:
    """Every path that the policy could cover. Git is asked only where there are globs, to leave out what it ignores."""
    folder = os.path.join(root, policy.folder)
    paths = [posixpath.join(policy.folder, gate, name) for gate in os.listdir(folder) for name in GATE_FILES]
    if not (policy.files or policy.fallback_files):
        return paths
    if not os.path.exists(os.path.join(root, ".git")):
        from goldgate.core.paths import files_below, relative

        return paths + [relative(root, file) for file in files_below(root)]
    from goldgate.core.git import Repo

    repo = Repo()
    return paths + repo.tracked() + repo.untracked()


def survey(root: str, policy: Policy, paths: list[str]) -> list[Source]:
    from goldgate.params.formats.llm_params import KEY, read_gate
    from goldgate.params.formats.nodes import Files

    files = Files(root)
    chosen = [
        path
        for path in sorted(set(paths) - {policy.path})
        if (gate_of(policy, path) or policy.file_entries(path)) and os.path.isfile(os.path.join(root, path))
    ]
    sources = []
    for done, path in enumerate(chosen):
        progress.announce("reading prompt files", done, len(chosen))
        gate, sets, fault = gate_of(policy, path), [], None
        try:
            if gate is None:
                from goldgate.params.formats.detect import read_prompt_file

                sets = read_prompt_file(path, files)
            else:
                top = files.start(path)
                sets = [read_gate(top)]
                if not (top.has(KEY) or sets[0].misspelt or policy.gate_entries(gate) or policy.file_entries(path)):
                    continue  # A prompt without parameters, of which the policy wants nothing.
        except InputError as failure:
            fault = failure
        sources.append(Source(path, gate, sets, frozenset(files.asked), fault))
    return _without_fragments(sources)


def _without_fragments(sources: list[Source]) -> list[Source]:
    """A file in no format of its own is no fault if another one reads it as a part."""
    if not any(source.fault and not source.gate for source in sources):
        return sources
    from goldgate.params.formats.detect import UnknownFormatError

    parts = {path for source in sources if not source.fault for path in source.reads}
    return [each for each in sources if not (isinstance(each.fault, UnknownFormatError) and each.path in parts)]
