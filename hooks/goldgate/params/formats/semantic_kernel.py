"""Semantic Kernel: each service in ``execution_settings``, the older ``completion``, an agent's ``model.options``."""

from goldgate.core.yamlscalars import scalar
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node, collect, model_from
from goldgate.params.model import COMMON, Param, ParamSet, common_name, snake_case

NAME = "semantic-kernel"


def recognises(top: Node, files: PromptFiles) -> bool:
    return _is_prompt(top) or _is_older_config(top) or _is_agent(top)


def _is_prompt(top: Node) -> bool:
    if top.has("execution_settings", "template_format", "input_variables"):
        return True
    return top.has("template") and top.has("name", "description")


def _is_older_config(top: Node) -> bool:
    if top["completion"].is_mapping:
        return True
    return top["schema"].value == 1 and top.has("description", "models")


def _is_agent(top: Node) -> bool:
    model = top["model"]
    if model.has("options"):
        return True
    return top.has("type") and (top.has("instructions") or model.has("id"))


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    sets = []
    settings = top["execution_settings"]
    for service_id, service in settings.members().items():
        sets.append(_service_set(service_id, service))

    listed = settings.as_list() if settings.is_list else []
    for service in listed + top["models"].as_list():
        sets.append(_service_set(service["service_id"].text, service))

    if top.has("completion"):
        sets.append(_service_set("", top["completion"]))

    model = top["model"]
    if model.is_mapping:
        options = model["options"]
        params = model_from(model["id"]) | _read_block(options)
        sets.append(ParamSet("", options.key_place, params, NAME, open_ended=options.templated))
    return sets


def _service_set(label: str, service: Node) -> ParamSet:
    return ParamSet(label, service.key_place, _read_block(service), NAME, open_ended=service.templated)


def _read_block(block: Node) -> dict[str, Param]:
    """Semantic Kernel reads keys in any case, and a number in quotes as that number."""
    params = {}
    for key, param in collect(block, nested=("extension_data",), without=("service_id",)).items():
        name = common_name(snake_case(key))
        if name not in COMMON or name in params:
            name = key
        params[name] = param if name == "model" else _unquote_number(param)
    return params


def _unquote_number(param: Param) -> Param:
    if not isinstance(param.value, str):
        return param
    number = scalar(param.value)
    if type(number) not in (int, float):
        return param
    return param._replace(value=number)
