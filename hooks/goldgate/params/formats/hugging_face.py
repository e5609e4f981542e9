"""Hugging Face ``generation_config.json``: the top level."""

from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.mappings import collect, ignored_keys, sampling_keys
from goldgate.params.formats.nodes import Node
from goldgate.params.model import ParamSet

NAME = "hf-generation-config"

_METADATA = ("transformers_version", "_from_model_config")
_SAMPLING_KEYS = ("temperature", "top_p", "top_k", "num_return_sequences", "max_new_tokens")


def recognises(top: Node, files: PromptFiles) -> bool:
    if _has_the_name(top):
        return top.is_mapping
    if top.has("architectures", "model_type"):
        return False  # A model's own configuration, which shares some of the keys.
    return top.has(*_METADATA, "do_sample", "max_new_tokens", "eos_token_id")


def _has_the_name(top: Node) -> bool:
    return top.document.path.lower().endswith("generation_config.json")


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    # A file that merely has some of the keys may be for another program, which takes other keys too.
    is_for_transformers = _has_the_name(top) or top.has(*_METADATA)
    unknown = sampling_keys(top, but=_SAMPLING_KEYS) if is_for_transformers else []
    params = collect(top.without([*_METADATA, *unknown]))
    ignored = ignored_keys(top, unknown, f"of the sampling parameters, transformers reads {', '.join(_SAMPLING_KEYS)}")
    return [ParamSet("", top.place, params, NAME, ignored=ignored)]
