"""The questions in one value or record, by the usual names and shapes."""

from collections.abc import Collection
from typing import Any, NamedTuple

from goldgate.core.document import KeyPath
from goldgate.pools import names
from goldgate.pools.records.tree import Numbered, is_keyed_by_ids
from goldgate.pools.sentences import end_with_question_marks, ends_with_question_mark, has_words, is_phrase, is_sentence

_USERS = ("user", "human", "customer")
_SPEAKERS = (*_USERS, "ai", "assistant", "system", "tool")
_MESSAGE_KEYS = (("role", "content"), ("role", "parts"), ("role", "text"), ("from", "value"), ("type", "content"))
_LAST_RANK = 1000


class Text(NamedTuple):
    """A question in the tree."""

    keys: KeyPath
    text: str
    field: str
    """The key under which it was taken; empty in a plain list."""
    is_key: bool = False
    """The text is the last of ``keys``, and the value there is its answer."""


def texts_in(keys: KeyPath, value: Any, field: str) -> list[Text]:
    """The questions in a value that is known to hold some: a string, a list, a conversation, or a mapping of those."""
    if isinstance(value, str):
        return [Text(keys, value, field)] if has_words(value) else []
    if isinstance(value, dict):
        return _texts_in_mapping(keys, value, field)
    if not isinstance(value, list):
        return []

    texts = []
    has_split_strings = _has_split_strings(value)
    for index, item in enumerate(value):
        if has_split_strings and _is_split_string(item):
            [(before, after)] = item.items()
            texts.append(Text((*keys, index), f"{before}: {'' if after is None else after}", field))
        else:
            texts += texts_in((*keys, index), item, field)
    return texts


def _texts_in_mapping(keys: KeyPath, mapping: dict[str, Any], field: str) -> list[Text]:
    if is_message(mapping):
        return _user_texts(keys, mapping, field)
    if texts := record_texts(keys, mapping):
        return texts
    if is_keyed_by_questions(mapping):
        return [Text((*keys, key), key, field, is_key=True) for key in mapping if has_words(key)]

    if "text" in mapping and field:
        inner_keys = ["text"]
    elif "content" in mapping and names.says_question(field):
        inner_keys = ["content"]
    elif is_keyed_by_ids(mapping) or _is_grouping(mapping, field):
        inner_keys = list(mapping)
    else:
        inner_keys = []
    return [text for key in inner_keys for text in texts_in((*keys, key), mapping[key], field)]


def _is_grouping(mapping: dict[str, Any], field: str) -> bool:
    """Whether it sorts questions under topics, as ``questions: {easy: […], hard: […]}`` does."""
    if not names.says_question(field) or any(names.says_no_question(key) for key in mapping):
        return False
    return all(isinstance(value, list) or ends_with_question_mark(str(value)) for value in mapping.values())


def is_keyed_by_questions(mapping: dict[str, Any]) -> bool:
    if isinstance(mapping, Numbered):
        return False  # Its keys are a table's headings.
    keys = list(mapping)
    return end_with_question_marks(keys) or (len(keys) > 1 and all(map(_is_message_text, keys)))


def _is_message_text(key: str) -> bool:
    """A key of several words, such as "Question asked by the user", may yet name a field."""
    return is_sentence(key) and not names.says_question(key) and not names.says_answer(key)


def _has_split_strings(items: list[Any]) -> bool:
    """YAML reads ``- Loans: how many?`` as a mapping. Records would all have the same key."""
    keys = [next(iter(item)) for item in items if _is_split_string(item)]
    if not keys:
        return False
    if any(isinstance(item, str) for item in items) or all(map(is_phrase, keys)):
        return True
    return len(keys) == len(items) and len(set(keys)) > 1


def _is_split_string(item: Any) -> bool:
    if type(item) is not dict or len(item) != 1 or is_keyed_by_ids(item) or is_keyed_by_questions(item):
        return False
    [(key, value)] = item.items()
    is_a_field = names.question_rank(key) is not None or names.says_input(key) or names.says_answer(key)
    return not isinstance(value, dict | list) and (len(key.split()) > 2 or not is_a_field)


def is_message(mapping: dict[str, Any]) -> bool:
    """Whether it is one turn of a conversation."""
    return _message_keys(mapping) is not None


def _message_keys(mapping: dict[str, Any]) -> tuple[str, str] | None:
    """The keys of a turn's speaker and of what it says. A record may have a `role` too, but has a question then."""
    for speaker, content in _MESSAGE_KEYS:
        who = mapping.get(speaker)
        if isinstance(who, str) and content in mapping and (speaker != "type" or who.lower() in _SPEAKERS):
            return None if any(names.is_sure_name(key) for key in mapping) else (speaker, content)
    return None


def _user_texts(keys: KeyPath, message: dict[str, Any], field: str) -> list[Text]:
    speaker, content = _message_keys(message) or ("", "")
    if message[speaker].lower() not in _USERS:
        return []
    said = message[content]
    # What a user says may be JSON, and is one text all the same.
    return texts_in((*keys, content), getattr(said, "source", said), field or content)


def record_texts(keys: KeyPath, record: dict[str, Any], ignored: Collection[str] = ()) -> list[Text]:
    """The questions under the best usual name that the record has, at any depth, other than the ``ignored`` ones."""
    by_rank: dict[int, list[Text]] = {}
    for key, value in record.items():
        if key in ignored:
            continue
        texts = _member_texts((*keys, key), key, value, ignored)
        if texts:
            rank = _LAST_RANK if names.is_aside(key) else min(_rank(text) for text in texts)
            by_rank.setdefault(rank, []).extend(texts)
    if not by_rank:
        return []

    best = min(by_rank)
    input_rank = names.question_rank("input")
    if best == names.question_rank("instruction") and input_rank in by_rank:
        return by_rank[input_rank]  # The two are one question, and the instruction is often the same in all.
    return by_rank[best]


def _member_texts(keys: KeyPath, key: str, value: Any, ignored: Collection[str]) -> list[Text]:
    if names.question_rank(key) is not None:
        return texts_in(keys, value, key)
    if not isinstance(value, dict | list):
        return []
    texts = nested_texts(keys, value, ignored)
    if names.is_aside(key):
        return [text for text in texts if names.is_sure_name(text.field)]
    return texts


def nested_texts(keys: KeyPath, value: Any, ignored: Collection[str] = ()) -> list[Text]:
    """The questions of the records in a value, each under its own best name."""
    if isinstance(value, dict):
        return record_texts(keys, value, ignored)
    texts = []
    if isinstance(value, list):
        for index, item in enumerate(value):
            texts += nested_texts((*keys, index), item, ignored)
    return texts


def _rank(text: Text) -> int:
    rank = names.question_rank(text.field)
    return _LAST_RANK if rank is None else rank
