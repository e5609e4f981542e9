"""Reading the questions of a pool, whatever its format."""

import os
from collections.abc import Iterable

from goldgate.core import lfs, limits
from goldgate.core.errors import InputError
from goldgate.core.files import read_bytes
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.git import Repo
from goldgate.core.paths import nfc
from goldgate.core.quoting import shell_path, show
from goldgate.core.text import decode, looks_binary
from goldgate.pools.question import Found, Question

_SIZE_LIMITS = {FileType.JSON: limits.JSON_BYTES, FileType.YAML: limits.YAML_BYTES}


def read_pool(repo: Repo, name: str, field: str | None = None) -> list[Question]:
    """Read the working file or, outside a sparse checkout, the staged one."""
    path = nfc(name)
    if os.path.lexists(repo.file(name)):
        data = read_bytes(repo.file(name), name, _SIZE_LIMITS.get(file_type(name)))
    elif staged := repo.index().get(path):
        data = repo.blob(staged.oid)
    else:
        raise InputError(path, "this question pool is gone", hint="`golden-lock` says how to restore it.")
    return parse_pool(data, path, field)


def parse_pool(data: bytes, path: str, field: str | None = None) -> list[Question]:
    """A pool that yields no question is an error: it would guard nothing."""
    if lfs.is_pointer(data):
        raise InputError(path, "this question pool is a Git LFS pointer", hint="Fetch its content: git lfs pull")
    if looks_binary(data):
        raise InputError(path, "is binary, or UTF-16 without a byte-order mark", hint="Save the pool as UTF-8 text.")

    questions: list[Question] = []
    for found in _read_format(decode(data, path, shift_jis=True), path, field):
        if any(character.isalnum() for character in found.text):
            number = len(questions) + 1
            question_id = number if found.id is None else found.id
            questions.append(Question(path, found.line, question_id, found.text.strip()))
    if not questions:
        raise _no_question(path, field)
    return questions


def _read_format(text: str, path: str, field: str | None) -> Iterable[Found]:
    """Each reader is imported only for a pool in its format."""
    match file_type(path):
        case FileType.CSV:
            from goldgate.pools.table import csv_questions

            return csv_questions(text, path, field)
        case FileType.JSON:
            from goldgate.pools.structured import json_questions

            return json_questions(text, path, field)
        case FileType.JSON_LINES:
            from goldgate.pools.structured import json_lines_questions

            return json_lines_questions(text, path, field)
        case FileType.YAML:
            from goldgate.pools.structured import yaml_questions

            return yaml_questions(text, path, field)
        case FileType.MARKDOWN:
            from goldgate.pools.markdown import markdown_questions

            return markdown_questions(text, field)
        case _:
            from goldgate.pools.markdown import text_questions

            return text_questions(text)


def _no_question(path: str, field: str | None) -> InputError:
    cause = f"no question was found under {show(field)}" if field else "no question was found"
    hint = (
        f"Name the key or column: goldgate freeze --questions --field NAME {shell_path(path)}  "
        "In Markdown, a question is a list item with an id, such as `- **Q1.** ...`."
    )
    return InputError(path, cause, hint=hint)
