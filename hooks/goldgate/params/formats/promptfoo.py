"""promptfoo: each provider's ``config``, graders included."""

import glob
import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from goldgate.core.yamlscalars import scalar
from goldgate.params.formats.nodes import Files, Node, collect
from goldgate.params.model import COMMON, Param, ParamSet, common_name

NAME = "promptfoo"

_NESTED = tuple(
    "generationConfig inferenceConfig interfaceConfig textGenerationConfig body passthrough parameters options "
    "extra_body".split()
)
_NOT_A_MODEL = r"(?:https?|wss?|file|exec|python|golang|ruby|package|webhook|browser):|.*\.(?:[cm]?[jt]s|py)$"
_API_KINDS = frozenset(
    "chat completion completions responses messages assistant embedding embeddings image realtime converse "
    "text-generation conversational moderation".split()
)
_DATA = (".yaml", ".yml", ".json")


def recognises(root: Node, files: Files) -> bool:
    if root.has("providers", "targets", "defaultTest", "redteam") or (root.has("prompts") and root.has("tests")):
        return True
    if "promptfooconfig" in posixpath.basename(root.document.path):
        return isinstance(root.value, dict)
    return any(":" in each["id"].text or (each["id"].text and each.has("config")) for each in root.each())


def read(root: Node, files: Files) -> list[ParamSet]:
    if isinstance(root.value, list) or root.has("id"):
        return list(_providers(root, files))
    sets: list[ParamSet] = []
    targets: list[ParamSet] = []
    overrides = [_resolved(prompt["config"], files) for prompt in root["prompts"].each()]
    for key, node in root.items():
        if key in ("providers", "targets"):
            targets += (found := list(_providers(node, files)))
            sets += found
        elif key in ("defaultTest", "tests", "scenarios", "redteam"):
            for case in _cases(node, files):
                sets += (each for holder in (case, case["options"]) for each in _graders(holder["provider"], files))
                overrides.append(case["options"])
    return sets + [each for override in overrides for each in _overridden(targets, override)]


def _resolved(node: Node, files: Files) -> Node:
    """Follow ``$ref``, and ``file://`` to YAML or JSON."""
    if reference := node["$ref"].text:
        name, _, fragment = reference.removeprefix("file://").partition("#")
        if name:
            target = files.follow(node["$ref"], name)
        else:
            target = Node(node.document, (), node.document.value, files.step(node, f"{node.document.path}#{fragment}"))
        for step in fragment.split("/")[1:]:
            key = unquote(step).replace("~1", "/").replace("~0", "~")
            target = target[int(key) if isinstance(target.value, list) and re.fullmatch("[0-9]{1,9}", key) else key]
        if target.value is None:
            raise node["$ref"].error("this $ref leads nowhere")
        return _resolved(target, files)
    if node.text.startswith("file://") and node.text.endswith(_DATA) and not re.search(r"\{\{|\*", node.text):
        return _resolved(files.follow(node, node.text.removeprefix("file://")), files)
    return node


def _providers(node: Node, files: Files) -> Iterator[ParamSet]:
    node = _resolved(node, files)
    if isinstance(node.value, list):
        for each in node.each():
            yield from _providers(each, files)
    elif node.text:
        yield _provider(node.text, node, node["config"], files)
    elif node.has("id", "config", "label"):
        outer = _provider(
            node["id"].text, node["id"] if node.has("id") else node, node["config"], files, node["label"].text
        )
        target = _resolved(node["id"], files)
        if target.document is node.document:
            yield outer
        else:
            yield from (inner._replace(params=inner.params | outer.params) for inner in _providers(target, files))
    else:
        for name, options in node.items():
            yield _provider(name, options, _resolved(options, files)["config"], files, options["label"].text)


def _provider(name: str, at: Node, config: Node, files: Files, label: str = "") -> ParamSet:
    place = config.key_place if config.value is not None else at.key_place
    block = _resolved(config, files)
    # Keys beside a $ref override what it brings.
    params = _config(block, files) | (_config(config, files) if config.has("$ref") else {})
    if model := _model_in(name):
        params = {"model": Param(model, at.place if at.text else at.key_place, "{{" in model)} | {
            key: param for key, param in params.items() if key != "model"
        }
    templated_id = bool(re.match(r"\{\{|file://.*(?:\{\{|\*)", name)) and config.value is None
    return ParamSet(label or name, place, params, NAME, block.templated or templated_id)


def _config(block: Node, files: Files) -> dict[str, Param]:
    params = collect(block, nested=_NESTED, without=("$ref", *(key for key in ("body", "request") if block[key].text)))
    for key in _NESTED:
        if (target := _resolved(block[key], files)).keys != block[key].keys or target.document is not block.document:
            params.pop(key, None)
            params |= collect(target, nested=_NESTED, without=("$ref",)) if isinstance(target.value, dict) else {}
    for key in ("body", "request"):
        params |= _in_template(block[key])
    return params


def _in_template(node: Node) -> dict[str, Param]:
    """An HTTP body may be a string: JSON with template holes, which no parser would accept."""
    params = {}
    for key, quoted, bare in re.findall(r'"(\w{1,40})"\s*:\s*(?:"([^"\\]*)"|(\{\{.{0,200}?\}\}|[\w.+-]+))', node.text):
        if common_name(key) in COMMON:
            params[common_name(key)] = Param(scalar(bare) if bare else quoted, node.place, "{{" in quoted + bare)
    return params


def _model_in(provider: str) -> str:
    """``openai:chat:gpt-4o`` names gpt-4o. The model's own name may have colons."""
    if re.match(_NOT_A_MODEL, provider):
        return ""
    _, *rest = provider.split(":")
    return ":".join(rest[1:] if rest and rest[0] in _API_KINDS else rest)


def _cases(node: Node, files: Files) -> Iterator[Node]:
    """Tests, scenarios and assertions at any depth: each may name a grader."""
    if node.text:
        for name in _test_files(node, files):
            yield from _cases(files.follow(node, name), files)
    elif isinstance(node.value, list):
        for each in node.each():
            yield from _cases(each, files)
    elif node.has("$ref"):
        yield from _cases(_resolved(node, files), files)
    elif isinstance(node.value, dict):
        yield node
        for key in ("assert", "tests", "config"):
            if isinstance(node[key].value, list) or (node[key].text and key != "config"):
                yield from _cases(node[key], files)


def _test_files(node: Node, files: Files) -> list[str]:
    """Test files are often generated and not in git, so one that is absent is passed over."""
    name = node.text.removeprefix("file://")
    if "://" in name or "{{" in name or not name.endswith((*_DATA, "*")):
        return []
    if files.exists(node, name):
        return [name]
    folder = os.path.join(files.root, posixpath.dirname(node.document.path))
    return sorted(each for each in glob.glob(name, root_dir=folder, recursive=True) if each.endswith(_DATA))


def _graders(node: Node, files: Files) -> Iterator[ParamSet]:
    """Only a grader that writes text has sampling parameters."""
    by_kind = node.has("text", "embedding", "classification", "moderation")
    for each in _providers(node["text"] if by_kind else node, files):
        if not re.search(r":(?:embeddings?|moderation|classification|similarity)\b|:text-embedding", each.label):
            yield each._replace(label=f"grader {each.label}")


def _overridden(targets: list[ParamSet], override: Node) -> list[ParamSet]:
    """A prompt's ``config`` and a test's ``options`` are laid over the config of every provider."""
    given = collect(override, nested=_NESTED) if isinstance(override.value, dict) else {}
    sampling = {name: param for name, param in given.items() if name in COMMON}
    return [each._replace(params=each.params | sampling) for each in targets] if sampling else []
