"""``llm_params``: a gate's parameters, and those of any other file that has this key."""

from goldgate.core.quoting import nearest
from goldgate.params.formats.nodes import Node, collect
from goldgate.params.model import ParamSet

KEY = "llm_params"


def llm_params_set(block: Node, label: str = "") -> ParamSet:
    return ParamSet(label, block.key_place, collect(block), KEY, block.templated)


def read_gate(root: Node) -> ParamSet:
    found = llm_params_set(root[KEY])
    if root.has(KEY):
        return found
    slip = next((key for key, _ in root.items() if nearest(key, [KEY])), None)
    return found._replace(misspelt=(slip, root[slip].key_place)) if slip else found
