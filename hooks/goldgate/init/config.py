"""What init changes in ``.pre-commit-config.yaml``: it adds our hooks, and keeps fixers off the frozen files."""

import re

from goldgate.core.document import value_at
from goldgate.core.errors import InputError
from goldgate.core.hookconfig import CONFIG, OUR_HOOKS, Hook, configured_policy, listed_hooks
from goldgate.init.yamledit import ConfigText, hook_lines, repo_lines

_FIXERS = frozenset(
    "trailing-whitespace end-of-file-fixer mixed-line-ending fix-byte-order-marker pretty-format-json sort-simple-yaml "
    "file-contents-sorter double-quote-string-fixer prettier biome-check biome-format dprint markdownlint "
    "markdownlint-fix markdownlint-cli2 markdownlint-cli2-fix mdformat rumdl rumdl-fmt textlint doctoc blacken-docs "
    "yamlfmt yamlfix pretty-format-yaml codespell typos remove-crlf remove-tabs insert-license fix-smartquotes "
    "fix-ligatures fix-spaces nbstripout black black-jupyter isort ruff "
    "ruff-check ruff-format autopep8 pyupgrade".split()
)
"""The ids of well-known hooks that rewrite files."""


class Config:
    def __init__(self, text: str) -> None:
        self._file = ConfigText(text)
        repos = value_at(self._file.value, ("repos",))
        if not isinstance(self._file.value, dict | None) or not isinstance(repos, list | None):
            raise InputError(CONFIG, "has no list of repos", 1, 1, "Run `pre-commit migrate-config`.")

    @property
    def text(self) -> str:
        return self._file.text

    @property
    def policy(self) -> str | None:
        return configured_policy(self._file.value)

    def has(self, hook_id: str) -> bool:
        return any(hook.id == hook_id for hook in listed_hooks(self._file.value))

    def has_any_of_ours(self) -> bool:
        return any(self.has(hook_id) for hook_id in OUR_HOOKS)

    def keep_fixers_off(self, names: list[str], pattern: str) -> list[str]:
        """Add ``pattern`` to the ``exclude`` of each fixer that could see one of these files, and return their ids."""
        config = self._file.value
        changed = []
        for hook in listed_hooks(config):
            if hook.id in _FIXERS and any(_selects(config, name) and _selects(hook.settings, name) for name in names):
                self._file.extend_exclude(hook.keys, pattern)
                changed.append(hook.id)
        return changed

    def add_hooks(self, hooks: list[Hook], url: str, revision: str) -> None:
        """Join goldgate's entry if there is one; else append one."""
        if self.has_any_of_ours():
            for hook in hooks:
                self._insert_among_ours(hook)
            return

        lines = repo_lines(url, revision, hooks)
        entry = {"repo": url, "rev": revision, "hooks": hooks}
        if repos := value_at(self._file.value, ("repos",)):
            self._file.insert_item(("repos",), len(repos), lines, entry)
        else:
            self._file.start_repos(lines, entry)

    def _insert_among_ours(self, hook: Hook) -> None:
        """Before the first of ours that should run later; else at the end of the list that has the last of ours."""
        ours = [listed for listed in listed_hooks(self._file.value) if listed.id in OUR_HOOKS]
        later = [listed for listed in ours if OUR_HOOKS.index(listed.id) > OUR_HOOKS.index(hook["id"])]
        if later:
            list_keys = later[0].keys[:-1]
            index = int(later[0].keys[-1])
        else:
            list_keys = ours[-1].keys[:-1]
            index = len(value_at(self._file.value, list_keys))
        self._file.insert_item(list_keys, index, hook_lines(hook), hook)


def _selects(settings: Hook, name: str) -> bool:
    """Whether the ``files`` and ``exclude`` of a hook, or of the whole configuration, let this file through."""
    try:
        included = re.search(settings.get("files", ""), name)
        excluded = re.search(settings.get("exclude", "^$"), name)
    except (re.error, TypeError):
        return False
    return bool(included) and not excluded
