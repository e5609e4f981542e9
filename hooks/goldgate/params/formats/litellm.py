"""LiteLLM's proxy configuration: each ``model_list[].litellm_params``."""

from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node, collect
from goldgate.params.model import Param, ParamSet

NAME = "litellm"

_MARKS = ("model_list", "litellm_settings", "router_settings", "general_settings")


def recognises(top: Node, files: PromptFiles) -> bool:
    if top.has(*_MARKS):
        return True
    return any(part.has(*_MARKS) for part in files.with_includes(top))


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    *included, _ = files.with_includes(top)
    parts = [top, *included]

    # The last file that has defaults replaces the earlier ones whole.
    defaults: dict[str, Param] = {}
    for part in parts:
        if given := collect(part["router_settings"]["default_litellm_params"]):
            defaults = given

    sets = []
    for part in parts:
        for deployment in part["model_list"].as_list():
            label = deployment["model_name"].text
            block = deployment["litellm_params"]
            params = defaults | collect(block, nested=("extra_body",))
            sets.append(ParamSet(label, block.key_place, params, NAME, open_ended=block.templated))
    return sets
