"""The hooks that ``.pre-commit-config.yaml`` lists."""

import posixpath
from typing import Any, NamedTuple

from goldgate.core.document import KeyPath, value_at

CONFIG = ".pre-commit-config.yaml"

OUR_HOOKS = ("f4-schema", "llm-params", "golden-leak", "golden-lock")
"""In the order in which they should run. The lock comes last, after every hook that could change a file."""

Hook = dict[str, Any]


class ListedHook(NamedTuple):
    keys: KeyPath
    id: str
    settings: Hook


def listed_hooks(config: Any) -> list[ListedHook]:
    """The hooks of a parsed configuration, in order. Whatever has another shape is passed over."""
    found = []
    for repo_number, repo in enumerate(_list_at(config, "repos")):
        for hook_number, hook in enumerate(_list_at(repo, "hooks")):
            if isinstance(hook, dict) and isinstance(hook.get("id"), str):
                found.append(ListedHook(("repos", repo_number, "hooks", hook_number), hook["id"], hook))
    return found


def configured_policy(config: Any) -> str | None:
    """The policy that the llm-params hook is given, if it is not the default."""
    words = []
    for hook in listed_hooks(config):
        arguments = hook.settings.get("args")
        if hook.id != "llm-params" or not isinstance(arguments, list):
            continue
        for argument in map(str, arguments):
            words += argument.split("=", 1) if argument.startswith("--") else [argument]
    if "--policy" not in words[:-1]:
        return None
    return posixpath.normpath(words[words.index("--policy") + 1])


def _list_at(mapping: Any, key: str) -> list[Any]:
    value = value_at(mapping, (key,))
    return value if isinstance(value, list) else []
