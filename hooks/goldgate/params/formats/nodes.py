"""What every reader works with: a value that knows its place, and the parameters in a mapping."""

import re
from collections.abc import Collection
from typing import Any

from goldgate.core.document import Document, KeyPath
from goldgate.core.errors import InputError
from goldgate.core.findings import Place
from goldgate.core.yamlscalars import Tagged
from goldgate.params.model import Param, common_name

_TEMPLATE = r"\$\{|\{\{|\{%|^os\.environ/|^file://"


class Node:
    def __init__(self, document: Document, keys: KeyPath, value: Any, chain: tuple[str, ...]) -> None:
        self.document = document
        self.keys = keys
        self.value = value
        self.chain = chain
        """The files through which it was reached, its own last."""

    def __getitem__(self, key: str | int) -> "Node":
        """A member, with the value None where there is none."""
        value = None
        if isinstance(self.value, dict):
            value = self.value.get(key)
        elif isinstance(self.value, list) and isinstance(key, int) and key < len(self.value):
            value = self.value[key]
        return Node(self.document, (*self.keys, key), value, self.chain)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    def has(self, *keys: str) -> bool:
        """Whether it is a mapping with any of these keys."""
        return self.is_mapping and any(key in self.value for key in keys)

    def members(self) -> dict[str, "Node"]:
        """The members of a mapping; anything else has none."""
        if not self.is_mapping:
            return {}
        return {key: self[key] for key in self.value}

    def as_list(self) -> list["Node"]:
        """The items of a list; anything else but null is a list of one."""
        if self.value is None:
            return []
        if not self.is_list:
            return [self]
        return [self[index] for index in range(len(self.value))]

    @property
    def text(self) -> str:
        """Empty unless the value is a string."""
        return self.value if isinstance(self.value, str) else ""

    @property
    def key(self) -> str:
        """Empty for the top of a file, and for an item of a list."""
        if self.keys and isinstance(self.keys[-1], str):
            return self.keys[-1]
        return ""

    @property
    def place(self) -> Place:
        return self.document.place(self.keys)

    @property
    def key_place(self) -> Place:
        return self.document.place(self.keys, key=True)

    @property
    def templated(self) -> bool:
        """Whether the value is filled in at run time."""
        if not isinstance(self.value, str):
            return False
        return isinstance(self.value, Tagged) or re.search(_TEMPLATE, self.value) is not None

    def param(self) -> Param:
        return Param(self.value, self.place, self.templated, self.key)

    def error(self, cause: str, hint: str | None = None) -> InputError:
        return self.place.error(cause, hint)


def collect(node: Node, *, without: Collection[str] = (), nested: Collection[str] = ()) -> dict[str, Param]:
    """A mapping's members under their common names. Those of the ``nested`` mappings join them, and win."""
    if node.value is None or node.templated:
        return {}
    if not node.is_mapping:
        what = node.keys[-1] if node.keys else "the file"
        raise node.error(f"{what} must be a mapping of parameters")

    params: dict[str, Param] = {}
    nested_params: dict[str, Param] = {}
    for key, member in node.members().items():
        if key in nested and member.is_mapping:
            nested_params |= collect(member, without=without, nested=nested)
        elif key not in without:
            params[_name_for(key, node, params)] = member.param()
    return params | nested_params


def _name_for(key: str, mapping: Node, taken: Collection[str]) -> str:
    """The common name, unless another key of the mapping is written so or has been given it."""
    common = common_name(key)
    if common in taken or common in mapping.value:
        return key
    return common


def model_from(*nodes: Node) -> dict[str, Param]:
    """The first of these nodes that names a model."""
    for node in nodes:
        if node.text:
            return {"model": node.param()}
    return {}
