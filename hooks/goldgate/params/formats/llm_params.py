"""``llm_params``: a gate's parameters, and those of any other file that has this key."""

from goldgate.core.document import walk
from goldgate.core.quoting import nearest
from goldgate.params.formats.mappings import collect
from goldgate.params.formats.nodes import Node
from goldgate.params.model import MisspeltKey, ParamSet

KEY = "llm_params"


def read_gate(top: Node) -> ParamSet:
    param_set = _read_block(top[KEY])
    if top.has(KEY):
        return param_set
    for key, member in top.members().items():
        if nearest(key, [KEY]):
            return param_set._replace(misspelt=MisspeltKey(key, member.key_place))
    return param_set


def find_llm_params(top: Node) -> list[ParamSet]:
    """The key at the top of a file, and wherever it holds a mapping further down."""
    sets = []
    for keys, value in walk(top.value):
        if not keys or keys[-1] != KEY:
            continue
        outer_keys = keys[:-1]
        if outer_keys and not isinstance(value, dict):
            continue
        block = Node(top.document, keys, value, top.chain)
        sets.append(_read_block(block, label=".".join(map(str, outer_keys))))
    return sets


def _read_block(block: Node, label: str = "") -> ParamSet:
    return ParamSet(label, block.key_place, collect(block), KEY, open_ended=block.templated)
