"""GitHub Models: ``modelParameters``."""

from goldgate.params.formats.nodes import Files, Node, collect, model_from
from goldgate.params.model import ParamSet

NAME = "github-models"


def recognises(root: Node, files: Files) -> bool:
    if root.has("modelParameters"):
        return True
    # With parameters at the top it would be a request body, whose values this reader would miss.
    return isinstance(root["messages"].value, list) and not root.has("temperature", "top_p", "max_tokens", "seed")


def read(root: Node, files: Files) -> list[ParamSet]:
    block = root["modelParameters"]
    # The service does not pass a seed on, so one that is written there must not satisfy a rule.
    params = model_from(root["model"]) | collect(block, without=("seed",))
    return [ParamSet("", block.key_place, params, NAME, block.templated, lacks=("seed",))]
