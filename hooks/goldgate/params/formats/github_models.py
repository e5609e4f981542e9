"""GitHub Models: ``modelParameters``."""

from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.mappings import collect, ignored_keys, misplaced, model_from
from goldgate.params.formats.nodes import Node
from goldgate.params.model import ParamSet

NAME = "github-models"

_KEYS = ("temperature", "topP", "maxTokens", "maxCompletionTokens")
_LACKS = ("seed", "top_k", "sampling_n")


def recognises(top: Node, files: PromptFiles) -> bool:
    if top.has("modelParameters"):
        return True
    # With parameters at the top it would be a request body, whose values this reader would miss.
    return top["messages"].is_list and not top.has("temperature", "top_p", "max_tokens", "seed")


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    block = top["modelParameters"]
    unknown = [key for key in block.members() if key not in _KEYS]
    params = model_from(top["model"]) | collect(block.without(unknown))
    ignored = ignored_keys(block, unknown, f"GitHub Models reads only {', '.join(_KEYS)}")
    ignored += misplaced(top, "GitHub Models reads parameters only under modelParameters")
    return [ParamSet("", block.key_place, params, NAME, block.templated, _LACKS, ignored=ignored)]
