"""Dotprompt: ``config`` in the front matter."""

from goldgate.params.formats.nodes import Files, Node, collect, model_from
from goldgate.params.model import ParamSet

NAME = "dotprompt"


def recognises(root: Node, files: Files) -> bool:
    if root.document.path.lower().endswith(".prompt"):
        return files.has_front_matter(root)
    return files.has_front_matter(root) and (isinstance(root["config"].value, dict) or bool(root["model"].text))


def read(root: Node, files: Files) -> list[ParamSet]:
    model, config = root["model"], root["config"]
    params = model_from(model, model["name"]) | collect(model["config"]) | collect(config)
    return [ParamSet("", config.key_place, params, NAME, config.templated)]
