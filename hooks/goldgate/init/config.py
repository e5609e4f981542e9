"""Editing ``.pre-commit-config.yaml`` as text, so that its comments and its order survive."""

import json
import re
from typing import Any, NamedTuple

import yaml

from goldgate.core.document import Keys, value_at
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.yamldoc import LOADER, parse_yaml

CONFIG = ".pre-commit-config.yaml"
HOOKS = ("f4-schema", "llm-params", "golden-leak", "golden-lock")
"""In the order in which they are added. The lock comes last, after every hook that could change a file."""

FIXERS = frozenset(
    "trailing-whitespace end-of-file-fixer mixed-line-ending fix-byte-order-marker pretty-format-json sort-simple-yaml "
    "file-contents-sorter double-quote-string-fixer prettier biome-check biome-format dprint markdownlint "
    "markdownlint-fix markdownlint-cli2 markdownlint-cli2-fix mdformat rumdl rumdl-fmt textlint doctoc blacken-docs "
    "yamlfmt yamlfix pretty-format-yaml codespell typos remove-crlf remove-tabs insert-license fix-smartquotes "
    "fix-ligatures fix-spaces nbstripout black black-jupyter isort ruff "
    "ruff-check ruff-format autopep8 pyupgrade".split()
)

Hook = dict[str, Any]


class _Span(NamedTuple):
    start: int
    end: int


class Config:
    """Each edit is parsed again and compared with what it should mean, so a layout that fools it changes nothing."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.value = parse_yaml(text, CONFIG).value
        repos = value_at(self.value, ("repos",))
        if not isinstance(self.value, dict | None) or not isinstance(repos, list | None):
            raise InputError(CONFIG, "has no list of repos", 1, 1, "Run `pre-commit migrate-config`.")

    def hooks(self) -> list[tuple[Keys, Hook]]:
        return [
            (("repos", at, "hooks", index), hook)
            for at, repo in enumerate(value_at(self.value, ("repos",)) or [])
            if isinstance(hooks := value_at(repo, ("hooks",)), list)
            for index, hook in enumerate(hooks)
            if isinstance(hook, dict) and isinstance(hook.get("id"), str)
        ]

    def has(self, hook_id: str) -> bool:
        return any(hook["id"] == hook_id for _, hook in self.hooks())

    def keep_fixers_off(self, paths: list[str], pattern: str) -> list[str]:
        """Add ``pattern`` to the ``exclude`` of each known fixer that could see one of ``paths``, and name them."""
        changed = []
        for keys, hook in self.hooks():
            old = hook.get("exclude")
            if hook["id"] in FIXERS and any(_sees(self.value, path) and _sees(hook, path) for path in paths):
                new = f"{old}|{pattern}" if isinstance(old, str) and old else pattern
                self._set_exclude(keys, new, pattern)
                changed.append(hook["id"])
        return changed

    def add_hooks(self, hooks: list[Hook], url: str, revision: str) -> None:
        """Join goldgate's entry if there is one; else append one."""
        ours = [keys for keys, hook in self.hooks() if hook["id"] in HOOKS]
        for hook in hooks if ours else ():
            ours = [keys for keys, each in self.hooks() if each["id"] in HOOKS]
            later = [keys for keys in ours if HOOKS.index(value_at(self.value, keys)["id"]) > HOOKS.index(hook["id"])]
            keys = later[0] if later else (*ours[-1][:-1], len(value_at(self.value, ours[-1][:-1])))
            self._insert_item(keys[:-1], int(keys[-1]), _hook_lines(hook), hook)
        if ours:
            return
        lines = [f"repo: {_scalar(url)}", f"rev: {_scalar(revision)}", "hooks:"]
        lines += [line for hook in hooks for line in _as_item(_hook_lines(hook), "  - ")]
        entry = {"repo": url, "rev": revision, "hooks": hooks}
        if repos := value_at(self.value, ("repos",)):
            self._insert_item(("repos",), len(repos), lines, entry)
            return
        text, found = re.subn(r"(?m)^repos:[ \t]*(?:\[\s*\]|null|~)?(.*)$\n?", r"repos:\1\n\0", self.text)
        text = text if found else f"{text.rstrip()}\nrepos:\n\0".lstrip("\n")
        block = "".join(f"{line}\n" for line in _as_item(lines, "  - "))
        self._replace(text.replace("\0", block), ("repos",), [entry])

    def _offset(self, keys: Keys, key: bool = False) -> int:
        _, line, column = parse_yaml(self.text, CONFIG).place(keys, key=key)
        return sum(len(each) + 1 for each in self.text.split("\n")[: (line or 1) - 1]) + (column or 1) - 1

    def _value_span(self, keys: Keys) -> _Span:
        """The text of the scalar or the alias that follows a key."""
        key_at = self._offset(keys, key=True)
        tokens = yaml.scan(self.text, LOADER)
        kinds = (yaml.ScalarToken, yaml.AliasToken)
        token = next((each for each in tokens if isinstance(each, kinds) and each.start_mark.index > key_at), None)
        return _Span(token.start_mark.index, token.end_mark.index) if token else _Span(key_at, key_at)

    def _set_exclude(self, keys: Keys, new: str, added: str) -> None:
        text, at = self.text, (*keys, "exclude")
        own = "exclude" in value_at(self.value, keys) and self._offset(at, key=True) >= self._offset(keys)
        if not own:
            key_at, end = self._offset((*keys, "id"), key=True), self._value_span((*keys, "id")).end
            flow = text[self._offset(keys)] == "{"
            end = end if flow else (text + "\n").index("\n", end)
            lead = ", " if flow else "\n" + " " * (key_at - text.rfind("\n", 0, key_at) - 1)
            self._replace(f"{text[:end]}{lead}exclude: {_scalar(new)}{text[end:]}", at, new)
            return
        start, end = self._value_span(at)
        if text[start] in "|>" and new.startswith("(?x)"):
            # A verbose pattern gets one more line.
            block = text[start:end].rstrip()
            indent = re.findall(r"\n( *)\S", block)[0]
            self._replace(f"{text[:start]}{block}\n{indent}|{added}{text[start + len(block) :]}", at, new)
        else:
            ending = text[start:end][len(text[start:end].rstrip()) :]
            self._replace(f"{text[:start]}{_scalar(new)}{ending}{text[end:]}", at, new)

    def _insert_item(self, keys: Keys, index: int, lines: list[str], item: Any) -> None:
        items, text = value_at(self.value, keys), self.text if self.text.endswith("\n") else self.text + "\n"
        neighbour = self._offset((*keys, min(index, len(items) - 1)), key=True)
        dashes = list(re.finditer(r"(?m)^( *)-( *)", text[:neighbour]))
        if not dashes or text[self._offset(keys)] == "[":
            raise _refusal(keys, item)
        at, indent = dashes[-1].start(), len(dashes[-1][1])
        if index == len(items):
            # The last item ends with the last line that is indented deeper than its dash.
            rest = re.compile(rf".*\n(?:(?: *(?:#.*)?\n)* {{{indent + 1},}}\S.*\n)*").match(text, at)
            at = rest.end() if rest else len(text)
        block = "".join(f"{line}\n" for line in _as_item(lines, f"{dashes[-1][1]}-{dashes[-1][2] or ' '}"))
        self._replace(text[:at] + block + text[at:], keys, [*items[:index], item, *items[index:]])

    def _replace(self, text: str, keys: Keys, wanted: Any) -> None:
        try:
            value = parse_yaml(text, CONFIG).value
        except InputError:
            raise _refusal(keys, wanted) from None
        if _gist(value_at(value, keys)) != _gist(wanted) or _outline(value, keys) != _outline(self.value or {}, keys):
            raise _refusal(keys, wanted)
        self.text, self.value = text, value


def _gist(value: Any) -> Any:
    return "".join(value.split()) if isinstance(value, str) else value


def _outline(value: Any, keys: Keys) -> Any:
    """Everything but the edited value. Other excludes may change with it, through an anchor."""
    if isinstance(value, list):
        return [_outline(item, keys[1:] if keys[:1] == (at,) else ()) for at, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    kept = (key for key in value if key != "exclude" and tuple(keys) != (key,))
    return {key: _outline(value[key], keys[1:] if keys[:1] == (key,) else ()) for key in kept}


def _refusal(keys: Keys, wanted: Any) -> GoldgateError:
    hint = f"Write that part in block style, or add by hand: {json.dumps(wanted, ensure_ascii=False)}"
    return GoldgateError(
        f"{CONFIG}: {'.'.join(map(str, keys))} is laid out in a way that init cannot edit safely", hint
    )


def _sees(settings: Hook, path: str) -> bool:
    try:
        return bool(re.search(settings.get("files", ""), path)) and not re.search(settings.get("exclude", "^$"), path)
    except (re.error, TypeError):
        return False


def _scalar(text: str) -> str:
    if re.fullmatch(r"[A-Za-z/][\w./:@-]*\w", text) and yaml.safe_load(text) == text:
        return text
    return "'" + text.replace("'", "''") + "'" if text.isprintable() else json.dumps(text, ensure_ascii=False)


def _hook_lines(hook: Hook) -> list[str]:
    return [
        f"{key}: [{', '.join(map(_scalar, value))}]" if isinstance(value, list) else f"{key}: {_scalar(value)}"
        for key, value in hook.items()
    ]


def _as_item(lines: list[str], dash: str) -> list[str]:
    return [dash + lines[0], *(" " * len(dash) + line for line in lines[1:])]
