"""promptfoo: each provider's ``config``, graders included."""

import posixpath
import re
from collections.abc import Iterator

from goldgate.core.filetypes import FileType, file_type
from goldgate.core.yamlscalars import scalar
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node, collect
from goldgate.params.formats.promptfoo_references import find_test_files, resolve
from goldgate.params.model import COMMON, Param, ParamSet, common_name

NAME = "promptfoo"

# The mappings inside a config that hold parameters too.
_NESTED = tuple(
    "generationConfig inferenceConfig interfaceConfig textGenerationConfig body passthrough parameters options "
    "extra_body".split()
)
_HTTP_KEYS = ("body", "request")
_JSON_MEMBER = r'"(\w{1,40})"\s*:\s*(?:"([^"\\]*)"|(\{\{.{0,200}?\}\}|[\w.+-]+))'

# What a provider's id tells.
_PREFIX_WITHOUT_MODEL = r"(?:https?|wss?|file|exec|python|golang|ruby|package|webhook|browser):"
_SCRIPTS = (FileType.PYTHON, FileType.JAVASCRIPT, FileType.TYPESCRIPT)
_API_KINDS = frozenset(
    "chat completion completions responses messages assistant embedding embeddings image realtime converse "
    "text-generation conversational moderation".split()
)
_TEMPLATED_ID = r"\{\{|file://.*(?:\{\{|\*)"
_WRITES_NO_TEXT = r":(?:embeddings?|moderation|classification|similarity)\b|:text-embedding"


def recognises(top: Node, files: PromptFiles) -> bool:
    if top.has("providers", "targets", "defaultTest", "redteam"):
        return True
    if top.has("prompts") and top.has("tests"):
        return True
    if "promptfooconfig" in posixpath.basename(top.document.path):
        return top.is_mapping
    return any(_looks_like_provider(node) for node in top.as_list())


def _looks_like_provider(node: Node) -> bool:
    provider_id = node["id"].text
    if not provider_id:
        return False
    return ":" in provider_id or node.has("config")


def read(top: Node, files: PromptFiles) -> list[ParamSet]:
    if top.is_list or top.has("id"):  # A file of providers alone.
        return list(_providers(top, files))

    sets: list[ParamSet] = []
    providers: list[ParamSet] = []
    overrides = [resolve(prompt["config"], files) for prompt in top["prompts"].as_list()]
    for key, member in top.members().items():
        if key in ("providers", "targets"):
            listed = list(_providers(member, files))
            providers += listed
            sets += listed
        elif key in ("defaultTest", "tests", "scenarios", "redteam"):
            for case in _cases(member, files):
                sets += _graders(case["provider"], files)
                sets += _graders(case["options"]["provider"], files)
                overrides.append(case["options"])

    for override in overrides:
        sets += _overridden(providers, override)
    return sets


def _providers(node: Node, files: PromptFiles) -> Iterator[ParamSet]:
    """Read a list of providers, an id, a mapping with ``id``, or a mapping from ids to their options."""
    node = resolve(node, files)
    if node.is_list:
        for item in node.as_list():
            yield from _providers(item, files)
    elif node.text:
        yield _provider_set(node.text, node, node["config"], files)
    elif node.has("id", "config", "label"):
        yield from _providers_with_id(node, files)
    else:
        for provider_id, options in node.members().items():
            config = resolve(options, files)["config"]
            yield _provider_set(provider_id, options, config, files, options["label"].text)


def _providers_with_id(node: Node, files: PromptFiles) -> Iterator[ParamSet]:
    """The id may name a file of providers. The config beside it is then laid over each of them."""
    id_node = node["id"] if node.has("id") else node
    outer = _provider_set(node["id"].text, id_node, node["config"], files, node["label"].text)
    target = resolve(node["id"], files)
    if target.document is node.document:
        yield outer
        return
    for inner in _providers(target, files):
        yield inner._replace(params=inner.params | outer.params)


def _provider_set(provider_id: str, id_node: Node, config: Node, files: PromptFiles, label: str = "") -> ParamSet:
    """``id_node`` has the id as its value or as its key."""
    block = resolve(config, files)
    params = _read_config(block, files)
    if config.has("$ref"):
        # Keys beside a $ref override what it brings.
        params |= _read_config(config, files)

    if model := _model_in(provider_id):
        model_place = id_node.place if id_node.text else id_node.key_place
        params.pop("model", None)
        params = {"model": Param(model, model_place, unresolved="{{" in model, key="id"), **params}

    if config.value is None:
        place = id_node.key_place
        open_ended = re.match(_TEMPLATED_ID, provider_id) is not None
    else:
        place = config.key_place
        open_ended = block.templated
    return ParamSet(label or provider_id, place, params, NAME, open_ended)


def _read_config(block: Node, files: PromptFiles) -> dict[str, Param]:
    text_bodies = [key for key in _HTTP_KEYS if block[key].text]
    params = collect(block, nested=_NESTED, without=["$ref", *text_bodies])

    for key in _NESTED:
        member = block[key]
        target = resolve(member, files)
        if target is member:
            continue
        # The member is a reference, and what it leads to takes its place.
        params.pop(key, None)
        if target.is_mapping:
            params |= collect(target, nested=_NESTED, without=("$ref",))

    for key in text_bodies:
        params |= _read_text_body(block[key])
    return params


def _read_text_body(body: Node) -> dict[str, Param]:
    """An HTTP body may be a string: JSON with template holes, which no parser would accept."""
    params = {}
    for key, quoted, bare in re.findall(_JSON_MEMBER, body.text):
        name = common_name(key)
        if name in COMMON:
            value = scalar(bare) if bare else quoted
            params[name] = Param(value, body.place, unresolved="{{" in (bare or quoted), key=key)
    return params


def _model_in(provider_id: str) -> str:
    """``openai:chat:gpt-4o`` names gpt-4o. The model's own name may have colons."""
    if re.match(_PREFIX_WITHOUT_MODEL, provider_id) or file_type(provider_id) in _SCRIPTS:
        return ""
    _vendor, *parts = provider_id.split(":")
    if parts and parts[0] in _API_KINDS:
        parts = parts[1:]
    return ":".join(parts)


def _cases(node: Node, files: PromptFiles) -> Iterator[Node]:
    """Tests, scenarios and assertions at any depth: each may name a grader."""
    if node.text:
        for name in find_test_files(node, files):
            yield from _cases(files.follow(node, name), files)
    elif node.is_list:
        for item in node.as_list():
            yield from _cases(item, files)
    elif node.has("$ref"):
        yield from _cases(resolve(node, files), files)
    elif node.is_mapping:
        yield node
        for inner in _inner_cases(node):
            yield from _cases(inner, files)


def _inner_cases(case: Node) -> Iterator[Node]:
    """The members that hold further cases, as a list or as the name of a file."""
    for key in ("assert", "tests"):
        if case[key].is_list or case[key].text:
            yield case[key]
    if case["config"].is_list:  # A scenario's.
        yield case["config"]


def _graders(node: Node, files: PromptFiles) -> Iterator[ParamSet]:
    """Only a grader that writes text has sampling parameters."""
    if node.has("text", "embedding", "classification", "moderation"):
        node = node["text"]
    for grader in _providers(node, files):
        if not re.search(_WRITES_NO_TEXT, grader.label):
            yield grader._replace(label=f"grader {grader.label}")


def _overridden(providers: list[ParamSet], override: Node) -> list[ParamSet]:
    """A prompt's ``config`` and a test's ``options`` are laid over the config of every provider."""
    if not override.is_mapping:
        return []
    given = collect(override, nested=_NESTED)
    sampling = {name: param for name, param in given.items() if name in COMMON}
    if not sampling:
        return []
    return [provider._replace(params=provider.params | sampling) for provider in providers]
