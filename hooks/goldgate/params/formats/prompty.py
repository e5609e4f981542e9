"""Prompty: ``model.parameters`` in version 1, ``model.options`` in version 2."""

import re

from goldgate.core.filetypes import FileType, file_type
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node, collect, model_from
from goldgate.params.model import Param, ParamSet

NAME = "prompty"


def recognises(top: Node, files: PromptFiles) -> bool:
    if file_type(top.document.path) is FileType.PROMPTY:
        return True
    return files.has_front_matter(top) and top["model"].has("parameters", "options", "configuration", "id", "api")


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    model = _resolve(top["model"], files)
    configuration = _resolve(model["configuration"], files)
    params = model_from(
        model,
        model["id"],
        configuration["azure_deployment"],
        configuration["name"],
        configuration["model"],
        configuration,
    )

    place = model.key_place
    open_ended = model.text.lower().startswith("${file:")
    for key in ("parameters", "options"):
        block = _resolve(model[key], files)
        params |= _read_block(block, files)
        open_ended |= block.templated
        if model.has(key):
            place = model[key].key_place

    reference = top["base"]
    if reference.text:
        [base] = read(files.follow(reference, reference.text), files)
        params = base.params | params
        open_ended |= base.open_ended
    return [ParamSet("", place, params, NAME, open_ended)]


def _read_block(block: Node, files: PromptFiles) -> dict[str, Param]:
    """The parameters in a mapping, of which each may be a ``${file:…}`` of its own."""
    params = collect(block, nested=("additionalProperties",))
    # `collect` renames keys, so a parameter's node is found again by its place.
    templates = {member.place: member for member in block.members().values() if member.templated}
    for name, param in params.items():
        if param.place in templates:
            params[name] = _resolve(templates[param.place], files).param()._replace(key=param.key)
    return params


def _resolve(node: Node, files: PromptFiles) -> Node:
    """Follow ``${file:…}``. Such files often hold keys and stay out of git, so an absent one is only unresolved."""
    match = re.fullmatch(r"\$\{file:(.+)\}", node.text.strip(), re.IGNORECASE)
    if not match or not files.exists(node, match[1]):
        return node
    return _resolve(files.follow(node, match[1]), files)
