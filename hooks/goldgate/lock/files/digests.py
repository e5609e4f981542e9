"""The digest of a file as git stores it, from a blob or from the working tree."""

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from goldgate.core import progress
from goldgate.core.git import Repo
from goldgate.core.parallel import in_threads

_CHUNK = 1 << 18
_LFS_POINTER = (
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:ext-.*\n)*"
    rb"oid sha256:([0-9a-f]{64})\r?\nsize [0-9]+\s*"
)


class Working(NamedTuple):
    """A working file, read once for two hashes."""

    sha256: str
    oid: str
    """The blob id of these very bytes. If the index has the same, the staged content need not be inflated."""


def _lfs_digest(content: bytes) -> str | None:
    """An LFS pointer carries the SHA-256 of the content that it stands for."""
    if len(content) < 1024 and content.startswith(b"version ") and (match := re.fullmatch(_LFS_POINTER, content)):
        return match[1].decode()
    return None


def digest_of(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    head = b""
    for chunk in chunks:
        digest.update(chunk)
        head += chunk[: 1024 - len(head)]
    return _lfs_digest(head) or digest.hexdigest()


def blob_digests(repo: Repo, oids: Iterable[str]) -> dict[str, str]:
    unique = list(dict.fromkeys(oids))
    digests = {}
    for done, (oid, chunks) in enumerate(zip(unique, repo.blobs(unique), strict=True)):
        progress.announce("hashing staged files", done, len(unique))
        digests[oid] = digest_of(chunks)
    return digests


def read_working(repo: Repo, paths: Sequence[str]) -> dict[str, Working | OSError]:
    """Hash working files on all cores. A file that cannot be read maps to the reason."""

    def read(path: str) -> Working | OSError:
        try:
            return _hash_file(repo.file(path), repo.object_format)
        except OSError as fault:
            return fault

    return dict(zip(paths, in_threads(read, paths, "hashing frozen files"), strict=True))


def _hash_file(file: str, object_format: str) -> Working:
    facts = os.lstat(file)
    if not stat.S_ISREG(facts.st_mode):
        raise OSError(0, "it is no longer a regular file")
    digest = hashlib.sha256()
    oid = hashlib.new(object_format, b"blob %d\0" % facts.st_size, usedforsecurity=False)
    descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        chunk = os.read(descriptor, _CHUNK)
        pointed_to = _lfs_digest(chunk)
        while chunk:
            digest.update(chunk)
            oid.update(chunk)
            chunk = os.read(descriptor, _CHUNK)
    finally:
        os.close(descriptor)
    return Working(pointed_to or digest.hexdigest(), oid.hexdigest())


def digests_by_oid(repo: Repo, oids: Iterable[str], working: Iterable[Working | OSError]) -> dict[str, str]:
    """Map blob ids to digests, inflating only the blobs that none of the working files holds."""
    known = {each.oid: each.sha256 for each in working if isinstance(each, Working)}
    return known | blob_digests(repo, (oid for oid in oids if oid not in known))


def staged_digests(repo: Repo, oids: dict[str, str]) -> dict[str, str]:
    """Map paths with their staged blob ids to digests."""
    digests = digests_by_oid(repo, oids.values(), read_working(repo, list(oids)).values())
    return {path: digests[oid] for path, oid in oids.items()}
