"""Which field of some records reads as questions, where none has a usual name."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from goldgate.core.document import KeyPath
from goldgate.pools import names
from goldgate.pools.records.texts import Text, is_message, texts_in
from goldgate.pools.sentences import are_phrases, are_sentences, has_words, question_share, read_as_questions

_LONGEST_TYPICAL_MESSAGE = 400


class Column(NamedTuple):
    """The strings that some records have under one key, or one path of keys."""

    field: str
    texts: list[Text]

    @property
    def strings(self) -> list[str]:
        return [text.text for text in self.texts]

    @property
    def key(self) -> str:
        """The last key of ``field``."""
        return self.texts[0].field


def columns_of(records: list[tuple[KeyPath, Any]]) -> list[Column]:
    by_path: dict[tuple[str, ...], list[Text]] = {}
    for keys, record in records:
        for path, text in _strings(keys, record, ()):
            by_path.setdefault(path, []).append(text)
    return [Column(".".join(path), texts) for path, texts in by_path.items() if path]


def _strings(keys: KeyPath, value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Text]]:
    """Yield each string with the keys that lead to it, list indexes left out."""
    key = path[-1] if path else ""
    if isinstance(value, str):
        if has_words(value):
            yield path, Text(keys, value, key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _strings((*keys, index), item, path)
    elif isinstance(value, dict) and path and is_message(value):
        for text in texts_in(keys, value, key):
            yield path, text
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _strings((*keys, name), item, (*path, name))


def question_columns(columns: list[Column], records: int) -> list[Column]:
    """The columns that read as questions: by their name or their wording, or else by being what a user says."""
    possible = [column for column in columns if _is_possible(column, records)]
    asking = [column for column in possible if _asks(column)]
    named = [column for column in asking if names.says_question(column.key) or names.says_input(column.key)]
    # A summary such as "List the devices" reads as a request. Beside a column that is named, only real marks count.
    asking = [column for column in asking if not named or column in named or _has_question_marks(column)]
    return asking or [column for column in possible if _is_user_input(column)]


def only_sentences(columns: Sequence[Column]) -> Column | None:
    """The one column with sentences among labels and numbers, unless it is named or as long as a document."""
    with_sentences = [column for column in columns if are_sentences(column.strings)]
    if len(with_sentences) != 1:
        return None
    [column] = with_sentences
    return column if len(column.texts) > 1 and _is_possible(column, 0) and _may_be_messages(column) else None


def _is_possible(column: Column, records: int) -> bool:
    if any(names.is_aside(key) for key in column.field.split(".")) or names.says_answer(column.key):
        return False
    if 2 * len(column.texts) < records or is_stock(column.strings):
        return False
    return are_phrases(column.strings)


def _asks(column: Column) -> bool:
    if names.says_no_question(column.key):
        return _has_question_marks(column) and question_share(column.strings) >= 0.8
    return names.says_question(column.key) or read_as_questions(column.strings)


def _has_question_marks(column: Column) -> bool:
    marked = sum("?" in string or "？" in string for string in column.strings)
    return marked >= 0.4 * len(column.texts)


def _is_user_input(column: Column) -> bool:
    """``text`` is also what a corpus calls its documents, but those are longer."""
    return names.says_input(column.key) and _may_be_messages(column)


def _may_be_messages(column: Column) -> bool:
    if any(names.says_no_question(key) for key in column.field.split(".")):
        return False
    lengths = sorted(map(len, column.strings))
    return lengths[len(lengths) // 2] <= _LONGEST_TYPICAL_MESSAGE


def is_stock(strings: list[str]) -> bool:
    """Whether it is one text over and over, as a system prompt is."""
    return len(strings) > 1 and len(set(strings)) == 1
