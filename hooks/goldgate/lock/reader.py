"""Reading ``golden.lock``, and holding it to ``schemas/lock.schema.json``."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from goldgate.core import limits
from goldgate.core.document import Keys
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.files import read_if_present
from goldgate.core.jsondoc import parse_json
from goldgate.core.paths import nfc
from goldgate.core.quoting import show
from goldgate.core.shape import Shape
from goldgate.core.text import decode
from goldgate.lock.lockfile import (
    LOCK,
    RESTORE,
    VERSION,
    Allowance,
    ClosedSet,
    Entry,
    FrozenFile,
    GlobAllowance,
    Lock,
    Move,
    QuestionAllowance,
    Retirement,
    Subject,
    is_lockable,
)
from goldgate.pools.question import Fields

_REBUILD = f"Rebuild it from git, both sides of a merge included: {RESTORE}"
_ABOUT_A_POOL = ("questions", "field", "fields", "answer_field", "answer_fields")
_ABOUT_A_QUESTION = ("pool", "question", "question_sha256", "rule")
_DIGEST = re.compile("[0-9a-f]{64}")


class NewerLockError(InputError):
    """A later goldgate wrote the lock. Repairing it with this one would lose what it cannot read."""


def lock_bytes(root: str) -> bytes | None:
    """The lock in the working tree; None if there is none."""
    return read_if_present(os.path.join(root, LOCK), LOCK, limits.JSON_BYTES)


def load_lock(root: str) -> Lock:
    data = lock_bytes(root)
    if data is None:
        raise no_lock()
    return parse_lock(data)


def load_lock_or_empty(root: str) -> Lock:
    data = lock_bytes(root)
    return Lock() if data is None else parse_lock(data)


def no_lock() -> GoldgateError:
    return GoldgateError(f"there is no {LOCK}", "Create it with `goldgate init` or `goldgate freeze PATH`.")


def parse_lock(data: bytes) -> Lock:
    try:
        document = parse_json(decode(data, LOCK), LOCK)
    except InputError as error:
        raise InputError(LOCK, error.cause, error.line, error.column, _REBUILD) from None

    shape = Shape(document, _REBUILD)
    top = shape.typed(document.value, dict, ())
    version = _version(shape, top.get("version"))
    shape.fields(top, (), required=("version", "files"), optional=("sets", "moved", "retired", "allowed"))

    lock = Lock()
    lock.version = version
    lock.files = _files(shape, top["files"])
    lock.sets = _sets(shape, top.get("sets", {}))
    for keys, fields in _records(shape, "moved", required=("path", "to"), optional=("sha256",)):
        subject = _subject(shape, fields, keys)
        lock.moved.append(Move(subject, _path(shape, fields["to"], (*keys, "to"))))
    for keys, fields in _records(shape, "retired", required=("path", "reason"), optional=("sha256",)):
        subject = _subject(shape, fields, keys)
        lock.retired.append(Retirement(subject, _reason(shape, fields, keys)))
    for keys, fields in _records(shape, "allowed", required=("path", "reason"), optional=_ABOUT_A_QUESTION):
        lock.allowed.append(_allowance(shape, fields, keys))
    return lock


def _version(shape: Shape, version: object) -> int:
    if type(version) is int and version > VERSION:
        _, line, column = shape.document.place(("version",))
        cause = f"has format version {version}, which is newer than the {VERSION} that this goldgate reads"
        raise NewerLockError(LOCK, cause, line, column, "Upgrade goldgate, for example: pre-commit autoupdate")
    if type(version) is not int or version < 1:
        raise shape.error(("version",), f'"version" must be a whole number from 1 to {VERSION}')
    return version


def _files(shape: Shape, listed: Any) -> dict[str, Entry]:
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
    is_pool = shape.typed(fields.get("questions", False), bool, (*keys, "questions"))
    questions = _field_names(shape, fields, keys, one="field", several="fields")
    answers = _field_names(shape, fields, keys, one="answer_field", several="answer_fields")
    return Entry(_digest(shape, fields, keys), is_pool, Fields(questions, answers))


def _field_names(shape: Shape, fields: dict[str, Any], keys: Keys, one: str, several: str) -> tuple[str, ...]:
    names = []
    if one in fields:
        names.append(shape.typed(fields[one], str, (*keys, one)))
    for index, name in enumerate(shape.typed(fields.get(several, []), list, (*keys, several))):
        names.append(shape.typed(name, str, (*keys, several, index)))
    return tuple(name for name in names if name)


def _sets(shape: Shape, listed: Any) -> dict[str, list[str]]:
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


def _records(
    shape: Shape, section: str, required: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[Keys, dict[str, str]]]:
    """Yield the records of a section, each an object of strings, with its key path."""
    records = shape.typed(shape.document.value.get(section, []), list, (section,))
    for index, fields in enumerate(records):
        keys = (section, index)
        shape.fields(fields, keys, required, optional)
        for name, value in fields.items():
            shape.typed(value, str, (*keys, name))
        yield keys, fields


def _subject(shape: Shape, fields: dict[str, str], keys: Keys) -> Subject:
    path = _path(shape, fields["path"], (*keys, "path"))
    if "sha256" in fields:
        return FrozenFile(path, _digest(shape, fields, keys))
    return ClosedSet(path)


def _allowance(shape: Shape, fields: dict[str, str], keys: Keys) -> Allowance:
    path = nfc(fields["path"])
    reason = _reason(shape, fields, keys)
    if ("pool" in fields) != ("question" in fields):
        raise shape.error(keys, '"pool" and "question" go together')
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
