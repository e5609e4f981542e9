"""LiteLLM's proxy configuration: each ``model_list[].litellm_params``."""

from goldgate.params.formats.nodes import Files, Node, collect
from goldgate.params.model import Param, ParamSet

NAME = "litellm"


def recognises(root: Node, files: Files) -> bool:
    marks = ("model_list", "litellm_settings", "router_settings", "general_settings")
    return root.has(*marks) or any(part.has(*marks) for part in files.included(root))


def read(root: Node, files: Files) -> list[ParamSet]:
    parts = [root, *(part for part in files.included(root) if part is not root)]
    defaults: dict[str, Param] = {}
    for part in parts:
        defaults = collect(part["router_settings"]["default_litellm_params"]) or defaults
    return [
        ParamSet(
            entry["model_name"].text,
            entry["litellm_params"].key_place,
            defaults | collect(entry["litellm_params"], nested=("extra_body",)),
            NAME,
            entry["litellm_params"].templated,
        )
        for part in parts
        for entry in part["model_list"].each()
    ]
