"""Hugging Face ``generation_config.json``: the top level."""

from goldgate.params.formats.nodes import Files, Node, collect
from goldgate.params.model import ParamSet

NAME = "hf-generation-config"


def recognises(root: Node, files: Files) -> bool:
    if root.document.path.lower().endswith("generation_config.json"):
        return isinstance(root.value, dict)
    marked = root.has("transformers_version", "_from_model_config", "do_sample", "max_new_tokens", "eos_token_id")
    return marked and not root.has("architectures", "model_type")


def read(root: Node, files: Files) -> list[ParamSet]:
    return [ParamSet("", root.place, collect(root, without=("transformers_version", "_from_model_config")), NAME)]
