"""Reading a log: ours, or one in the older layout of gov-llm-e2e-testkit."""

import ast
import json
import os
import re
from dataclasses import fields
from datetime import datetime
from typing import Any

import yaml

from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.core.frontmatter import FrontMatter, front_matter
from goldgate.core.shape import Shape
from goldgate.core.text import read_text
from goldgate.core.yamldoc import parse_yaml
from goldgate.results.log import ANSWER_HEADING, EXACT_ANSWER, VERSION, VERSION_KEY, Log

_HINT = "Restore the log from git; logs are not meant to be edited."
_REQUIRED = {
    "case_id": str,
    "profile": str,
    "timestamp": str,
    "evidence_terms": list,
    "observed_hits": list,
    "hallucination_flags": dict,
    "stability_notes": dict,
}


def read_log(path: str | os.PathLike[str]) -> Log:
    """Return every field as it was given to `write_log`. Raises ``goldgate.core.errors.InputError``."""
    return read_named_log(os.fspath(path), os.fspath(path))


def read_named_log(file: str, path: str) -> Log:
    return parse_log(read_text(file, path, limits.JSON_BYTES), path)


def parse_log(text: str, path: str) -> Log:
    block = front_matter(text)
    if block is None:
        raise InputError(path, "is not an F4 log: it has no front matter", 1, 1, _HINT)
    if len(block.yaml) > limits.YAML_BYTES:
        raise InputError(path, f"its front matter is {limits.too_large(limits.YAML_BYTES)}", 1, 1)
    shape = Shape(parse_yaml(block.yaml, path, block.first_line, tolerate_repeats=True), _HINT)
    top = shape.typed(shape.document.value, dict, ())
    return _current(shape, block) if VERSION_KEY in top else _older(shape, block.body)


def _current(shape: Shape, block: FrontMatter) -> Log:
    if shape.document.value[VERSION_KEY] != VERSION:
        cause = f"has a log format other than version {VERSION}"
        raise shape.error((VERSION_KEY,), cause, hint="Upgrade goldgate.")
    try:
        # The limits have been checked. This loader is the writer's twin, so it keeps dates and keys that are numbers.
        facts = yaml.safe_load(block.yaml)
    except Exception as fault:  # A wrong tag makes its constructors raise almost anything.
        raise shape.error((), f"its front matter cannot be read: {' '.join(str(fault).split())[:200]}") from None
    for name, kind in _REQUIRED.items():
        if name not in facts:
            raise shape.error((), f"{name} is missing")
        shape.typed(facts[name], kind, (name,))
    for name in ("evidence_terms", "observed_hits"):
        for index, term in enumerate(facts[name]):
            shape.typed(term, str, (name, index))
    facts |= {"timestamp": _time(shape, "timestamp", facts["timestamp"]), "raw_answer": _answer(shape, block.body)}
    return Log(**{field.name: facts.get(field.name) for field in fields(Log)})


def _time(shape: Shape, key: str, text: Any) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except (TypeError, ValueError):
        raise shape.error((key,), f"{key} is not a date and time in ISO 8601") from None


def _answer(shape: Shape, body: str) -> str:
    opening = re.search(rf"^{ANSWER_HEADING} *\n\s*(```+)text *\n", body, re.MULTILINE)
    closing = opening and re.compile(rf"\n{opening[1]} *(?:\n\s*|\Z)").search(body, opening.end())
    if not opening or not closing:
        raise InputError(shape.document.path, f"has no complete code block under {ANSWER_HEADING}", hint=_HINT)
    if not body.startswith(EXACT_ANSWER, closing.end()):
        # Had the answer had trailing spaces, the comment would be there. These are an editor's.
        return "\n".join(line.rstrip() for line in body[opening.end() : closing.start()].split("\n"))
    start = closing.end() + len(EXACT_ANSWER)
    try:
        exact = json.JSONDecoder().raw_decode(body, start)[0] if body.startswith('"', start) else None
    except ValueError:
        exact = None
    if not isinstance(exact, str):
        raise InputError(shape.document.path, "the comment with the exact answer is damaged", hint=_HINT)
    return exact


def _older(shape: Shape, body: str) -> Log:
    """These logs put any answer between three backticks, so its end is found from the bottom."""
    path, top = shape.document.path, shape.document.value
    head, _, rest = body.partition(f"\n{ANSWER_HEADING}")
    middle, _, tail = rest.rpartition("\n## Evidence Hit")
    answer = re.fullmatch(r"```\w*+ *\n(.*?)\n?```", middle.strip(), re.DOTALL)
    case_id = _item(head, "Case ID")
    profile = top.get("profile") or _item(head, "profile") or (_item(head, "実行条件") or "").lower()
    for value, what in ((case_id, "case id"), (profile, "profile"), (answer, "answer")):
        if not value:
            raise InputError(path, f"is not an F4 log: it has no {what}", hint=_HINT)
    return Log(
        case_id=case_id or "",
        profile=str(profile),
        timestamp=_time(shape, "generated_at", top.get("generated_at")),
        raw_answer=answer[1] if answer else "",
        evidence_terms=_terms(path, tail, "Evidence語リスト"),
        observed_hits=_terms(path, tail, "出現語"),
        hallucination_flags={},
        stability_notes={},
        execution_context=top.get("execution_context"),
        profile_source=top.get("profile_source"),
        question=_item(head, "質問"),
        ordinance_id=_item(head, "対象条例"),
    )


def _item(text: str, label: str) -> str | None:
    match = re.search(rf"^[-*] {label}[:：](.*(?:\n(?![-*#]|\s*$).*)*)", text, re.MULTILINE)
    return match[1].strip() if match else None


def _terms(path: str, text: str, label: str) -> list[str]:
    try:
        terms = ast.literal_eval((_item(text, label) or "").partition("\n")[0][:100_000])
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        terms = None
    if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
        raise InputError(path, f"{label} is not a list of quoted terms", hint=_HINT)
    return terms
