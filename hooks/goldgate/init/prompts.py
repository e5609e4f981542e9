"""Which tracked files set sampling parameters, and a policy that holds them to today's values."""

import json
import math
import posixpath
import re
from collections import Counter
from typing import Any, NamedTuple

from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.init.sniff import head
from goldgate.params.formats.detect import UnknownFormatError, read_prompt_file
from goldgate.params.formats.llm_params import KEY, read_gate
from goldgate.params.formats.nodes import Files
from goldgate.params.model import ParamSet, same
from goldgate.params.policy import DEFAULT_POLICY
from goldgate.params.sources import GATE_FILES

_SAMPLING = ("temperature", "top_p", "top_k", "seed", "sampling_n")
_SURE_NAME = re.compile(
    r"\.prompty?$|[._]prompt\.ya?ml$|promptfooconfig[^/]*\.(?:ya?ml|json)$|generation_config\.json$"
)
_SURE_KEY = re.compile(r"\b(?:litellm_params|execution_settings|modelParameters|generation_kwargs|llm_params)\b")
_WORTH_READING = re.compile(r"temperature|top_?[pk]|seed|^(?:include|base):", re.IGNORECASE | re.MULTILINE)


class Prompts(NamedTuple):
    policy_path: str
    policy: str | None
    """The draft; None if there is a policy already, or nothing to hold to one."""
    found: dict[str, str]
    unreadable: dict[str, str]


def find_prompts(repo: Repo, files: list[str]) -> Prompts:
    name = posixpath.basename(DEFAULT_POLICY)
    existing = [path for path in (DEFAULT_POLICY, *files, *repo.untracked()) if posixpath.basename(path) == name]
    if policy := next((path for path in existing if head(repo, path)), None):
        return Prompts(policy, None, {policy: "an existing policy, which is left as it is"}, {})
    homes = Counter(_gates_folder(path) for path in files if _gates_folder(path) is not None)
    folder = posixpath.dirname(DEFAULT_POLICY)
    if homes and folder not in homes:
        folder = homes.most_common(1)[0][0] or ""
    reader, found, unreadable = Files(repo.root), {}, {}
    draft: dict[str, dict[str, Any]] = {"gates": {}, "files": {}}
    for path in files:
        is_gate = _gates_folder(path) == folder
        try:
            sets = _gate_sets(reader, path) if is_gate else _prompt_sets(repo, reader, path)
        except InputError as fault:
            unreadable[path] = fault.message
            continue
        if sets:
            found[path] = "a gate" if is_gate else f"the {sets[0].format} format"
            draft["gates" if is_gate else "files"][path.split("/")[-2] if is_gate else path] = _rules(sets, is_gate)
    return Prompts(posixpath.join(folder, name), _text(draft) if found else None, found, unreadable)


def _gates_folder(path: str) -> str | None:
    folder, name = posixpath.split(path)
    return posixpath.dirname(folder) if folder and name in GATE_FILES else None


def _gate_sets(reader: Files, path: str) -> list[ParamSet]:
    root = reader.start(path)
    return [read_gate(root)] if root.has(KEY) else []


def _prompt_sets(repo: Repo, reader: Files, path: str) -> list[ParamSet]:
    """Many files have `providers` or `model`. One counts if its name or a key is unmistakable, or it does sample."""
    named = bool(_SURE_NAME.search(path))
    if not named and posixpath.splitext(path)[1].lower() not in ("", ".yaml", ".yml", ".json", ".md"):
        return []
    text = head(repo, path)
    keyed = bool(_SURE_KEY.search(text))
    if not (named or keyed or _WORTH_READING.search(text)):
        return []
    try:
        sets = read_prompt_file(path, reader)
    except InputError as fault:
        if isinstance(fault, UnknownFormatError) or not (
            named or (keyed and path.endswith((".yaml", ".yml", ".json")))
        ):
            return []
        raise
    return sets if named or keyed or any(name in each.params for each in sets for name in _SAMPLING) else []


def _rules(sets: list[ParamSet], is_gate: bool) -> dict[str, Any]:
    """Today's values. The lack of a temperature is held too, and in a gate the lack of a seed."""
    rules = {}
    for name in _SAMPLING:
        params = [each.params.get(name) for each in sets]
        values = [param.value if param else None for param in params]
        wanted = any(params) or name == "temperature" or (is_gate and name == "seed")
        doubtful = any(param.unresolved if param else each.open_ended for param, each in zip(params, sets, strict=True))
        if wanted and not doubtful and all(map(_is_literal, values)):
            distinct = [value for at, value in enumerate(values) if not any(same(value, each) for each in values[:at])]
            rules[name] = distinct[0] if len(distinct) == 1 else {"one_of": distinct}
    return rules


def _is_literal(value: Any) -> bool:
    return math.isfinite(value) if isinstance(value, float) else not isinstance(value, dict | list)


def _text(draft: dict[str, dict[str, Any]]) -> str:
    sections = ['  "version": 1']
    for name, entries in draft.items():
        lines = [f"    {json.dumps({key: rules}, ensure_ascii=False)[1:-1]}" for key, rules in entries.items()]
        sections += [f'  "{name}": {{\n' + ",\n".join(lines) + "\n  }"] if lines else []
    return "{\n" + ",\n".join(sections) + "\n}\n"
