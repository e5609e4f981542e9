"""The faults of syntax that a format's loader accepts, and that leave no doubt about the parameters."""

from collections.abc import Collection

from goldgate.core.document import KeyPath, value_at
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.quoting import show
from goldgate.params.formats import litellm, lm_eval, semantic_kernel
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.llm_params import KEY
from goldgate.params.formats.parsing import Parsed
from goldgate.params.model import COMMON, common_name

# These loaders take the last of two equal keys. Which one was meant matters only for the deciding keys.
_DECIDING_KEYS = {litellm.NAME: litellm.DECIDING_KEYS, lm_eval.NAME: lm_eval.DECIDING_KEYS}


def refuse_faults(files: PromptFiles, format_name: str) -> None:
    """Raise for the first fault in the files just read that is not harmless in this format."""
    for path, parsed in files.faulty.items():
        assert parsed.fault
        if file_type(path) is FileType.JSON:
            if format_name != semantic_kernel.NAME:
                raise parsed.fault
        elif format_name in _DECIDING_KEYS:
            _refuse_deciding_repeats(parsed, _DECIDING_KEYS[format_name])
        else:
            raise parsed.fault


def _refuse_deciding_repeats(parsed: Parsed, deciding_keys: Collection[str]) -> None:
    for keys in parsed.repeated:
        if _decides(parsed, keys, deciding_keys):
            place = parsed.document.place(keys, key=True)
            raise place.error(f"the key {show(keys[-1])} is given twice, with different values", "Remove one of them.")


def _decides(parsed: Parsed, keys: KeyPath, deciding_keys: Collection[str]) -> bool:
    key = keys[-1]
    if key in deciding_keys or KEY in keys:
        return True
    if key == "task":  # As a list it holds the tasks of a group, and otherwise it is only a name.
        return isinstance(value_at(parsed.document.value, keys), list)
    is_among_parameters = len(keys) > 1 and keys[-2] in deciding_keys
    return is_among_parameters and (key == "do_sample" or common_name(str(key)) in COMMON)
