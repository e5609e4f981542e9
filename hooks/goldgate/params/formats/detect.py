"""Choosing a file's reader, by its content as well as its name."""

from goldgate.core.document import walk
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
from goldgate.params.formats.llm_params import KEY, llm_params_set
from goldgate.params.formats.nodes import Files, Node
from goldgate.params.model import ParamSet

# The first that recognises a file reads it, so those with the surest marks come first.
READERS = (prompty, dotprompt, litellm, promptfoo, lm_eval, semantic_kernel, github_models, hugging_face)


class UnknownFormatError(InputError):
    pass


def read_prompt_file(path: str, files: Files) -> list[ParamSet]:
    root = files.start(path)
    own = [
        llm_params_set(Node(root.document, keys, value, root.trail), ".".join(map(str, keys[:-1])))
        for keys, value in walk(root.value)
        if keys[-1:] == (KEY,) and (len(keys) == 1 or isinstance(value, dict))
    ]
    reader = next((each for each in READERS if each.recognises(root, files)), None)
    if reader is None:
        if own:
            return own
        names = ", ".join(each.NAME for each in READERS)
        hint = f"Narrow the policy's glob. The formats are {names}, and any file with {KEY}."
        raise UnknownFormatError(path, "is in no known format, so its parameters cannot be checked", 1, 1, hint)
    sets: list[ParamSet] = reader.read(root, files) or [ParamSet("", root.place, {}, reader.NAME)]
    if own and len(sets) == 1 and sets[0].params.keys() <= {"model"} and not sets[0].open_ended:
        # The format's own place is empty, so the file has just the one call.
        return [each._replace(params=sets[0].params | each.params) for each in own]
    return sets + own
