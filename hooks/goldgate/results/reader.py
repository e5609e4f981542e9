"""Reading a log. One whose front matter has no format version is handed to `older_reader`."""

import dataclasses
import json
import os
import re
from typing import Any

import yaml

from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.core.frontmatter import front_matter
from goldgate.core.shape import Shape
from goldgate.core.text import read_text
from goldgate.core.yamldoc import parse_yaml
from goldgate.results.layout import ANSWER_HEADING, EXACT_ANSWER, RESTORE_HINT, VERSION, VERSION_KEY, parse_timestamp
from goldgate.results.log import Log
from goldgate.results.older_reader import parse_older_log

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
    file = os.fspath(path)
    return load_log(file, file)


def load_log(file: str, path: str) -> Log:
    """Read ``file``, which errors call ``path``."""
    text = read_text(file, path, limits.JSON_BYTES)
    return parse_log(text, path)


def parse_log(text: str, path: str) -> Log:
    block = front_matter(text)
    if block is None:
        raise InputError(path, "is not an F4 log: it has no front matter", 1, 1, RESTORE_HINT)
    if len(block.yaml) > limits.YAML_BYTES:
        raise InputError(path, f"its front matter is {limits.too_large(limits.YAML_BYTES)}", 1, 1)

    document = parse_yaml(block.yaml, path, block.first_line, tolerate_repeats=True)
    shape = Shape(document, RESTORE_HINT)
    top = shape.typed(document.value, dict, ())
    if VERSION_KEY not in top:
        return parse_older_log(shape, block.body)
    if top[VERSION_KEY] != VERSION:
        cause = f"has a log format other than version {VERSION}"
        raise shape.error((VERSION_KEY,), cause, hint="Upgrade goldgate.")

    fields = _load_fields(shape, block.yaml)
    _check_fields(shape, fields)
    fields["timestamp"] = parse_timestamp(shape, "timestamp", fields["timestamp"])
    fields["raw_answer"] = _answer(path, block.body)
    known: dict[str, Any] = {field.name: fields.get(field.name) for field in dataclasses.fields(Log)}
    return Log(**known)


def _load_fields(shape: Shape, text: str) -> Any:
    """Read the front matter again with PyYAML, which wrote it, and so keeps dates and keys that are numbers.

    The first reading has checked the limits.
    """
    try:
        return yaml.safe_load(text)
    except Exception as error:  # A wrong tag makes its constructors raise almost anything.
        cause = " ".join(str(error).split())
        raise shape.error((), f"its front matter cannot be read: {cause[:200]}") from None


def _check_fields(shape: Shape, fields: dict[str, Any]) -> None:
    for name, kind in _REQUIRED.items():
        if name not in fields:
            raise shape.error((), f"{name} is missing")
        shape.typed(fields[name], kind, (name,))
    for name in ("evidence_terms", "observed_hits"):
        for index, term in enumerate(fields[name]):
            shape.typed(term, str, (name, index))


def _answer(path: str, body: str) -> str:
    """The text of the answer's code block or, if a comment with the exact answer follows the block, of that."""
    opening = re.search(rf"^{ANSWER_HEADING} *\n\s*(?P<fence>```+)text *\n", body, re.MULTILINE)
    closing = None
    if opening:
        closing_fence = re.compile(rf"\n{opening['fence']} *(?:\n\s*|\Z)")
        closing = closing_fence.search(body, opening.end())
    if not opening or not closing:
        raise InputError(path, f"has no complete code block under {ANSWER_HEADING}", hint=RESTORE_HINT)

    after_block = body[closing.end() :]
    if after_block.startswith(EXACT_ANSWER):
        return _exact_answer(path, after_block.removeprefix(EXACT_ANSWER))

    # An answer with trailing spaces is written with the comment, so any that are here come from an editor.
    shown = body[opening.end() : closing.start()]
    return "\n".join(line.rstrip() for line in shown.split("\n"))


def _exact_answer(path: str, text: str) -> str:
    """Read the JSON string with which ``text`` begins."""
    damaged = InputError(path, "the comment with the exact answer is damaged", hint=RESTORE_HINT)
    if not text.startswith('"'):
        raise damaged
    try:
        answer, _ = json.JSONDecoder().raw_decode(text)
    except ValueError:
        raise damaged from None
    return str(answer)
