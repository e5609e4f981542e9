"""promptfoo's ways to refer to another place: ``$ref``, ``file://``, and the names of test files."""

import glob
import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from goldgate.core import filetypes
from goldgate.core.filetypes import file_type
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node

_FILE_SCHEME = "file://"


def resolve(node: Node, files: PromptFiles) -> Node:
    """Follow ``$ref``, and ``file://`` to YAML or JSON. Any other node is returned as it is."""
    if node["$ref"].text:
        return resolve(_follow_ref(node, files), files)
    if names_one_document(node.text):
        return resolve(follow_file(node, node.text, files), files)
    return node


def follow_file(origin: Node, url: str, files: PromptFiles) -> Node:
    """promptfoo takes some paths from the folder of the file that has them, and most from the configuration's."""
    name = files.from_own_or_first_folder(origin, url.removeprefix(_FILE_SCHEME))
    return files.follow(origin, name)


def names_one_document(text: str) -> bool:
    if "{{" in text or "*" in text:
        return False
    return text.startswith(_FILE_SCHEME) and _is_document(text)


def _is_document(name: str) -> bool:
    return file_type(name) in filetypes.DOCUMENTS


def _follow_ref(node: Node, files: PromptFiles) -> Node:
    reference = node["$ref"]
    name, _, pointer = reference.text.removeprefix(_FILE_SCHEME).partition("#")
    if name:
        target = files.follow(reference, name)
    else:
        chain = files.extend_chain(node, f"{node.document.path}#{pointer}")
        target = Node(node.document, (), node.document.value, chain)

    for step in pointer.split("/")[1:]:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        if target.is_list and re.fullmatch("[0-9]{1,9}", key):
            target = target[int(key)]
        else:
            target = target[key]
    if target.value is None:
        raise reference.error("this $ref leads nowhere")
    return target


def read_cases(node: Node, files: PromptFiles) -> Iterator[Node]:
    """The mappings in a list of tests, scenarios or assertions, any part of which may be in another file."""
    if node.text:
        for name in _find_test_files(node, files):
            yield from read_cases(files.follow(node, name), files)
    elif node.is_list:
        for item in node.as_list():
            yield from read_cases(item, files)
    elif node.has("$ref"):
        yield from read_cases(resolve(node, files), files)
    elif node.is_mapping:
        yield node


def _find_test_files(node: Node, files: PromptFiles) -> list[str]:
    """The YAML and JSON files that a name or a glob stands for, from the folder of the node's file.

    Test files are often generated and not in git, so one that is absent is passed over.
    """
    name = node.text.removeprefix(_FILE_SCHEME)
    if "://" in name or "{{" in name:
        return []
    if not _is_document(name) and not name.endswith("*"):
        return []
    name = files.from_own_or_first_folder(node, name)
    if files.exists(node, name):
        return [name]

    folder = os.path.join(files.root, posixpath.dirname(node.document.path))
    matches = glob.glob(name, root_dir=folder, recursive=True)
    return sorted(filter(_is_document, matches))
