"""lm-evaluation-harness: ``generation_kwargs`` and ``repeats``."""

from goldgate.params.formats.nodes import Files, Node, collect
from goldgate.params.model import ParamSet

NAME = "lm-eval"

_MARKS = ("generation_kwargs", "repeats", "dataset_path", "doc_to_text", "output_type", "metric_list", "task_list")


def recognises(root: Node, files: Files) -> bool:
    keys = {key for part in files.included(root) for key, _ in part.items()}
    return not keys.isdisjoint(_MARKS) or ("task" in keys and not keys.isdisjoint(("group", "class", "dataset_name")))


def read(root: Node, files: Files) -> list[ParamSet]:
    return _tasks(root, {}, files, "")


def _tasks(node: Node, inherited: dict[str, Node], files: Files, label: str) -> list[ParamSet]:
    """A task's set, or those of the tasks that a group configures in place."""
    # A later key replaces an earlier one whole: nothing inside generation_kwargs is merged.
    config = inherited | {key: member for part in files.included(node) for key, member in part.items()}
    members = [each for key in ("task", "task_list") for each in node[key].each() if isinstance(each.value, dict)]
    shared: dict[str, Node] = {key: config[key] for key in ("generation_kwargs", "repeats") if key in config}
    own = [task for each in members for task in _tasks(each, shared, files, each["task"].text or each["group"].text)]
    if own:
        return own
    if label and not shared:
        return []  # Only a mention of a task that has its own file.
    block = shared.get("generation_kwargs", node["generation_kwargs"])
    params = collect(block)
    if "repeats" in shared:
        params["sampling_n"] = shared["repeats"].param()
    return [ParamSet(label, node["generation_kwargs"].key_place, params, NAME, block.templated)]
