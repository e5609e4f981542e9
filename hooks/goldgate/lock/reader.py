"""Reading ``golden.lock``, and holding it to ``schemas/lock.schema.json``."""

import os

from goldgate.core import limits
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.files import read_if_present
from goldgate.core.jsondoc import parse_json
from goldgate.core.shape import Shape
from goldgate.core.text import decode
from goldgate.lock import sections
from goldgate.lock.lockfile import LOCK, RESTORE, VERSION, Lock

_REBUILD = f"Rebuild it from git: {RESTORE}"
_RESOLVE = "Run `golden-lock`: it names the command that resolves this."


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
        hint = _RESOLVE if b"\n<<<<<<< " in data else _REBUILD
        raise InputError(LOCK, error.cause, error.line, error.column, hint) from None

    shape = Shape(document, _REBUILD)
    top = shape.typed(document.value, dict, ())
    version = _version(shape, top.get("version"))
    shape.fields(top, (), required=("version", "files"), optional=("sets", "amended", "moved", "retired", "allowed"))

    lock = Lock()
    lock.version = version
    lock.files = sections.files(shape, top["files"])
    lock.sets = sections.closed_sets(shape, top.get("sets", {}))
    lock.amended = sections.amendments(shape)
    lock.moved = sections.moves(shape)
    lock.retired = sections.retirements(shape)
    lock.allowed = sections.allowances(shape)
    return lock


def _version(shape: Shape, version: object) -> int:
    if type(version) is int and version > VERSION:
        _, line, column = shape.document.place(("version",))
        cause = f"has format version {version}, which is newer than the {VERSION} that this goldgate reads"
        raise NewerLockError(LOCK, cause, line, column, "Upgrade goldgate, for example: pre-commit autoupdate")
    if type(version) is not int or version < 1:
        raise shape.error(("version",), f'"version" must be a whole number from 1 to {VERSION}')
    return version
