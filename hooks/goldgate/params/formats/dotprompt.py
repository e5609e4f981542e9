"""Dotprompt: ``config`` in the front matter."""

from goldgate.core.filetypes import FileType, file_type
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.mappings import collect, misplaced, model_from
from goldgate.params.formats.nodes import Node
from goldgate.params.model import ParamSet

NAME = "dotprompt"


def recognises(top: Node, files: PromptFiles) -> bool:
    if not files.has_front_matter(top):
        return False
    if file_type(top.document.path) is FileType.DOTPROMPT:
        return True
    return top["config"].is_mapping or bool(top["model"].text)


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    model = top["model"]
    config = top["config"]
    params = model_from(model, model["name"])
    params |= collect(model["config"])
    params |= collect(config)
    ignored = misplaced(top, "Dotprompt reads parameters only under config")
    return [ParamSet("", config.key_place, params, NAME, open_ended=config.templated, ignored=ignored)]
