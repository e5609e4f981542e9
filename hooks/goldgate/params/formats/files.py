"""Opening prompt files, and following the references from one to another."""

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from goldgate.core import filetypes, limits
from goldgate.core.document import Document
from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.frontmatter import front_matter
from goldgate.core.loading import load_document
from goldgate.core.quoting import show
from goldgate.core.text import read_text
from goldgate.core.yamldoc import YamlSyntaxError, parse_yaml
from goldgate.params.formats.nodes import Node

_LONGEST_CHAIN = 40
_MOST_REFERENCES = 10_000


class _Parsed(NamedTuple):
    document: Document
    is_front_matter: bool


class PromptFiles:
    """Opens each file once, and only inside the repository."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.reached: set[str] = set()
        """The path last given to `start` and those that it led to, whether or not they exist."""
        self._real_root = os.path.normcase(os.path.join(os.path.realpath(root), ""))
        self._reference_count = 0
        self._parsed: dict[str, _Parsed] = {}

    def start(self, path: str) -> Node:
        """Open a gate or a selected file, and count its references afresh."""
        self.reached = {path}
        self._reference_count = 0
        if not self._is_inside(path) and not os.path.isabs(path):
            raise InputError(path, "is a link that leads outside the repository")
        return self._open(path, (path,))

    def has_front_matter(self, node: Node) -> bool:
        return self._parsed[node.document.path].is_front_matter

    def exists(self, origin: Node, reference: str) -> bool:
        """Whether a reference leads to a file. One that leads outside the repository raises."""
        path = _target_path(origin, reference)
        if "\0" in path or path.startswith("//") or not self._is_inside(path):
            raise origin.error(f"{show(reference)} lies outside the repository", "Only references inside it are read.")
        self.reached.add(path)
        return os.path.isfile(os.path.join(self.root, path))

    def follow(self, origin: Node, reference: str) -> Node:
        """Open the file that ``origin`` refers to, by a path from its own folder."""
        if not self.exists(origin, reference):
            raise origin.error(f"{show(reference)} does not exist", "Correct the reference, or add the file.")
        path = _target_path(origin, reference)
        return self._open(path, self.extend_chain(origin, path))

    def extend_chain(self, origin: Node, target: str) -> tuple[str, ...]:
        """The chain after one more reference, which may neither close a cycle nor go on without end."""
        self._reference_count += 1
        chain = (*origin.chain, target)
        if target in origin.chain:
            raise origin.error(f"the references form a cycle: {' -> '.join(chain)}", "Break it.")
        if len(origin.chain) > _LONGEST_CHAIN:
            raise origin.error(f"references nest deeper than the limit of {_LONGEST_CHAIN} files")
        if self._reference_count > _MOST_REFERENCES:
            raise origin.error(f"one file leads to more than the limit of {_MOST_REFERENCES:,} references")
        return chain

    def with_includes(self, node: Node) -> Iterator[Node]:
        """The files that an ``include`` key brings in, at any depth and in order, and then the node itself."""
        for reference in node["include"].as_list():
            if reference.text:
                included = self.follow(reference, reference.text)
                yield from self.with_includes(included)
        yield node

    def _is_inside(self, path: str) -> bool:
        real_file = os.path.realpath(os.path.join(self.root, path))
        return os.path.normcase(real_file).startswith(self._real_root)

    def _open(self, path: str, chain: tuple[str, ...]) -> Node:
        if path not in self._parsed:
            self._parsed[path] = _parse(os.path.join(self.root, path), path)
        document = self._parsed[path].document
        return Node(document, (), document.value, chain)


def _target_path(origin: Node, reference: str) -> str:
    folder = posixpath.dirname(origin.document.path)
    path = posixpath.join(folder, reference.replace("\\", "/"))
    return posixpath.normpath(path)


def _parse(file: str, path: str) -> _Parsed:
    kind = file_type(path)
    if kind in filetypes.DOCUMENTS:
        return _Parsed(load_document(file, path), is_front_matter=False)

    text = read_text(file, path, limits.YAML_BYTES)
    if block := front_matter(text):
        return _Parsed(parse_yaml(block.yaml, path, block.first_line), is_front_matter=True)
    if kind in (FileType.DOTPROMPT, FileType.PROMPTY):
        if front_matter(text + "\n---\n"):
            raise InputError(path, "the front matter has no closing ---", 1, 1, "Add a line with just ---.")
        # A prompt that is all template counts as one with empty front matter.
        return _Parsed(parse_yaml("", path), is_front_matter=True)

    try:
        return _Parsed(parse_yaml(text, path), is_front_matter=False)
    except YamlSyntaxError as error:
        cause = f"is in no known format: it has no front matter, and is {error.cause}"
        raise InputError(path, cause, error.line, error.column, "Correct it, or narrow the policy's glob.") from None
