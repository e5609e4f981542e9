"""Choosing a file's reader, by its content as well as its name."""

from goldgate.core.errors import InputError
from goldgate.params.formats import (
    dotprompt,
    github_models,
    hugging_face,
    litellm,
    lm_eval,
    promptfoo,
    prompty,
    semantic_kernel,
)
from goldgate.params.formats.faults import refuse_faults
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.llm_params import KEY, find_llm_params
from goldgate.params.model import ParamSet

# The first that recognises a file reads it, so those with the surest marks come first.
READERS = (prompty, dotprompt, litellm, promptfoo, lm_eval, semantic_kernel, github_models, hugging_face)


class UnknownFormatError(InputError):
    """The file parses, but no reader recognises it."""


def read_prompt_file(path: str, files: PromptFiles) -> list[ParamSet]:
    top = files.start(path, lenient=True)
    llm_params_sets = find_llm_params(top)
    for reader in READERS:
        if reader.recognises(top, files):
            format_sets = reader.read(top, files) or [ParamSet("", top.place, {}, reader.NAME)]
            refuse_faults(files, reader.NAME)
            return _combine(format_sets, llm_params_sets)
    refuse_faults(files, KEY)
    if llm_params_sets:
        return llm_params_sets

    names = ", ".join(reader.NAME for reader in READERS)
    hint = f"Narrow the policy's glob. The formats are {names}, and any file with {KEY}."
    raise UnknownFormatError(path, "is in no known format, so its parameters cannot be checked", 1, 1, hint)


def _combine(format_sets: list[ParamSet], llm_params_sets: list[ParamSet]) -> list[ParamSet]:
    """If the format's own place holds at most a model, it is no call of its own: ``llm_params`` has the rest."""
    first = format_sets[0]
    written = {name: param for name, param in first.params.items() if not param.implied}
    at_most_a_model = len(format_sets) == 1 and written.keys() <= {"model"} and not first.open_ended
    if llm_params_sets and at_most_a_model:
        return [param_set._replace(params=written | param_set.params) for param_set in llm_params_sets]
    return format_sets + llm_params_sets
