"""promptfoo: each provider's ``config`` as the prompts and tests change it, and each grader's."""

import posixpath
import re
from collections.abc import Iterator

from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.nodes import Node
from goldgate.params.formats.promptfoo_calls import Evaluation, Test
from goldgate.params.formats.promptfoo_providers import PROMPTFOO, Provider, read_providers
from goldgate.params.formats.promptfoo_references import read_cases
from goldgate.params.model import ParamSet

NAME = PROMPTFOO

_ASSERTION_WITHOUT_TEXT = r"(?:not-)?(?:similar|classifier|moderation)(?::|$)"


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
        return [provider.param_set for provider in read_providers(top, files)]

    evaluation = Evaluation(top, files)
    sets: list[ParamSet] = []
    for key, member in top.members().items():
        if key in ("providers", "targets"):
            sets += evaluation.calls(list(read_providers(member, files)))
        elif key in ("defaultTest", "tests", "scenarios"):
            for case in _with_inner_cases(member, files):
                sets += _case_sets(case, evaluation, files)
        elif key == "redteam":
            sets += _graders(member["provider"], files)
    return sets


def _with_inner_cases(node: Node, files: PromptFiles) -> Iterator[Node]:
    """Tests, scenarios and assertions at any depth: each may name a provider."""
    for case in read_cases(node, files):
        yield case
        for key in ("assert", "tests"):
            if case[key].is_list or case[key].text:
                yield from _with_inner_cases(case[key], files)
        if case["config"].is_list or (case.has("tests") and case["config"].text):  # A scenario's.
            yield from _with_inner_cases(case["config"], files)


def _case_sets(case: Node, evaluation: Evaluation, files: PromptFiles) -> Iterator[ParamSet]:
    """An assertion's provider grades. A test's takes the place of the listed providers."""
    if not case.has("type") and "assert" not in case.keys:
        own_test = Test([*evaluation.defaults, case])
        for provider in _text_providers(case["provider"], files):
            yield from evaluation.calls_of(provider, [own_test])
    elif not re.match(_ASSERTION_WITHOUT_TEXT, case["type"].text):
        yield from _graders(case["provider"], files)
    yield from _graders(case["options"]["provider"], files)


def _graders(node: Node, files: PromptFiles) -> Iterator[ParamSet]:
    for grader in _text_providers(node, files):
        yield grader.param_set._replace(label=f"grader {grader.param_set.label}")


def _text_providers(node: Node, files: PromptFiles) -> list[Provider]:
    """Only a provider that writes text has sampling parameters."""
    if node.has("text", "embedding", "classification", "moderation"):
        node = node["text"]
    return [provider for provider in read_providers(node, files) if provider.param_set.samples]
