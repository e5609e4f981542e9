"""Choosing the reader, and numbering what it finds."""

from collections.abc import Iterable

from goldgate.core.errors import InputError
from goldgate.core.filetypes import FileType, file_type
from goldgate.core.lines import unix_lines
from goldgate.core.text import looks_binary, marked_encoding
from goldgate.pools.question import Question
from goldgate.pools.version1.found import Found
from goldgate.pools.version1.markdown import markdown_questions, text_questions
from goldgate.pools.version1.structured import json_lines_questions, json_questions, yaml_questions
from goldgate.pools.version1.table import csv_questions


def version_1_questions(data: bytes, path: str, field: str | None) -> list[Question]:
    """Empty where that release refused the pool."""
    try:
        found = list(_read_format(_decode(data), path, field))
    except (InputError, UnicodeDecodeError):
        return []
    questions: list[Question] = []
    for line, own_id, text in found:
        if any(character.isalnum() for character in text):
            number = len(questions) + 1
            questions.append(Question(path, line, number if own_id is None else own_id, text.strip()))
    return questions


def _decode(data: bytes) -> str:
    if looks_binary(data):
        return ""
    try:
        return unix_lines(data.decode(marked_encoding(data) or "utf-8"))
    except UnicodeDecodeError:
        return unix_lines(data.decode("cp932"))


def _read_format(text: str, path: str, field: str | None) -> Iterable[Found]:
    match file_type(path):
        case FileType.CSV:
            return csv_questions(text, path, field)
        case FileType.JSON:
            return json_questions(text, path, field)
        case FileType.JSON_LINES:
            return json_lines_questions(text, path, field)
        case FileType.YAML:
            return yaml_questions(text, path, field)
        case FileType.MARKDOWN:
            return markdown_questions(text, field)
        case _:
            return text_questions(text)
