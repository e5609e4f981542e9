"""Semantic Kernel: each service in ``execution_settings``, the older ``completion``, an agent's ``model.options``."""

from goldgate.core.yamlscalars import scalar
from goldgate.params.formats.nodes import Files, Node, collect, model_from
from goldgate.params.model import COMMON, Param, ParamSet, common_name, snake_case

NAME = "semantic-kernel"


def recognises(root: Node, files: Files) -> bool:
    return (
        root.has("execution_settings", "template_format", "input_variables")
        or isinstance(root["completion"].value, dict)
        or root["model"].has("options")
        or (root.has("type") and (root.has("instructions") or root["model"].has("id")))
        or (root.has("template") and root.has("name", "description"))
        or (root["schema"].value == 1 and root.has("description", "models"))
    )


def read(root: Node, files: Files) -> list[ParamSet]:
    settings = root["execution_settings"]
    listed = [*(settings.each() if isinstance(settings.value, list) else ()), *root["models"].each()]
    services = [*settings.items(), *((each["service_id"].text, each) for each in listed)]
    if root.has("completion"):
        services.append(("", root["completion"]))
    sets = [ParamSet(label, node.key_place, _params(node), NAME, node.templated) for label, node in services]
    if isinstance(root["model"].value, dict):
        options = root["model"]["options"]
        params = model_from(root["model"]["id"]) | _params(options)
        sets.append(ParamSet("", options.key_place, params, NAME, options.templated))
    return sets


def _params(node: Node) -> dict[str, Param]:
    """Semantic Kernel reads keys in any case, and a number in quotes as that number."""
    params = {}
    for key, param in collect(node, nested=("extension_data",), without=("service_id",)).items():
        common = common_name(snake_case(key))
        name = common if common in COMMON and common not in params else key
        number = scalar(param.value) if isinstance(param.value, str) and name != "model" else None
        params[name] = param._replace(value=number) if type(number) in (int, float) else param
    return params
