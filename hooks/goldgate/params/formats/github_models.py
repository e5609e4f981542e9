"""GitHub Models: ``modelParameters``."""

from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node, collect, model_from
from goldgate.params.model import ParamSet

NAME = "github-models"


def recognises(top: Node, files: PromptFiles) -> bool:
    if top.has("modelParameters"):
        return True
    # With parameters at the top it would be a request body, whose values this reader would miss.
    return top["messages"].is_list and not top.has("temperature", "top_p", "max_tokens", "seed")


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    block = top["modelParameters"]
    params = model_from(top["model"])
    # The service does not pass a seed on, so one that is written there must not satisfy a rule.
    params |= collect(block, without=("seed",))
    return [ParamSet("", block.key_place, params, NAME, open_ended=block.templated, lacks=("seed",))]
