"""What Gate 1 asks about, answered by the same checks that the hooks run."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from goldgate.core.document import Keys
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.findings import Finding, Place
from goldgate.core.git import Repo
from goldgate.core.jsondoc import parse_json
from goldgate.core.quoting import show
from goldgate.entry.runs import LAYER_FOLDERS, Layer, Run, read_runs
from goldgate.leak.match.matcher import Matcher
from goldgate.leak.uses import golden_questions
from goldgate.lock.check import check_lock
from goldgate.lock.lockfile import LOCK
from goldgate.lock.reader import load_lock
from goldgate.runs.findings import run_findings

REQUIRED_INPUTS = ("RAG_PROFILE", "CASE_SET", "RUN_MODE")
INPUTS = (*REQUIRED_INPUTS, "KNOWLEDGE_SOURCE_ID", "TEST_RUN_ID")

_CONDITIONS = {
    "RAG_PROFILE": ("profile", "rag_profile"),
    "KNOWLEDGE_SOURCE_ID": ("knowledge_source_id",),
    "TEST_RUN_ID": ("test_run_id",),
}
_ANSWER_KEY = re.compile("answer|response|output|completion|回答", re.IGNORECASE)
_ASSISTANT = ("assistant", "ai", "model", "gpt")
_NOWHERE = Place("")


class Failure(NamedTuple):
    id: str
    place: Place
    message: str


def flag(name: str) -> str:
    return "--" + name.lower().replace("_", "-")


class Facts:
    """Nothing is read until it is asked for, which is after Gate 0."""

    def __init__(self, root: str, inputs: Mapping[str, str], arguments: Sequence[str], ignore: Collection[str]) -> None:
        self.inputs = inputs
        self._root = root
        self._arguments = arguments
        self._ignore = ignore

    @cached_property
    def _read(self) -> list[Run | InputError]:
        return list(read_runs(self._root, self._arguments, self._ignore))

    @property
    def runs(self) -> list[Run]:
        return [each for each in self._read if isinstance(each, Run)]

    def input_faults(self) -> Iterator[Failure]:
        for name in REQUIRED_INPUTS:
            if not _explicit(self.inputs.get(name)):
                yield Failure("MUST-1", _NOWHERE, f"{name} is missing or blank: set it, or pass {flag(name)}")
        if _explicit(mode := self.inputs.get("RUN_MODE")) and mode != "collect-only":
            yield Failure("MUST-1", _NOWHERE, f"RUN_MODE is {show(mode)}, but must be collect-only")

    def unstated_conditions(self) -> Iterator[Failure]:
        for run in self.runs:
            layers = run.layers["execution_context"]
            contexts = [layer.value for layer in layers if isinstance(layer.value, dict)]
            for name, keys in _CONDITIONS.items():
                if not any(
                    map(_explicit, (self.inputs.get(name), *(each.get(key) for each in contexts for key in keys)))
                ):
                    place = layers[0].document.place(layers[0].keys) if layers else run.place
                    yield Failure("MUST-2", place, f"{keys[0]} is neither in the execution context nor given as {name}")

    def shape_faults(self, rule: str) -> list[Failure]:
        return [failure for failure in self._shape_faults if failure.id == rule]

    @cached_property
    def _shape_faults(self) -> list[Failure]:
        failures = [] if self._arguments else [Failure("S-01", _NOWHERE, "no run was given")]
        for run in self._read:
            if isinstance(run, InputError):
                failures.append(_from_error("S-01", run))
            elif run.document:
                failures += map(_from_finding, run_findings(run.document))
            else:
                failures += self._folder_faults(run)
        return failures

    def _folder_faults(self, run: Run) -> Iterator[Failure]:
        for rule, (folder, name) in zip(("S-02", "S-03", "S-04"), LAYER_FOLDERS.items(), strict=True):
            if not run.layers[name]:
                yield Failure(
                    rule, run.place, f"no file is the {name} layer, by schema_version or by lying in {folder}/"
                )
            if name != "execution_context":
                for layer in run.layers[name]:
                    yield from map(_from_finding, run_findings(layer.document, (name,)))
        given = {name.lower(): value for name, value in self.inputs.items() if name in REQUIRED_INPUTS}
        for finding in run_findings(parse_json(json.dumps(given), ""), ("execution_context",)):
            yield Failure(finding.rule.id, run.place, f"{finding.message} (for a folder, the inputs stand for it)")

    def lock_faults(self, rule: str) -> list[Failure]:
        return [failure for failure in self._lock_faults if failure.id == rule]

    @cached_property
    def _lock_faults(self) -> list[Failure]:
        try:
            findings = check_lock(Repo(), use_cache=False).findings
        except GoldgateError as fault:
            return [_from_error(rule, fault) for rule in ("G-01", "G-02")]
        return [
            Failure(rule, finding.place, f"{finding.rule.id}: {finding.message}. {finding.hint}")
            for finding in findings
            if finding.severity == "error"
            for rule in _lock_rules(finding)
        ]

    def consumed_questions(self) -> Iterator[Failure]:
        try:
            repo = Repo()
            questions = golden_questions(repo, load_lock(repo.root))
        except GoldgateError as fault:
            failure = _from_error("G-03", fault)
            yield failure._replace(message=f"it cannot be shown that no question was consumed: {failure.message}")
            return
        matcher = Matcher([question.text for question in questions])
        for layer in (layer for run in self.runs for layer in run.layers["raw_evidence"]):
            for place, text in _asked(layer):
                for number in sorted({match.question for match in matcher.search([text]) if match.is_copy}):
                    question = questions[number]
                    message = f"the Golden question {question.id} ({question.pool}:{question.line}) was consumed"
                    yield Failure("G-03", layer.document.place(place[0], key=place[1]), message)


def _explicit(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [], {})


def _from_finding(finding: Finding) -> Failure:
    return Failure(finding.rule.id, finding.place, finding.message)


def _from_error(rule: str, fault: GoldgateError) -> Failure:
    if isinstance(fault, InputError):
        return Failure(rule, Place(fault.path, fault.line, fault.column), fault.cause)
    return Failure(rule, Place(LOCK), f"{fault.message}. {fault.hint or ''}".strip())


def _lock_rules(finding: Finding) -> tuple[str, ...]:
    if finding.place.path == LOCK:
        return "G-01", "G-02"
    return ("G-01",) if finding.data.get("pool") else ("G-02",)


def _asked(layer: Layer) -> Iterator[tuple[tuple[Keys, bool], str]]:
    """Every string of the raw evidence that is not an answer, with its key path and whether it is itself a key."""
    pending: list[tuple[tuple[str | int, ...], str, Any]] = [(layer.keys, "", layer.value)]
    while pending:
        keys, own_key, value = pending.pop()
        if isinstance(value, str) and not _ANSWER_KEY.search(own_key):
            yield (keys, False), value
        elif isinstance(value, list):
            pending += [((*keys, index), own_key, item) for index, item in enumerate(value)][::-1]
        elif isinstance(value, dict) and not _is_assistants(value):
            yield from ((((*keys, key), True), key) for key in value if not (key.isascii() and key.isidentifier()))
            pending += [((*keys, key), key, item) for key, item in value.items()][::-1]


def _is_assistants(message: dict[str, Any]) -> bool:
    """`model` and `ai` could be the type of anything, so only a role or a sender counts, or a type beside content."""
    speaker = message.get("role") or message.get("from") or ("content" in message and message.get("type"))
    return isinstance(speaker, str) and speaker.lower() in _ASSISTANT
