"""After a failure: how a file differs from its frozen content."""

import codecs
from collections.abc import Iterator
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from goldgate.core import lfs
from goldgate.core.git import Repo
from goldgate.core.lines import Lines, unix_lines
from goldgate.core.text import HEAD_BYTES
from goldgate.lock.files.diagnose import Original
from goldgate.lock.files.digests import digest_of
from goldgate.lock.files.verify import Location, Mismatch

LINE_ENDINGS = "line endings"

_LARGEST_COMPARED = 16 << 20
_WITHOUT_WHITE_SPACE = str.maketrans("", "", " \t\n\f\v\u00a0\u3000")


class Difference(NamedTuple):
    """Each part is None where it is not known."""

    only: str | None = None
    """What a fixer or an editor would have changed, if nothing else differs."""
    line: int | None = None
    column: int | None = None


def find_difference(repo: Repo, mismatch: Mismatch, digest: str, original: Original | None) -> Difference:
    if mismatch.staged and mismatch.location is Location.INDEX:
        new = _blob_content(repo, mismatch.staged.oid)
    else:
        new = _file_content(repo.file(mismatch.name))
    if new is None:
        return Difference()

    old = _blob_content(repo, original.oid) if original else None
    if old is None or lfs.pointer_digest(old):
        old = _guess_original(new, digest)
    if old is None or b"\0" in old[:HEAD_BYTES] or b"\0" in new[:HEAD_BYTES]:
        return Difference()

    line, column = _first_change(_as_text(old), _as_text(new))
    return Difference(_cosmetic_change(old, new), line, column)


def _blob_content(repo: Repo, oid: str) -> bytes | None:
    """None if it is too large to compare."""
    content = b""
    for chunks in repo.blobs([oid]):
        for chunk in chunks:
            if len(content) <= _LARGEST_COMPARED:
                content += chunk
    return content if len(content) <= _LARGEST_COMPARED else None


def _file_content(file: str) -> bytes | None:
    """None if it is too large to compare."""
    with open(file, "rb") as stream:
        content = stream.read(_LARGEST_COMPARED + 1)
    return content if len(content) <= _LARGEST_COMPARED else None


def _guess_original(content: bytes, digest: str) -> bytes | None:
    """Where git does not hold the original, it can still be found if an editor has only saved the file anew."""
    for guess in _ways_to_save(content):
        if digest_of([guess]) == digest:
            return guess
    return None


def _ways_to_save(content: bytes) -> Iterator[bytes]:
    bare = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    for bom in (b"", codecs.BOM_UTF8):
        for text in (bare, bare + b"\n", bare.removesuffix(b"\n")):
            yield bom + text
            yield bom + text.replace(b"\n", b"\r\n")


def _as_text(content: bytes) -> str:
    return unix_lines(content.decode("utf-8-sig", "surrogateescape"))


def _cosmetic_change(old: bytes, new: bytes) -> str | None:
    if old.removeprefix(codecs.BOM_UTF8) == new.removeprefix(codecs.BOM_UTF8):
        return "a BOM"
    before = _as_text(old)
    after = _as_text(new)
    if before == after:
        same_bom = old.startswith(codecs.BOM_UTF8) == new.startswith(codecs.BOM_UTF8)
        return LINE_ENDINGS if same_bom else "line endings and a BOM"
    if before.translate(_WITHOUT_WHITE_SPACE) == after.translate(_WITHOUT_WHITE_SPACE):
        return "white space"
    return None


def _first_change(before: str, after: str) -> tuple[int, int]:
    if before == after:
        return 1, 1
    differing_offsets = compress(count(), map(ne, before, after))
    offset = next(differing_offsets, min(len(before), len(after)))
    return Lines(after).locate(offset)
