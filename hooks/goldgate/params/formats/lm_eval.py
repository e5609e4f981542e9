"""lm-evaluation-harness: ``generation_kwargs`` and ``repeats``."""

from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node, collect
from goldgate.params.model import ParamSet

NAME = "lm-eval"

_MARKS = ("generation_kwargs", "repeats", "dataset_path", "doc_to_text", "output_type", "metric_list", "task_list")
_SETTINGS = ("generation_kwargs", "repeats")


def recognises(top: Node, files: PromptFiles) -> bool:
    keys = _merged_members(top, files).keys()
    if not keys.isdisjoint(_MARKS):
        return True
    return "task" in keys and not keys.isdisjoint(("group", "class", "dataset_name"))


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    return _task_sets(top, files, inherited={}, label="")


def _merged_members(node: Node, files: PromptFiles) -> dict[str, Node]:
    """A later key replaces an earlier one whole: nothing inside generation_kwargs is merged."""
    members: dict[str, Node] = {}
    for part in files.with_includes(node):
        members |= part.members()
    return members


def _task_sets(node: Node, files: PromptFiles, inherited: dict[str, Node], label: str) -> list[ParamSet]:
    """A task's set, or those of the tasks that a group configures in place."""
    config = inherited | _merged_members(node, files)
    settings = {key: config[key] for key in _SETTINGS if key in config}

    sets = []
    for task in node["task"].as_list() + node["task_list"].as_list():
        if task.is_mapping:
            task_label = task["task"].text or task["group"].text
            sets += _task_sets(task, files, settings, task_label)
    if sets:
        return sets
    if label and not settings:
        return []  # Only a mention of a task that has its own file.

    own_block = node["generation_kwargs"]
    block = settings.get("generation_kwargs", own_block)
    params = collect(block)
    if "repeats" in settings:
        params["sampling_n"] = settings["repeats"].param()
    return [ParamSet(label, own_block.key_place, params, NAME, open_ended=block.templated)]
