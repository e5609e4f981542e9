"""After a failure: where the frozen content still is."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from goldgate.core.git import Repo
from goldgate.core.index import Index, RepoPath
from goldgate.lock.files.digests import blob_digests, hash_readable_files
from goldgate.lock.files.verify import Mismatch
from goldgate.lock.lockfile import LOCK, Lock


class Original(NamedTuple):
    """A place in git that may hold a file's frozen content."""

    name: str
    commit: str | None
    """None stands for the index."""
    oid: str


def find_originals(repo: Repo, lock: Lock, mismatches: list[Mismatch]) -> dict[str, Original]:
    """Find each file's frozen content under its own name: in the index, else in HEAD, else further back."""
    wanted = {mismatch.name: lock.files[mismatch.path].sha256 for mismatch in mismatches}

    staged = [mismatch.staged for mismatch in mismatches if mismatch.staged]
    in_index = [Original(entry.name, None, entry.oid) for entry in staged if entry.is_clean_file]
    originals = _with_wanted_content(repo, in_index, wanted)

    in_head = _in_head(repo, [name for name in wanted if name not in originals])
    originals |= _with_wanted_content(repo, in_head, wanted)

    versions = repo.versions([name for name in wanted if name not in originals])
    in_history = [Original(version.name, version.commit, version.oid) for version in versions]
    originals |= _with_wanted_content(repo, in_history, wanted)
    return originals


def _in_head(repo: Repo, names: list[str]) -> list[Original]:
    if repo.head is None:
        return []
    names = [name for name in names if "\n" not in name]  # Git reads these one on each line.
    oids = repo.blob_ids([f"{repo.head}:{name}" for name in names])
    return [Original(name, "HEAD", oid) for name, oid in zip(names, oids, strict=True) if oid]


def _with_wanted_content(repo: Repo, candidates: list[Original], wanted: Mapping[str, str]) -> dict[str, Original]:
    """The first candidate of each name that has the wanted digest."""
    digests = blob_digests(repo, [candidate.oid for candidate in candidates])
    found: dict[str, Original] = {}
    for candidate in candidates:
        if digests[candidate.oid] == wanted[candidate.name]:
            found.setdefault(candidate.name, candidate)
    return found


def find_moves(repo: Repo, lock: Lock, index: Index, missing: Mapping[str, Original | None]) -> dict[str, str]:
    """Map missing paths to the names of the files, tracked or not, that have their content now."""
    if not missing:
        return {}
    digests_by_oid = {original.oid: lock.files[path].sha256 for path, original in missing.items() if original}
    tracked = _unfrozen_files(lock, index)
    if not all(missing.values()):
        # History does not know the content, as in a shallow clone, so the likely files are hashed.
        digests_by_oid |= _hash_likely_files(repo, tracked, missing)

    candidates = {file: digests_by_oid[oid] for file, oid in tracked.items() if oid in digests_by_oid}
    candidates |= _untracked_candidates(repo, lock, missing, digests_by_oid)
    return _reverted_moves(lock, index, missing) | _pair_up(lock, missing, candidates)


def _reverted_moves(lock: Lock, index: Index, missing: Collection[str]) -> dict[str, str]:
    """After `git revert`, the content is back at a path that the lock holds as well."""
    moves = {}
    for move in lock.moved:
        is_back = move.to in missing and move.path in lock.files and move.path in index
        if is_back and lock.files[move.path].sha256 == lock.files[move.to].sha256:
            moves[move.to] = index[move.path].name
    return moves


def _unfrozen_files(lock: Lock, index: Index) -> dict[RepoPath, str]:
    """The tracked files that are not frozen, with their blob ids."""
    files = {}
    for entry in index:
        if entry.is_regular and entry.path != LOCK and entry.path not in lock.files:
            files[RepoPath(entry.path, entry.name)] = entry.oid
    return files


def _hash_likely_files(repo: Repo, tracked: Mapping[RepoPath, str], missing: Collection[str]) -> dict[str, str]:
    staged_changes = repo.staged_changes()
    likely = [file for file in tracked if file.name in staged_changes]
    likely += _nearby(tracked, missing)
    return blob_digests(repo, [tracked[file] for file in likely])


def _untracked_candidates(
    repo: Repo, lock: Lock, missing: Collection[str], digests_by_oid: Mapping[str, str]
) -> dict[RepoPath, str]:
    """The untracked files near the missing ones, with the digests that they would have once added."""
    nearby = _nearby(map(RepoPath.of, repo.untracked()), missing)
    working = hash_readable_files(repo, [file.name for file in nearby if file.path not in lock.files])
    oids = repo.ids_if_added(list(working))
    candidates = {}
    for file in nearby:
        if file.name in working:
            candidates[file] = digests_by_oid.get(oids[file.name], working[file.name].sha256)
    return candidates


def _nearby(files: Iterable[RepoPath], paths: Collection[str]) -> list[RepoPath]:
    """The files with the base name or the folder of one of ``paths``. The rest may be many and huge."""
    base_names = {posixpath.basename(path) for path in paths}
    folders = {posixpath.dirname(path) for path in paths}
    nearby = []
    for file in files:
        folder, base_name = posixpath.split(file.path)
        if base_name in base_names or folder in folders:
            nearby.append(file)
    return nearby


def _pair_up(lock: Lock, missing: Collection[str], candidates: Mapping[RepoPath, str]) -> dict[str, str]:
    """Give each missing path one candidate with its digest, if possible one with its base name."""
    by_digest = defaultdict(list)
    for file, digest in sorted(candidates.items()):
        by_digest[digest].append(file)

    moves = {}
    for path in sorted(missing):
        files = by_digest[lock.files[path].sha256]
        if not files:
            continue
        namesakes = (file for file in files if posixpath.basename(file.path) == posixpath.basename(path))
        target = next(namesakes, files[0])
        files.remove(target)
        moves[path] = target.name
    return moves
