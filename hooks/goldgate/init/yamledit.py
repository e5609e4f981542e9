"""Editing ``.pre-commit-config.yaml`` as text, so that its comments and its order survive."""

import json
import re
from typing import Any

import yaml

from goldgate.core.document import Keys, value_at
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.hookconfig import CONFIG, Hook
from goldgate.core.yamldoc import LOADER, parse_yaml

_EMPTY_REPOS = re.compile(r"(?m)^repos:[ \t]*(?:\[\s*\]|null|~)?(?P<comment>.*)$\n?")
_DASH = re.compile(r"(?m)^(?P<indent> *)-(?P<gap> *)")


class ConfigText:
    """Each edit is parsed again and compared with what it should mean, so a layout that fools it changes nothing."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.value = parse_yaml(text, CONFIG).value

    def start_repos(self, lines: list[str], entry: Any) -> None:
        """Give a configuration without any repo its first one."""
        block = _as_block(_as_item(lines, "  - "))
        if empty := _EMPTY_REPOS.search(self.text):
            before = self.text[: empty.start()]
            text = f"{before}repos:{empty['comment']}\n{block}{self.text[empty.end() :]}"
        else:
            text = f"{self.text.rstrip()}\nrepos:\n{block}".lstrip("\n")
        self._accept(text, ("repos",), [entry])

    def insert_item(self, keys: Keys, index: int, lines: list[str], item: Any) -> None:
        """Insert ``item``, written as ``lines``, into the list at ``keys``, indented as its neighbour is."""
        items = value_at(self.value, keys)
        text = self.text if self.text.endswith("\n") else self.text + "\n"
        neighbour = self._offset((*keys, min(index, len(items) - 1)), key=True)
        dashes = list(_DASH.finditer(text[:neighbour]))
        is_flow_style = text[self._offset(keys)] == "["
        if is_flow_style or not dashes:
            raise _refusal(keys, item)

        dash = dashes[-1]
        offset = dash.start()
        if index == len(items):
            offset = _end_of_item(text, offset, len(dash["indent"]))
        block = _as_block(_as_item(lines, f"{dash['indent']}-{dash['gap'] or ' '}"))
        self._accept(text[:offset] + block + text[offset:], keys, [*items[:index], item, *items[index:]])

    def extend_exclude(self, hook_keys: Keys, pattern: str) -> None:
        """Add ``pattern`` as one more alternative to a hook's ``exclude``."""
        keys = (*hook_keys, "exclude")
        hook = value_at(self.value, hook_keys)
        old = hook.get("exclude")
        new = f"{old}|{pattern}" if isinstance(old, str) and old else pattern
        # A key that a merge brings in stands before the hook, and belongs to others too.
        has_own_key = "exclude" in hook and self._offset(keys, key=True) >= self._offset(hook_keys)
        text = self._with_exclude_replaced(keys, new, pattern) if has_own_key else self._with_exclude(hook_keys, new)
        self._accept(text, keys, new)

    def _with_exclude(self, hook_keys: Keys, pattern: str) -> str:
        """The text with a new ``exclude`` after the hook's ``id``."""
        text = self.text
        id_keys = (*hook_keys, "id")
        _, id_end = self._value_span(id_keys)
        setting = f"exclude: {_scalar(pattern)}"
        is_flow_style = text[self._offset(hook_keys)] == "{"
        if is_flow_style:
            return f"{text[:id_end]}, {setting}{text[id_end:]}"

        id_start = self._offset(id_keys, key=True)
        indent = " " * (id_start - text.rfind("\n", 0, id_start) - 1)
        line_end = (text + "\n").index("\n", id_end)
        return f"{text[:line_end]}\n{indent}{setting}{text[line_end:]}"

    def _with_exclude_replaced(self, keys: Keys, new: str, added: str) -> str:
        start, end = self._value_span(keys)
        written = self.text[start:end].rstrip()
        if written.startswith(("|", ">")) and new.startswith("(?x)"):
            # A verbose pattern gets one more line.
            indent = re.findall(r"\n( *)\S", written)[0]
            replacement = f"{written}\n{indent}|{added}"
        else:
            replacement = _scalar(new)
        return self.text[:start] + replacement + self.text[start + len(written) :]

    def _offset(self, keys: Keys, key: bool = False) -> int:
        _, line, column = parse_yaml(self.text, CONFIG).place(keys, key=key)
        lines_before = self.text.split("\n")[: (line or 1) - 1]
        return sum(len(text) + 1 for text in lines_before) + (column or 1) - 1

    def _value_span(self, keys: Keys) -> tuple[int, int]:
        """Where the scalar or the alias that follows a key starts and ends."""
        key_start = self._offset(keys, key=True)
        for token in yaml.scan(self.text, LOADER):
            if isinstance(token, yaml.ScalarToken | yaml.AliasToken) and token.start_mark.index > key_start:
                return token.start_mark.index, token.end_mark.index
        return key_start, key_start

    def _accept(self, text: str, keys: Keys, wanted: Any) -> None:
        """Take the edited text, if it has ``wanted`` at ``keys`` and is the same everywhere else."""
        try:
            value = parse_yaml(text, CONFIG).value
        except InputError:
            raise _refusal(keys, wanted) from None
        if _without_spaces(value_at(value, keys)) != _without_spaces(wanted):
            raise _refusal(keys, wanted)
        if _all_except(value, keys) != _all_except(self.value or {}, keys):
            raise _refusal(keys, wanted)
        self.text = text
        self.value = value


def _end_of_item(text: str, start: int, indent: int) -> int:
    """A list item ends with the last line that is indented deeper than its dash."""
    blank_or_comment = r"(?: *(?:#.*)?\n)"
    deeper_line = rf" {{{indent + 1},}}\S.*\n"
    item = re.compile(rf".*\n(?:{blank_or_comment}*{deeper_line})*").match(text, start)
    return item.end() if item else len(text)


def _without_spaces(value: Any) -> Any:
    return "".join(value.split()) if isinstance(value, str) else value


def _all_except(value: Any, keys: Keys) -> Any:
    """Everything but the value at ``keys`` and every ``exclude``, which may change with it through an anchor."""

    def keys_below(step: str | int) -> Keys:
        return keys[1:] if keys and keys[0] == step else ()

    if isinstance(value, list):
        return [_all_except(item, keys_below(index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        if key != "exclude" and tuple(keys) != (key,):
            kept[key] = _all_except(item, keys_below(key))
    return kept


def _refusal(keys: Keys, wanted: Any) -> GoldgateError:
    part = ".".join(map(str, keys))
    hint = f"Write that part in block style, or add by hand: {json.dumps(wanted, ensure_ascii=False)}"
    return GoldgateError(f"{CONFIG}: {part} is laid out in a way that init cannot edit safely", hint)


def hook_lines(hook: Hook) -> list[str]:
    lines = []
    for key, value in hook.items():
        if isinstance(value, list):
            lines.append(f"{key}: [{', '.join(map(_scalar, value))}]")
        else:
            lines.append(f"{key}: {_scalar(value)}")
    return lines


def repo_lines(url: str, revision: str, hooks: list[Hook]) -> list[str]:
    lines = [f"repo: {_scalar(url)}", f"rev: {_scalar(revision)}", "hooks:"]
    for hook in hooks:
        lines += _as_item(hook_lines(hook), "  - ")
    return lines


def _as_item(lines: list[str], dash: str) -> list[str]:
    first, *rest = lines
    indent = " " * len(dash)
    return [dash + first, *(indent + line for line in rest)]


def _as_block(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _scalar(text: str) -> str:
    if re.fullmatch(r"[A-Za-z/][\w./:@-]*\w", text) and yaml.safe_load(text) == text:
        return text
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return json.dumps(text, ensure_ascii=False)
