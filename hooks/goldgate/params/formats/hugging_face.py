"""Hugging Face ``generation_config.json``: the top level."""

from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node, collect
from goldgate.params.model import ParamSet

NAME = "hf-generation-config"

_METADATA = ("transformers_version", "_from_model_config")


def recognises(top: Node, files: PromptFiles) -> bool:
    if top.document.path.lower().endswith("generation_config.json"):
        return top.is_mapping
    if top.has("architectures", "model_type"):
        return False  # A model's own configuration, which shares some of the keys.
    return top.has(*_METADATA, "do_sample", "max_new_tokens", "eos_token_id")


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    params = collect(top, without=_METADATA)
    return [ParamSet("", top.place, params, NAME)]
