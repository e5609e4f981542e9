"""Prompty: ``model.parameters`` in version 1, ``model.options`` in version 2."""

import re

from goldgate.core.filetypes import FileType, file_type
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.mappings import collect, fill_gaps, ignored_keys, misplaced, model_from
from goldgate.params.formats.nodes import Node
from goldgate.params.model import Param, ParamSet

NAME = "prompty"

_MORE = "additionalProperties"
_OPTIONS = (
    "temperature",
    "topP",
    "topK",
    "seed",
    "maxOutputTokens",
    "frequencyPenalty",
    "presencePenalty",
    "stopSequences",
    "reasoningEffort",
    "allowMultipleToolCalls",
    _MORE,
)
_APIS_THAT_DO_NOT_SAMPLE = ("embedding", "image")


def recognises(top: Node, files: PromptFiles) -> bool:
    if file_type(top.document.path) is FileType.PROMPTY:
        return True
    return files.has_front_matter(top) and top["model"].has("parameters", "options", "configuration", "id", "api")


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    model = _resolve(top["model"], files)
    is_version_2 = model.has("options")
    block_key = "options" if is_version_2 else "parameters"
    block = _resolve(model[block_key], files)

    reason = f"Prompty reads parameters only under model.{block_key}"
    ignored = misplaced(top, reason) + misplaced(model, reason)
    if is_version_2:
        unknown = [key for key in block.members() if key not in _OPTIONS]
        ignored += ignored_keys(block, unknown, f"model.options takes only {', '.join(_OPTIONS)}")
        ignored += misplaced(model["parameters"], reason)
        ignored += ignored_keys(top, filter(top.has, ["base"]), "a prompt with model.options inherits nothing")
        block = block.without(unknown)

    more = _resolve(block[_MORE], files)
    written = fill_gaps(_read_block(block.without([_MORE]), files), _read_block(more, files))
    params = _model_name(model, files) | written
    open_ended = model.text.lower().startswith("${file:") or block.templated or more.templated
    api = model["apiType"].text or model["api"].text
    samples = api not in _APIS_THAT_DO_NOT_SAMPLE

    reference = top["base"]
    if reference.text and not is_version_2:
        [base] = read(files.follow(reference, files.from_real_folder(reference, reference.text)), files)
        params = base.params | params
        open_ended |= base.open_ended
        ignored += base.ignored

    place = model[block_key].key_place if model.has(block_key) else model.key_place
    return [ParamSet("", place, params, NAME, open_ended, ignored=ignored, samples=samples)]


def _model_name(model: Node, files: PromptFiles) -> dict[str, Param]:
    configuration = _resolve(model["configuration"], files)
    return model_from(
        model,
        model["id"],
        configuration["azure_deployment"],
        configuration["name"],
        configuration["model"],
        configuration,
    )


def _read_block(block: Node, files: PromptFiles) -> dict[str, Param]:
    """The parameters in a mapping, of which each may be a ``${file:…}`` of its own."""
    params = collect(block)
    for name, param in params.items():
        if param.unresolved:
            params[name] = _resolve(block[param.key], files).param()._replace(key=param.key)
    return params


def _resolve(node: Node, files: PromptFiles) -> Node:
    """Follow ``${file:…}``. Such files often hold keys and stay out of git, so an absent one is only unresolved."""
    match = re.fullmatch(r"\$\{file:(.+)\}", node.text.strip(), re.IGNORECASE)
    if not match:
        return node
    reference = files.from_real_folder(node, match[1])
    if not files.exists(node, reference):
        return node
    return _resolve(files.follow(node, reference), files)
