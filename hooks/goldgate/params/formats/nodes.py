"""What every reader works with: a value that knows its place, and the files that it may refer to."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from goldgate.core import limits
from goldgate.core.document import Document
from goldgate.core.errors import InputError
from goldgate.core.findings import Place
from goldgate.core.frontmatter import front_matter
from goldgate.core.loading import load_document
from goldgate.core.quoting import show
from goldgate.core.text import read_text
from goldgate.core.yamldoc import parse_yaml
from goldgate.core.yamlscalars import Tagged
from goldgate.params.model import Param, common_name

_LONGEST_CHAIN = 40
_MOST_REFERENCES = 10_000


class Node:
    def __init__(self, document: Document, keys: tuple[str | int, ...], value: Any, trail: tuple[str, ...]) -> None:
        self.document = document
        self.keys = keys
        self.value = value
        self.trail = trail
        """The files through which it was reached, its own last."""

    def __getitem__(self, key: str | int) -> "Node":
        """A member, with the value None where there is none."""
        if isinstance(self.value, list) and isinstance(key, int):
            value = self.value[key] if key < len(self.value) else None
        else:
            value = self.value.get(key) if isinstance(self.value, dict) else None
        return Node(self.document, (*self.keys, key), value, self.trail)

    def has(self, *keys: str) -> bool:
        """Whether it is a mapping with any of these keys."""
        return isinstance(self.value, dict) and any(key in self.value for key in keys)

    def items(self) -> list[tuple[str, "Node"]]:
        return [(key, self[key]) for key in self.value] if isinstance(self.value, dict) else []

    def each(self) -> list["Node"]:
        """The items of a list; anything else but null is a list of one."""
        if isinstance(self.value, list):
            return [self[index] for index in range(len(self.value))]
        return [] if self.value is None else [self]

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def place(self) -> Place:
        return self.document.place(self.keys)

    @property
    def key_place(self) -> Place:
        return self.document.place(self.keys, key=True)

    @property
    def templated(self) -> bool:
        if not isinstance(self.value, str):
            return False
        return isinstance(self.value, Tagged) or bool(re.search(r"\$\{|\{\{|\{%|^os\.environ/|^file://", self.value))

    def param(self) -> Param:
        return Param(self.value, self.place, self.templated)

    def error(self, cause: str, hint: str | None = None) -> InputError:
        return self.place.error(cause, hint)


def collect(node: Node, *, without: tuple[str, ...] = (), nested: tuple[str, ...] = ()) -> dict[str, Param]:
    """A mapping's members under their common names. Those of the ``nested`` mappings join them, and win."""
    if node.value is not None and not isinstance(node.value, dict) and not node.templated:
        raise node.error(f"{node.keys[-1] if node.keys else 'the file'} must be a mapping of parameters")
    params: dict[str, Param] = {}
    inner: dict[str, Param] = {}
    for key, member in node.items():
        if key in nested and isinstance(member.value, dict):
            inner |= collect(member, without=without, nested=nested)
        elif key not in without:
            common = common_name(key)
            params[key if common in params or (common != key and node.has(common)) else common] = member.param()
    return params | inner


def model_from(*nodes: Node) -> dict[str, Param]:
    """The first of these nodes that names a model."""
    return next(({"model": node.param()} for node in nodes if node.text), {})


class Files:
    """Opens prompt files, each once, and keeps the list of those that were asked for."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.asked: set[str] = set()
        """The paths that the current file led to, whether or not they exist."""
        self._real_root = os.path.normcase(os.path.join(os.path.realpath(root), ""))
        self._references = 0
        self._documents: dict[str, tuple[Document, bool]] = {}

    def start(self, path: str) -> Node:
        self.asked, self._references = {path}, 0
        if not self._inside(path) and not os.path.isabs(path):
            raise InputError(path, "is a link that leads outside the repository")
        return self._open(path, ())

    def has_front_matter(self, node: Node) -> bool:
        return self._documents[node.document.path][1]

    def locate(self, origin: Node, reference: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(origin.document.path), reference.replace("\\", "/")))

    def exists(self, origin: Node, reference: str) -> bool:
        """Whether a reference leads to a file. One that leads outside the repository raises."""
        path = self.locate(origin, reference)
        if "\0" in path or path.startswith("//") or not self._inside(path):
            raise origin.error(f"{show(reference)} lies outside the repository", "Only references inside it are read.")
        self.asked.add(path)
        return os.path.isfile(os.path.join(self.root, path))

    def follow(self, origin: Node, reference: str) -> Node:
        """Open the file that ``origin`` refers to, by a path from its own folder."""
        path = self.locate(origin, reference)
        if not self.exists(origin, reference):
            raise origin.error(f"{show(reference)} does not exist", "Correct the reference, or add the file.")
        return self._open(path, self.step(origin, path)[:-1])

    def step(self, origin: Node, target: str) -> tuple[str, ...]:
        """The trail after one more reference, which may neither close a cycle nor go on without end."""
        self._references += 1
        if target in origin.trail:
            raise origin.error(f"the references form a cycle: {' -> '.join((*origin.trail, target))}", "Break it.")
        if len(origin.trail) > _LONGEST_CHAIN:
            raise origin.error(f"references nest deeper than the limit of {_LONGEST_CHAIN} files")
        if self._references > _MOST_REFERENCES:
            raise origin.error(f"one file leads to more than the limit of {_MOST_REFERENCES:,} references")
        return (*origin.trail, target)

    def included(self, node: Node) -> Iterator[Node]:
        """The files that an ``include`` key brings in, at any depth and in order, and then the node itself."""
        for reference in node["include"].each():
            if reference.text:
                yield from self.included(self.follow(reference, reference.text))
        yield node

    def _inside(self, path: str) -> bool:
        real = os.path.normcase(os.path.realpath(os.path.join(self.root, path)))
        return real.startswith(self._real_root)

    def _open(self, path: str, trail: tuple[str, ...]) -> Node:
        if path not in self._documents:
            self._documents[path] = _parse(os.path.join(self.root, path), path)
        document = self._documents[path][0]
        return Node(document, (), document.value, (*trail, path))


def _parse(file: str, path: str) -> tuple[Document, bool]:
    """The document, and whether it is a prompt's front matter."""
    name = path.lower()
    if name.endswith((".json", ".yaml", ".yml")):
        return load_document(file, path), False
    text = read_text(file, path, limits.YAML_BYTES)
    if block := front_matter(text):
        return parse_yaml(block.yaml, path, block.first_line), True
    if name.endswith((".prompt", ".prompty")):
        if front_matter(text + "\n---\n"):
            raise InputError(path, "the front matter has no closing ---", 1, 1, "Add a line with just ---.")
        return parse_yaml("", path), True
    try:
        return parse_yaml(text, path), False
    except InputError as fault:
        if not fault.cause.startswith("not valid YAML"):
            raise
        cause = f"is in no known format: it has no front matter, and is {fault.cause}"
        raise InputError(path, cause, fault.line, fault.column, "Correct it, or narrow the policy's glob.") from None
