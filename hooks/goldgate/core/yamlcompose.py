"""Building values and their positions from the YAML parser's events, in a loop.

PyYAML's own composer recurses in C, which deep nesting crashes, and its constructor would neither notice a key given
twice nor bound the growth of aliases.
"""

from typing import Any, NamedTuple

import yaml

from goldgate.core import limits
from goldgate.core.document import KeyPath
from goldgate.core.errors import InputError
from goldgate.core.lines import Lines
from goldgate.core.quoting import show
from goldgate.core.yamlscalars import scalar, tagged_scalar

CORRECT_IT = "Correct the YAML at this place."

_LONGEST_COMPLEX_KEY = 200


class Node:
    """A value with its offset in the text."""

    __slots__ = ("depth", "members", "offset", "size", "value")

    def __init__(self, value: Any, offset: int) -> None:
        self.value = value
        self.offset = offset
        self.members: dict[str | int, tuple[int, Node]] | None = None
        """By key or index: the key's offset, and the value."""
        self.size = 1
        """How many nodes an alias to it adds."""
        self.depth = 0


class _Key(NamedTuple):
    name: str | None
    """None stands for the merge key, ``<<``."""
    offset: int


class _OpenContainer:
    """A mapping or a sequence whose end has not come yet."""

    __slots__ = ("anchor", "key", "members", "merges", "node")

    def __init__(self, value: Any, offset: int, anchor: str | None) -> None:
        self.node = Node(value, offset)
        self.node.depth = 1
        self.members = self.node.members = {}
        self.anchor = anchor
        self.key: _Key | None = None
        """A key that waits for its value."""
        self.merges: list[Node] = []

    @property
    def current_step(self) -> str | int:
        """The key or index of the member that is being read."""
        if self.key is None:
            return len(self.members)
        return self.key.name or "<<"


class Composer:
    def __init__(self, text: str, path: str, lines: Lines, tolerate_repeats: bool) -> None:
        self.roots: list[Node] = []
        """The documents, without empty ones."""
        self.repeated: list[KeyPath] = []
        self._text = text
        self._path = path
        self._lines = lines
        self._tolerate_repeats = tolerate_repeats
        self._open: list[_OpenContainer] = []
        self._anchors: dict[str, Node] = {}
        self._nodes = 0

    def take(self, event: Any) -> None:
        kind = type(event)
        offset = min(event.start_mark.index, len(self._text))
        if kind is yaml.ScalarEvent:
            self._take_scalar(event, offset)
        elif kind is yaml.MappingStartEvent:
            self._start_container({}, offset, event.anchor)
        elif kind is yaml.SequenceStartEvent:
            self._start_container([], offset, event.anchor)
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self._end_container(event.end_mark.index)
        elif kind is yaml.AliasEvent:
            self._take_alias(event.anchor, offset)

    def _take_scalar(self, event: Any, offset: int) -> None:
        self._check_limits(offset, size=1, depth=0)
        is_quoted = bool(event.style)
        if event.tag is not None:
            value = tagged_scalar(event.value, event.tag)
        elif is_quoted:
            value = event.value
        else:
            value = scalar(event.value)
        node = Node(value, offset)
        if event.anchor:
            self._anchors[event.anchor] = node
        is_merge_key = event.value == "<<" and not is_quoted
        self._add(node, offset, as_key=None if is_merge_key else event.value)

    def _take_alias(self, anchor: str, offset: int) -> None:
        if anchor not in self._anchors:
            raise self._error(offset, f"the alias {show(anchor)} has no complete anchor before it")
        node = self._anchors[anchor]
        self._check_limits(offset, node.size, node.depth)
        self._add(node, offset, as_key=node.value if isinstance(node.value, str) else f"*{anchor}")

    def _start_container(self, value: Any, offset: int, anchor: str | None) -> None:
        self._check_limits(offset, size=1, depth=1)
        self._open.append(_OpenContainer(value, offset, anchor))

    def _end_container(self, end: int) -> None:
        container = self._open.pop()
        node = container.node
        start = node.offset
        for source in container.merges:
            for name, (key_offset, member) in (source.members or {}).items():
                if name not in container.members:
                    container.members[name] = key_offset, member
                    node.value[name] = member.value
        if self._text.startswith("{{", start):
            # An unquoted {{ template }} is, to YAML, a mapping with a mapping for its key.
            node = Node(self._text[start:end], start)
        if container.anchor:
            self._anchors[container.anchor] = node
        self._add(node, start, as_key=self._text[start : min(end, start + _LONGEST_COMPLEX_KEY)])

    def _check_limits(self, offset: int, size: int, depth: int) -> None:
        self._nodes += size
        if self._nodes > limits.YAML_NODES:
            raise self._error(offset, limits.TOO_MANY_NODES)
        if len(self._open) + depth > limits.NESTING:
            raise self._error(offset, limits.TOO_DEEP)

    def _add(self, node: Node, offset: int, as_key: str | None) -> None:
        """Put a finished node into the innermost open container. ``as_key`` is its name, should it be a key."""
        if not self._open:
            self._add_document(node)
            return
        parent = self._open[-1]
        parent.node.size += node.size
        parent.node.depth = max(parent.node.depth, node.depth + 1)
        if isinstance(parent.node.value, list):
            parent.members[len(parent.members)] = offset, node
            parent.node.value.append(node.value)
            return
        if parent.key is None:
            parent.key = _Key(as_key, offset)
            return

        name, key_offset = parent.key
        parent.key = None
        if name is None:
            parent.merges += self._merge_sources(node, offset)
            return
        if name in parent.members:
            self._note_repeat(parent, name, key_offset, node.value)
        parent.members[name] = key_offset, node
        parent.node.value[name] = node.value

    def _add_document(self, node: Node) -> None:
        if node.value is not None:
            self.roots.append(node)
        self._anchors.clear()

    def _merge_sources(self, node: Node, offset: int) -> list[Node]:
        sources = [node]
        if isinstance(node.value, list):
            sources = [item for _, item in (node.members or {}).values()]
        if not all(isinstance(source.value, dict) for source in sources):
            raise self._error(offset, "<< takes a mapping, or a list of mappings")
        return sources

    def _note_repeat(self, mapping: _OpenContainer, name: str, offset: int, value: Any) -> None:
        if not self._tolerate_repeats:
            first_offset, _ = mapping.members[name]
            first_line, _ = self._lines.locate(first_offset)
            raise self._error(offset, f"the key {show(name)} is given twice (first on line {first_line})")
        if mapping.node.value[name] != value:
            outer_steps = [container.current_step for container in self._open[:-1]]
            self.repeated.append((*outer_steps, name))

    def _error(self, offset: int, cause: str) -> InputError:
        line, column = self._lines.locate(offset)
        return InputError(self._path, cause, line, column, CORRECT_IT)
