"""The sections of ``golden.lock``, each checked as it is read."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from goldgate.core.document import Keys
from goldgate.core.paths import nfc
from goldgate.core.quoting import show
from goldgate.core.shape import Shape
from goldgate.lock.lockfile import (
    NO_STAMP,
    Allowance,
    Amendment,
    ClosedSet,
    Entry,
    FrozenFile,
    GlobAllowance,
    Move,
    QuestionAllowance,
    QuestionCounts,
    Retirement,
    Stamp,
    Subject,
    is_lockable,
)
from goldgate.pools.question import Fields

_ABOUT_A_POOL = ("questions", "field", "fields", "answer_field", "answer_fields")
_ABOUT_A_QUESTION = ("pool", "question", "question_sha256", "rule")
_STAMP = ("date", "step")
_COUNTS = ("added", "changed", "removed")
_DIGEST = re.compile("[0-9a-f]{64}")


def files(shape: Shape, listed: Any) -> dict[str, Entry]:
    shape.typed(listed, dict, ("files",))
    plain = _plain_entries(listed)
    files = {nfc(path): Entry(digest) for path, digest in plain.items()}
    for path, fields in listed.items():
        if path not in plain:
            keys = ("files", path)
            checked_path = _path(shape, path, keys)
            files[checked_path] = _entry(shape, fields, keys)
    if len(files) != len(listed):
        raise shape.error(("files",), "a file is listed twice, in two Unicode forms")
    return files


def _plain_entries(listed: dict[str, Any]) -> dict[str, str]:
    """The entries that are just a digest, checked all at once, since a large lock is mostly those.

    If any of them is doubtful none is returned, and checking them one by one finds the place.
    """
    digests = {}
    for path, fields in listed.items():
        if type(fields) is dict and len(fields) == 1:
            digest = fields.get("sha256")
            if type(digest) is not str or len(digest) != 64:
                return {}
            digests[path] = digest

    all_paths = f"/{'/'.join(digests)}/"
    if any(part in all_paths for part in ("//", "/./", "/../", "\\", ":", "\0")):
        return {}
    all_digits = "".join(digests.values()).encode("ascii", "replace")
    if all_digits.translate(None, delete=b"0123456789abcdef"):
        return {}
    return digests


def _entry(shape: Shape, fields: Any, keys: Keys) -> Entry:
    shape.fields(fields, keys, required=("sha256",), optional=_ABOUT_A_POOL)
    return Entry(_digest(shape, fields, keys), *_pool_mark(shape, fields, keys))


def _pool_mark(shape: Shape, fields: dict[str, Any], keys: Keys) -> tuple[bool, Fields]:
    is_pool = shape.typed(fields.get("questions", False), bool, (*keys, "questions"))
    questions = _field_names(shape, fields, keys, one="field", several="fields")
    answers = _field_names(shape, fields, keys, one="answer_field", several="answer_fields")
    return is_pool, Fields(questions, answers)


def _field_names(shape: Shape, fields: dict[str, Any], keys: Keys, one: str, several: str) -> tuple[str, ...]:
    names = []
    if one in fields:
        names.append(shape.typed(fields[one], str, (*keys, one)))
    for index, name in enumerate(shape.typed(fields.get(several, []), list, (*keys, several))):
        names.append(shape.typed(name, str, (*keys, several, index)))
    return tuple(name for name in names if name)


def closed_sets(shape: Shape, listed: Any) -> dict[str, list[str]]:
    sets = {}
    for folder, fields in shape.typed(listed, dict, ("sets",)).items():
        shape.fields(fields, ("sets", folder), optional=("retired",))
        keys = ("sets", folder, "retired")
        retired = []
        for index, name in enumerate(shape.typed(fields.get("retired", []), list, keys)):
            shape.typed(name, str, (*keys, index))
            retired.append(_path(shape, name, (*keys, index)))
        sets[_path(shape, folder, ("sets", folder))] = retired
    return sets


def amendments(shape: Shape) -> list[Amendment]:
    found = []
    digest_keys = ("old_sha256", "new_sha256")
    for keys, fields in _records(shape, "amended", ("path", "reason", *_STAMP), (*digest_keys, *_COUNTS)):
        old, new = (_digest(shape, fields, keys, key) if key in fields else None for key in digest_keys)
        if old is None and new is None:
            raise shape.error(keys, 'an amendment needs "old_sha256", "new_sha256" or both')
        counts = None
        if _has_all(shape, fields, keys, _COUNTS):
            counts = QuestionCounts(*(_whole_number(shape, fields, keys, key, least=0) for key in _COUNTS))
        path = _path(shape, fields["path"], (*keys, "path"))
        found.append(Amendment(path, old, new, _reason(shape, fields, keys), _stamp(shape, fields, keys), counts))
    return found


def moves(shape: Shape) -> list[Move]:
    found = []
    for keys, fields in _records(shape, "moved", ("path", "to"), ("sha256", *_STAMP)):
        subject = _subject(shape, fields, keys)
        found.append(Move(subject, _path(shape, fields["to"], (*keys, "to")), _stamp(shape, fields, keys)))
    return found


def retirements(shape: Shape) -> list[Retirement]:
    found = []
    for keys, fields in _records(shape, "retired", ("path", "reason"), ("sha256", *_STAMP, *_ABOUT_A_POOL)):
        subject = _subject(shape, fields, keys)
        reason = _reason(shape, fields, keys)
        is_pool, pool_fields = _pool_mark(shape, fields, keys)
        found.append(Retirement(subject, reason, _stamp(shape, fields, keys), pool_fields if is_pool else None))
    return found


def allowances(shape: Shape) -> list[Allowance]:
    records = _records(shape, "allowed", ("path", "reason"), _ABOUT_A_QUESTION)
    return [_allowance(shape, fields, keys) for keys, fields in records]


def _records(
    shape: Shape, section: str, required: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """Yield the records of a section with their key paths. The values that have to be strings are."""
    records = shape.typed(shape.document.value.get(section, []), list, (section,))
    for index, fields in enumerate(records):
        keys = (section, index)
        shape.fields(fields, keys, required, optional)
        for name, value in fields.items():
            if name not in ("step", *_COUNTS, *_ABOUT_A_POOL):
                shape.typed(value, str, (*keys, name))
        yield keys, fields


def _has_all(shape: Shape, fields: dict[str, Any], keys: Keys, names: Sequence[str]) -> bool:
    """Whether a record has these keys, which go together."""
    present = [name in fields for name in names]
    if any(present) and not all(present):
        raise shape.error(keys, f"{' and '.join(map(show, names))} go together")
    return all(present)


def _stamp(shape: Shape, fields: dict[str, Any], keys: Keys) -> Stamp:
    if not _has_all(shape, fields, keys, _STAMP):
        return NO_STAMP
    if not re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", fields["date"]):
        raise shape.error((*keys, "date"), f"{show(fields['date'])} is not a date such as 2026-01-31")
    return Stamp(_whole_number(shape, fields, keys, "step", least=1), fields["date"])


def _whole_number(shape: Shape, fields: dict[str, Any], keys: Keys, key: str, least: int) -> int:
    number = fields[key]
    if type(number) is not int or number < least:
        raise shape.error((*keys, key), f"expected a whole number from {least} up, found {show(number)}")
    return number


def _subject(shape: Shape, fields: dict[str, str], keys: Keys) -> Subject:
    path = _path(shape, fields["path"], (*keys, "path"))
    if "sha256" in fields:
        return FrozenFile(path, _digest(shape, fields, keys))
    return ClosedSet(path)


def _allowance(shape: Shape, fields: dict[str, str], keys: Keys) -> Allowance:
    path = nfc(fields["path"])
    reason = _reason(shape, fields, keys)
    _has_all(shape, fields, keys, ("pool", "question"))
    for key in ("question_sha256", "rule"):
        if key in fields and "pool" not in fields:
            raise shape.error(keys, f'"{key}" needs "pool" and "question"')
    if "pool" not in fields:
        return GlobAllowance(path, reason)
    digest = _digest(shape, fields, keys, "question_sha256") if "question_sha256" in fields else None
    return QuestionAllowance(path, reason, nfc(fields["pool"]), fields["question"], digest, fields.get("rule"))


def _reason(shape: Shape, fields: dict[str, str], keys: Keys) -> str:
    if not fields["reason"].strip():
        raise shape.error((*keys, "reason"), "the reason is blank")
    return fields["reason"]


def _digest(shape: Shape, fields: dict[str, Any], keys: Keys, key: str = "sha256") -> str:
    digest = fields[key]
    if type(digest) is not str or not _DIGEST.fullmatch(digest):
        raise shape.error((*keys, key), f"{show(digest)} is not a SHA-256 digest in lower-case hex")
    return digest


def _path(shape: Shape, path: str, keys: Keys) -> str:
    if not is_lockable(path):
        raise shape.error(keys, f"{show(path)} is not a path from the repository root", key=True)
    return nfc(path)
