"""``golden.lock``: what it holds, and its text."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from goldgate.core import limits
from goldgate.core.document import Keys
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.git import Repo
from goldgate.core.jsondoc import parse_json
from goldgate.core.paths import nfc, parents
from goldgate.core.quoting import show
from goldgate.core.shape import Shape
from goldgate.core.text import decode, read_bytes

LOCK = "golden.lock"
VERSION = 1
RESTORE = "goldgate freeze --restore"


class Entry(NamedTuple):
    """A frozen file. ``field`` names where a question pool keeps its questions."""

    sha256: str
    questions: bool = False
    field: str | None = None


class Move(NamedTuple):
    """Frozen content that changed its path. A closed set has no digest of its own."""

    path: str
    to: str
    sha256: str | None = None


class Retirement(NamedTuple):
    """A file, or without a digest a closed set, that is frozen no longer."""

    path: str
    reason: str
    sha256: str | None = None


class Allowance(NamedTuple):
    """A glob whose files may use any question or, with ``pool`` and ``question``, one file that may use that one."""

    path: str
    reason: str
    pool: str | None = None
    question: str | None = None


class Lock:
    def __init__(self) -> None:
        self.files: dict[str, Entry] = {}
        self.sets: dict[str, list[str]] = {}
        """Each closed folder, with the names in it that were retired one by one and so may stay."""
        self.moved: list[Move] = []
        self.retired: list[Retirement] = []
        self.allowed: list[Allowance] = []

    @property
    def pools(self) -> dict[str, Entry]:
        return {path: entry for path, entry in self.files.items() if entry.questions}

    def sets_around(self, path: str) -> Iterator[str]:
        return (folder for folder in parents(path) if folder in self.sets)

    def set_closed_to(self, path: str) -> str | None:
        """The closed set, if any, in which a file that is not frozen has no place."""
        return next((at for at in self.sets_around(path) if path[len(at) + 1 :] not in self.sets[at]), None)


def load_lock(repo: Repo) -> Lock:
    """Read the lock in the working tree."""
    data = lock_bytes(repo)
    if data is None:
        raise no_lock()
    return parse_lock(data)


def current_lock(repo: Repo) -> Lock:
    """The lock in the working tree, or an empty one."""
    data = lock_bytes(repo)
    return Lock() if data is None else parse_lock(data)


def no_lock() -> GoldgateError:
    return GoldgateError(f"there is no {LOCK}", "Create it with `goldgate init` or `goldgate freeze PATH`.")


def lock_bytes(repo: Repo) -> bytes | None:
    file = repo.file(LOCK)
    return read_bytes(file, LOCK, limits.JSON_BYTES) if os.path.lexists(file) else None


def dump_lock(lock: Lock) -> bytes:
    """One sorted line per record, so that diffs and merges stay small."""
    sections = [
        f'  "version": {VERSION}',
        _section("files", "{}", (f"{_line(path)}: {_record(entry)}" for path, entry in sorted(lock.files.items()))),
        _section("sets", "{}", (f"{_line(path)}: {_set(names)}" for path, names in sorted(lock.sets.items()))),
        _section("moved", "[]", sorted(map(_record, lock.moved))),
        _section("retired", "[]", sorted(map(_record, lock.retired))),
        _section("allowed", "[]", sorted(set(map(_record, lock.allowed)))),
    ]
    return ("{\n" + ",\n".join(sections) + "\n}\n").encode("utf-8", "backslashreplace")


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _record(record: Entry | Move | Retirement | Allowance) -> str:
    return _line({name: value for name, value in record._asdict().items() if value not in (None, False)})


def _set(retired: list[str]) -> str:
    return _line({"retired": sorted(retired)} if retired else {})


def _section(name: str, brackets: str, lines: Iterable[str]) -> str:
    body = ",\n".join(f"    {line}" for line in lines)
    return f'  "{name}": {brackets[0]}\n{body}\n  {brackets[1]}' if body else f'  "{name}": {brackets}'


class NewerLockError(InputError):
    """A later goldgate wrote the lock. Repairing it with this one would lose what it cannot read."""


def parse_lock(data: bytes) -> Lock:
    try:
        document = parse_json(decode(data, LOCK), LOCK)
    except InputError as fault:
        raise InputError(LOCK, fault.cause, fault.line, fault.column, _REBUILD) from None
    return _Reader(document, _REBUILD).lock()


_REBUILD = f"Rebuild it from git, both sides of a merge included: {RESTORE}"
_DIGEST = re.compile("[0-9a-f]{64}")
# A path from the root: no empty, "." or ".." part, no drive, and on Windows nothing that a backslash could hide.
_BAD_PATH = re.compile(r"(?:^|[/\\])\.{0,2}(?:[/\\]|$)|^[A-Za-z]:|\0")


class _Reader(Shape):
    """Holds a document to ``schemas/lock.schema.json``."""

    def lock(self) -> Lock:
        top = self.typed(self.document.value, dict, ())
        self._version(top.get("version"))
        self.fields(top, (), ("version", "files", "sets", "moved", "retired", "allowed"), required=2)
        lock = Lock()
        files = self.typed(top["files"], dict, ("files",))
        # Most entries of a large lock are a digest under a plain name. Those are checked all at once.
        digests = {
            path: fields.get("sha256") for path, fields in files.items() if type(fields) is dict and len(fields) == 1
        }
        if _all_plain(digests):
            lock.files = {nfc(path): Entry(str(digest)) for path, digest in digests.items()}
            files = {path: fields for path, fields in files.items() if path not in digests}
        for path, fields in files.items():
            name = self._path(path, ("files", path))
            lock.files[name] = self._entry(fields, ("files", path))
        if len(lock.files) != len(top["files"]):
            raise self.fault(("files",), "a file is listed twice, in two Unicode forms")
        for path, fields in self.typed(top.get("sets", {}), dict, ("sets",)).items():
            lock.sets[self._path(path, ("sets", path))] = self._retired_names(fields, ("sets", path))
        lock.moved = [Move(**fields) for fields in self._records(top, "moved", Move._fields)]
        lock.retired = [Retirement(**fields) for fields in self._records(top, "retired", Retirement._fields)]
        lock.allowed = [Allowance(**fields) for fields in self._records(top, "allowed", Allowance._fields)]
        return lock

    def _version(self, version: object) -> None:
        if type(version) is int and version > VERSION:
            _, line, column = self.document.place(("version",))
            cause = f"has format version {version}, which is newer than the {VERSION} that this goldgate reads"
            raise NewerLockError(LOCK, cause, line, column, "Upgrade goldgate, for example: pre-commit autoupdate")
        if type(version) is not int or version != VERSION:
            raise self.fault(("version",), f'"version" must be {VERSION}')

    def _entry(self, fields: Any, keys: Keys) -> Entry:
        self.fields(fields, keys, Entry._fields, required=1)
        self.typed(fields.get("questions", False), bool, (*keys, "questions"))
        self.typed(fields.get("field", ""), str, (*keys, "field"))
        return Entry(self._digest(fields["sha256"], keys), fields.get("questions", False), fields.get("field"))

    def _retired_names(self, fields: Any, keys: Keys) -> list[str]:
        self.fields(fields, keys, ("retired",), required=0)
        keys = (*keys, "retired")
        names = self.typed(fields.get("retired", []), list, keys)
        return [self._path(self.typed(name, str, (*keys, at)), (*keys, at)) for at, name in enumerate(names)]

    def _records(self, top: dict[str, Any], section: str, names: tuple[str, ...]) -> Iterator[dict[str, Any]]:
        for index, fields in enumerate(self.typed(top.get(section, []), list, (section,))):
            self.fields(fields, (section, index), names, required=2)
            for name, value in fields.items():
                keys = (section, index, name)
                self.typed(value, str, keys)
                if name == "sha256":
                    self._digest(value, (section, index))
                elif name == "reason" and not value.strip():
                    raise self.fault(keys, "the reason is blank")
                elif name in ("path", "to", "pool"):
                    fields[name] = nfc(value) if section == "allowed" else self._path(value, keys)
            if ("pool" in fields) != ("question" in fields):
                raise self.fault((section, index), '"pool" and "question" go together')
            yield fields

    def _digest(self, value: Any, keys: Keys) -> str:
        if type(value) is not str or not _DIGEST.fullmatch(value):
            raise self.fault((*keys, "sha256"), f"{show(value)} is not a SHA-256 digest in lower-case hex")
        return value

    def _path(self, path: str, keys: Keys) -> str:
        if not is_lockable(path):
            raise self.fault(keys, f"{show(path)} is not a path from the repository root", key=True)
        return nfc(path)


def _all_plain(digests: dict[str, Any]) -> bool:
    if any(type(digest) is not str or len(digest) != 64 for digest in digests.values()):
        return False
    names = f"/{'/'.join(digests)}/"
    odd_name = any(part in names for part in ("//", "/./", "/../", "\\", ":", "\0"))
    return not odd_name and not "".join(digests.values()).encode("ascii", "replace").translate(
        None, b"0123456789abcdef"
    )


def is_lockable(path: str) -> bool:
    return not _BAD_PATH.search(path)
