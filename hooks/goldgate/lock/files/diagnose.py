"""After a failure: where the frozen content still is, and how the file differs from it."""

import codecs
import os
from collections.abc import Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from goldgate.core.git import Repo, Staged
from goldgate.core.paths import nfc
from goldgate.core.text import Lines, unix_lines
from goldgate.lock.files.digests import Working, blob_digests, digest_of, read_working
from goldgate.lock.lockfile import LOCK, Lock

_LARGEST_COMPARED = 16 << 20


class Original(NamedTuple):
    commit: str | None
    """None stands for the index."""
    oid: str


class Difference(NamedTuple):
    only: str | None
    """What a fixer or an editor would have changed, if nothing else differs."""
    line: int | None = None
    column: int | None = None


def originals(repo: Repo, index: dict[str, Staged], wanted: dict[str, str]) -> dict[str, Original]:
    """For each path with its digest, find that content at that path: in the index, HEAD, or further back."""
    found: dict[str, Original] = {}

    def consider(candidates: list[tuple[str, str | None, str]]) -> None:
        digests = blob_digests(repo, (oid for _, _, oid in candidates))
        for path, commit, oid in candidates:
            if digests[oid] == wanted[path]:
                found.setdefault(path, Original(commit, oid))

    consider([(path, None, index[path].oid) for path in wanted if path in index and index[path].settled])
    if repo.head and (left := [path for path in wanted if path not in found and "\n" not in path]):
        oids = repo.blob_ids([f"{repo.head}:{path}" for path in left])
        consider([(path, "HEAD", oid) for path, oid in zip(left, oids, strict=True) if oid])
    consider(list(repo.versions([path for path in wanted if path not in found])))
    return found


def new_homes(repo: Repo, lock: Lock, index: dict[str, Staged], missing: dict[str, Original | None]) -> dict[str, str]:
    """Map missing paths to the files, tracked or not, that have their content now."""
    by_oid = {original.oid: lock.files[path].sha256 for path, original in missing.items() if original}
    free = {name for name, entry in index.items() if entry.regular and name != LOCK and nfc(name) not in lock.files}
    if not all(missing.values()):
        # History does not know the content, as in a shallow clone, so the likely files are hashed.
        likely = (free & repo.staged_changes()) | set(_near(sorted(free), list(missing)))
        by_oid |= blob_digests(repo, (index[name].oid for name in likely))
    candidates = {name: by_oid[index[name].oid] for name in free if index[name].oid in by_oid}
    loose = [name for name in _near(repo.untracked(), list(missing)) if nfc(name) not in lock.files]
    files = {name: each for name, each in read_working(repo, loose).items() if type(each) is Working}
    for name, oid in zip(files, repo.ids_if_added(list(files)), strict=True):
        candidates[name] = by_oid.get(oid, files[name].sha256)
    return _pair_up({path: lock.files[path].sha256 for path in missing}, candidates)


def _near(names: Sequence[str], paths: Sequence[str]) -> list[str]:
    """The files with the name or the folder of one of ``paths``. The rest may be many and huge."""
    bases, folders = {os.path.basename(path) for path in paths}, {os.path.dirname(path) for path in paths}
    return [name for name in names if os.path.basename(nfc(name)) in bases or os.path.dirname(nfc(name)) in folders]


def _pair_up(missing: dict[str, str], candidates: dict[str, str]) -> dict[str, str]:
    by_digest: dict[str, list[str]] = {}
    for name, digest in sorted(candidates.items()):
        by_digest.setdefault(digest, []).append(name)
    homes = {}
    for path, digest in sorted(missing.items()):
        if names := by_digest.get(digest):
            base = os.path.basename(path)
            homes[path] = next((name for name in names if os.path.basename(nfc(name)) == base), names[0])
            names.remove(homes[path])
    return homes


def difference(repo: Repo, digest: str, original: Original | None, changed: str | Staged) -> Difference:
    """Compare the frozen content with a working file, given by its path, or with a staged one."""
    new = _content(repo, changed.oid) if isinstance(changed, Staged) else _working_content(repo.file(changed))
    old = _content(repo, original.oid) if original else None
    if new is None:
        return Difference(None)
    if old is None or digest_of([old]) != digest or old.startswith(b"version https://"):
        old = next((guess for guess in _resaved(new) if digest_of([guess]) == digest), None)
    if old is None or b"\0" in old[:8000] or b"\0" in new[:8000]:
        return Difference(None)
    return Difference(_cosmetic(old, new), *_first_change(old, new))


def _content(repo: Repo, oid: str) -> bytes | None:
    content = b""
    for chunks in repo.blobs([oid]):
        for chunk in chunks:
            if len(content) <= _LARGEST_COMPARED:
                content += chunk
    return content if len(content) <= _LARGEST_COMPARED else None


def _working_content(file: str) -> bytes | None:
    with open(file, "rb") as stream:
        content = stream.read(_LARGEST_COMPARED + 1)
    return content if len(content) <= _LARGEST_COMPARED else None


def _resaved(content: bytes) -> list[bytes]:
    """What the content may have been before an editor saved it, for when the original is out of reach."""
    bare = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    endings = (bare, bare + b"\n", bare.removesuffix(b"\n"))
    return [bom + text.replace(b"\n", end) for bom in (b"", codecs.BOM_UTF8) for text in endings for end in _ENDS]


_ENDS = (b"\n", b"\r\n")


def _as_text(content: bytes) -> str:
    return unix_lines(content.decode("utf-8-sig", "surrogateescape"))


def _cosmetic(old: bytes, new: bytes) -> str | None:
    if old.removeprefix(codecs.BOM_UTF8) == new.removeprefix(codecs.BOM_UTF8):
        return "a BOM"
    if _as_text(old) == _as_text(new):
        same_mark = old.startswith(codecs.BOM_UTF8) == new.startswith(codecs.BOM_UTF8)
        return "line endings" if same_mark else "line endings and a BOM"
    blanks = dict.fromkeys(map(ord, " \t\n\f\v\u00a0\u3000"))
    return "white space" if _as_text(old).translate(blanks) == _as_text(new).translate(blanks) else None


def _first_change(old: bytes, new: bytes) -> tuple[int, int]:
    before, after = _as_text(old), _as_text(new)
    differing = compress(count(), map(ne, before, after))
    offset = 0 if before == after else next(differing, min(len(before), len(after)))
    return Lines(after).locate(offset)
