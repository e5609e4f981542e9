"""Prompty: ``model.parameters`` in version 1, ``model.options`` in version 2."""

import re

from goldgate.params.formats.nodes import Files, Node, collect, model_from
from goldgate.params.model import ParamSet

NAME = "prompty"


def recognises(root: Node, files: Files) -> bool:
    if root.document.path.lower().endswith(".prompty"):
        return True
    return files.has_front_matter(root) and root["model"].has("parameters", "options", "configuration", "id", "api")


def read(root: Node, files: Files) -> list[ParamSet]:
    model = _resolved(root["model"], files)
    configuration = _resolved(model["configuration"], files)
    names = (configuration[key] for key in ("azure_deployment", "name", "model"))
    params = model_from(model, model["id"], *names, configuration)
    open_ended = model.text.lower().startswith("${file:")
    place = model.key_place
    for key in ("parameters", "options"):
        block = _resolved(model[key], files)
        given = collect(block, nested=("additionalProperties",))
        references = {member.place: member for _, member in block.items() if member.templated}
        params |= {
            name: _resolved(references[param.place], files).param() if param.place in references else param
            for name, param in given.items()
        }
        open_ended |= block.templated
        place = model[key].key_place if model.has(key) else place
    if root["base"].text:
        base = read(files.follow(root["base"], root["base"].text), files)[0]
        params, open_ended = base.params | params, open_ended or base.open_ended
    return [ParamSet("", place, params, NAME, open_ended)]


def _resolved(node: Node, files: Files) -> Node:
    """Follow ``${file:…}``. Such files often hold keys and stay out of git, so an absent one is only unresolved."""
    match = re.fullmatch(r"\$\{file:(.+)\}", node.text.strip(), re.IGNORECASE)
    return _resolved(files.follow(node, match[1]), files) if match and files.exists(node, match[1]) else node
