"""Opening prompt files, and following the references from one to another."""

import os
import posixpath
from collections.abc import Iterator

from goldgate.core.errors import InputError
from goldgate.core.paths import relative
from goldgate.core.quoting import show
from goldgate.params.formats.nodes import Node
from goldgate.params.formats.parsing import Parsed, parse

_LONGEST_CHAIN = 40
_MOST_REFERENCES = 10_000


class PromptFiles:
    """Opens each file once, and only inside the repository."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.reached: set[str] = set()
        """The path last given to `start` and those that it led to, whether or not they exist."""
        self.faulty: dict[str, Parsed] = {}
        """Those among them that only a lenient parser reads."""
        self._is_lenient = False
        self._real_root = os.path.normcase(os.path.join(os.path.realpath(root), ""))
        self._reference_count = 0
        self._parsed: dict[str, Parsed] = {}

    def start(self, path: str, *, lenient: bool = False) -> Node:
        """Open a gate or a selected file, and count its references afresh.

        With ``lenient``, it is for the caller to judge what is noted in `faulty`.
        """
        self.reached = {path}
        self.faulty = {}
        self._is_lenient = lenient
        self._reference_count = 0
        if not self._is_inside(path) and not os.path.isabs(path):
            raise InputError(path, "is a link that leads outside the repository")
        return self._open(path, (path,))

    def has_front_matter(self, node: Node) -> bool:
        return self._parsed[node.document.path].is_front_matter

    def exists(self, origin: Node, reference: str) -> bool:
        """Whether a reference leads to a file. One that leads outside the repository raises."""
        path = target_path(origin, reference)
        if "\0" in path or path.startswith("//") or not self._is_inside(path):
            raise origin.error(f"{show(reference)} lies outside the repository", "Only references inside it are read.")
        self.reached.add(path)
        return self._is_file(path)

    def follow(self, origin: Node, reference: str) -> Node:
        """Open the file that ``origin`` refers to, by a path from its own folder."""
        if not self.exists(origin, reference):
            raise origin.error(f"{show(reference)} does not exist", "Correct the reference, or add the file.")
        path = target_path(origin, reference)
        return self._open(path, self.extend_chain(origin, path))

    def from_own_or_first_folder(self, origin: Node, reference: str) -> str:
        """The reference, or, if it leads nowhere, the same path from the folder of the file given to `start`."""
        rebased = _rebased(origin, reference, origin.chain[0])
        if rebased == reference or self._is_file(target_path(origin, reference)):
            return reference
        return rebased if self._is_file(target_path(origin, rebased)) else reference

    def from_real_folder(self, origin: Node, reference: str) -> str:
        """The reference as it is read by a loader that first resolves a link to the file that holds it."""
        file = os.path.join(self.root, origin.document.path)
        if not os.path.islink(file):
            return reference
        return _rebased(origin, reference, relative(self.root, os.path.realpath(file)))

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
                included = self.follow(reference, self.from_real_folder(reference, reference.text))
                yield from self.with_includes(included)
        yield node

    def _is_file(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self.root, path))

    def _is_inside(self, path: str) -> bool:
        real_file = os.path.realpath(os.path.join(self.root, path))
        return os.path.normcase(real_file).startswith(self._real_root)

    def _open(self, path: str, chain: tuple[str, ...]) -> Node:
        if path not in self._parsed:
            self._parsed[path] = parse(os.path.join(self.root, path), path)
        parsed = self._parsed[path]
        if parsed.fault:
            if not self._is_lenient:
                raise parsed.fault
            self.faulty[path] = parsed
        document = parsed.document
        return Node(document, (), document.value, chain)


def target_path(origin: Node, reference: str) -> str:
    folder = posixpath.dirname(origin.document.path)
    path = posixpath.join(folder, reference.replace("\\", "/"))
    return posixpath.normpath(path)


def _rebased(origin: Node, reference: str, other_file: str) -> str:
    """A reference from the origin's folder to where ``reference`` leads from the folder of ``other_file``."""
    own_folder = posixpath.dirname(origin.document.path)
    other_folder = posixpath.dirname(other_file)
    if own_folder == other_folder:
        return reference
    way = posixpath.relpath(f"/{other_folder}", f"/{own_folder}")
    return posixpath.join(way, reference)
