"""YAML with positions and the scalars of YAML 1.2.

Values are built from the parser's events in a loop. PyYAML's own composer recurses in C, which deep nesting
crashes, and its constructor would neither notice a key given twice nor bound the growth of aliases.
"""

import re
from typing import Any, NamedTuple

import yaml

from goldgate.core import limits
from goldgate.core.document import Keys
from goldgate.core.errors import InputError
from goldgate.core.findings import Place
from goldgate.core.quoting import show
from goldgate.core.text import Lines

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STANDARD_TAG = "tag:yaml.org,2002:"
_WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), float("nan")),
    **{sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")},
}
_NUMBER = re.compile(
    r"([-+]?[0-9]{1,4000})|(0o[0-7]{1,3000}|0x[0-9a-fA-F]{1,3000})"
    r"|[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?"
)


class Tagged(str):
    """A scalar with a tag of some application, such as ``!function utils.f``. Its text is kept; nothing is run."""

    tag = ""


class _Node:
    __slots__ = ("at", "depth", "members", "size", "value")

    def __init__(self, value: Any, at: int) -> None:
        self.value = value
        self.at = at
        self.members: dict[str | int, tuple[int, _Node]] | None = None  # by key: the key's offset, and the value
        self.size = 1
        self.depth = 0


class _Open:
    """A mapping or a sequence whose end has not come yet."""

    __slots__ = ("anchor", "key", "members", "merges", "node")

    def __init__(self, value: Any, at: int, anchor: str | None) -> None:
        self.node = _Node(value, at)
        self.members = self.node.members = {}
        self.node.depth = 1
        self.anchor = anchor
        self.key: tuple[str | None, int] | None = None  # a key that waits for its value; None names the merge key
        self.merges: list[_Node] = []


class YamlDocument:
    def __init__(self, path: str, root: _Node, lines: Lines, repeated: list[tuple[str | int, ...]]) -> None:
        self.path = path
        self.value = root.value
        self.repeated = repeated
        """The key paths that were given two different values, where that was tolerated. The last one counts."""
        self._root = root
        self._lines = lines

    def place(self, keys: Keys = (), *, key: bool = False) -> Place:
        key_at, node = self._root.at, self._root
        for step in keys:
            if node.members is None or step not in node.members:
                break
            key_at, node = node.members[step]
        return Place(self.path, *self._lines.locate(key_at if key else node.at))


class FrontMatter(NamedTuple):
    yaml: str
    first_line: int
    body: str


def scalar(text: str) -> Any:
    """Read an unquoted scalar as YAML 1.2 does: ``1e-1`` is a number, ``010`` is ten, ``no`` is a string."""
    if text in _WORDS:
        return _WORDS[text]
    match = _NUMBER.fullmatch(text)
    if match is None:
        return text
    return int(text) if match[1] else int(text, 0) if match[2] else float(text)


def parse_yaml(text: str, path: str, first_line: int = 1, *, tolerate_repeats: bool = False) -> YamlDocument:
    """Parse one YAML document. Keys are always strings, as they were typed."""
    builder = _Builder(text, path, Lines(text, first_line), tolerate_repeats)
    if control := re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", text):
        raise builder.fault(control.start(), f"not valid YAML: the character U+{ord(control[0]):04X} is not allowed")
    # libyaml refuses the escapes of surrogates, in which JSON writers spell an emoji.
    loader = yaml.BaseLoader if re.search(r"\\u[dD][89a-fA-F]", text) else LOADER
    try:
        # The parser drops a BOM without counting it, which would shift every offset.
        for event in yaml.parse(" " + text[1:] if text.startswith("\ufeff") else text, loader):
            builder.take(event)
    except yaml.MarkedYAMLError as fault:
        raise _syntax_error(builder, text, fault) from None
    except (yaml.YAMLError, ValueError) as fault:
        raise builder.fault(0, f"not valid YAML: {fault}") from None
    return YamlDocument(path, builder.root or _Node(None, 0), builder.lines, builder.repeated)


def front_matter(text: str) -> FrontMatter | None:
    """Split off the block between two ``---`` lines at the top. Blank lines and ``#`` lines may come before it."""
    opening = re.match(r"(?:[ \t]*+(?:#.*+)?\n)*+---[ \t]*\n", text)
    closing = opening and re.compile(r"^---[ \t]*$\n?", re.MULTILINE).search(text, opening.end())
    if not opening or not closing:
        return None
    return FrontMatter(text[opening.end() : closing.start()], opening[0].count("\n") + 1, text[closing.end() :])


def _syntax_error(builder: "_Builder", text: str, fault: yaml.MarkedYAMLError) -> InputError:
    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        return builder.fault(conflict.start(), "has unresolved merge conflict markers")
    at = min(fault.problem_mark.index, len(text)) if fault.problem_mark else 0
    cause = f"not valid YAML: {fault.problem}"
    if text[at : at + 1] == "\t":
        cause = "not valid YAML: a tab, where only spaces may indent"
    elif "nesting depth" in cause:  # libyaml looks ahead, and so may meet its own limit before we meet ours.
        cause = limits.TOO_DEEP
    elif fault.context and fault.context_mark:
        cause += f" ({fault.context} from line {builder.lines.locate(min(fault.context_mark.index, len(text)))[0]})"
    # A space that is none looks right, and the parser stumbles only on this line or the next.
    near = "\n".join(text[: at + 1].rsplit("\n", 2)[-2:])
    if odd := re.search("(?m)(?:^ *|:|^ *-)([\u00a0\u3000])", near):
        cause += f"; U+{ord(odd[1]):04X} here or on the line before is not a space to YAML"
    return builder.fault(at, cause)


class _Builder:
    def __init__(self, text: str, path: str, lines: Lines, tolerate_repeats: bool) -> None:
        self.lines = lines
        self.root: _Node | None = None
        self.repeated: list[tuple[str | int, ...]] = []
        self._text = text
        self._path = path
        self._tolerate_repeats = tolerate_repeats
        self._open: list[_Open] = []
        self._anchors: dict[str, _Node] = {}
        self._nodes = 0

    def fault(self, at: int, cause: str) -> InputError:
        return InputError(self._path, cause, *self.lines.locate(at), "Correct the YAML at this place.")

    def take(self, event: Any) -> None:
        kind = type(event)
        at = min(event.start_mark.index, len(self._text))
        if kind is yaml.ScalarEvent:
            self._count(at, 1, 0)
            node = _Node(_scalar_value(event), at)
            if event.anchor:
                self._anchors[event.anchor] = node
            self._add(node, at, None if event.value == "<<" and not event.style else event.value)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            self._count(at, 1, 1)
            self._open.append(_Open({} if kind is yaml.MappingStartEvent else [], at, event.anchor))
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self._close(event.end_mark.index)
        elif kind is yaml.AliasEvent:
            if event.anchor not in self._anchors:
                raise self.fault(at, f"the alias {show(event.anchor)} has no complete anchor before it")
            node = self._anchors[event.anchor]
            self._count(at, node.size, node.depth)
            self._add(node, at, node.value if isinstance(node.value, str) else f"*{event.anchor}")

    def _count(self, at: int, size: int, depth: int) -> None:
        self._nodes += size
        if self._nodes > limits.YAML_NODES:
            raise self.fault(at, limits.TOO_MANY_NODES)
        if len(self._open) + depth > limits.NESTING:
            raise self.fault(at, limits.TOO_DEEP)

    def _close(self, end: int) -> None:
        done = self._open.pop()
        node = done.node
        for source in done.merges:
            for name, member in (source.members or {}).items():
                if name not in done.members:
                    done.members[name] = member
                    node.value[name] = member[1].value
        if self._text.startswith("{{", node.at):
            # An unquoted {{ template }} is, to YAML, a mapping with a mapping for its key.
            node = _Node(self._text[node.at : end], node.at)
        if done.anchor:
            self._anchors[done.anchor] = node
        self._add(node, node.at, self._text[node.at : min(end, node.at + 200)])

    def _add(self, node: _Node, at: int, as_key: str | None) -> None:
        if not self._open:
            self._add_document(node, at)
            return
        parent = self._open[-1]
        parent.node.size += node.size
        parent.node.depth = max(parent.node.depth, node.depth + 1)
        if isinstance(parent.node.value, list):
            parent.members[len(parent.members)] = at, node
            parent.node.value.append(node.value)
        elif parent.key is None:
            parent.key = as_key, at
        else:
            name, key_at = parent.key
            parent.key = None
            if name is None:
                parent.merges += self._merge_sources(node, at)
                return
            if name in parent.members:
                self._repeat(name, key_at, parent.members[name][0], parent.node.value[name] != node.value)
            parent.members[name] = key_at, node
            parent.node.value[name] = node.value

    def _add_document(self, node: _Node, at: int) -> None:
        if self.root is None or self.root.value is None:
            self.root = node
        elif node.value is not None:
            raise self.fault(at, "a second YAML document begins here, but the file may hold only one")

    def _merge_sources(self, node: _Node, at: int) -> list[_Node]:
        sources = [item for _, item in (node.members or {}).values()] if isinstance(node.value, list) else [node]
        if not all(isinstance(source.value, dict) for source in sources):
            raise self.fault(at, "<< takes a mapping, or a list of mappings")
        return sources

    def _repeat(self, name: str, at: int, first_at: int, differs: bool) -> None:
        if not self._tolerate_repeats:
            first_line = self.lines.locate(first_at)[0]
            raise self.fault(at, f"the key {show(name)} is given twice (first on line {first_line})")
        if differs:
            outer = [(each.key[0] or "<<") if each.key else len(each.members) for each in self._open[:-1]]
            self.repeated.append((*outer, name))


def _scalar_value(event: Any) -> Any:
    tag = event.tag
    if tag is None:
        return event.value if event.style else scalar(event.value)
    if tag == "!" or tag.startswith(_STANDARD_TAG):
        typed = tag.removeprefix(_STANDARD_TAG) in ("int", "float", "bool", "null")
        return scalar(event.value) if typed else event.value
    tagged = Tagged(event.value)
    tagged.tag = tag
    return tagged
