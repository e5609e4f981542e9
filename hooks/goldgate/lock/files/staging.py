"""What working files would hold once they are staged. Nothing is staged here."""

import os
from collections.abc import Collection, Mapping

from goldgate.core.git import Repo
from goldgate.core.index import Index, RepoPath
from goldgate.lock.files.digests import blob_digests, hash_readable_files


def digests_if_staged(repo: Repo, files: Collection[RepoPath], index: Index) -> dict[RepoPath, str]:
    """A file that cannot be read is left out. One outside a sparse checkout keeps what is staged."""
    working = hash_readable_files(repo, [file.name for file in files])
    oids = {}
    to_convert = []
    for file in files:
        if file.name not in working:
            if index.is_sparse(file.path) and not os.path.lexists(repo.file(file.name)):
                oids[file.name] = index[file.path].oid
        elif file.path in index and index[file.path].oid == working[file.name].oid:
            # Bytes that the index holds already stay as they are; any others go through git's conversion.
            oids[file.name] = working[file.name].oid
        else:
            to_convert.append(file.name)
    oids |= repo.ids_if_added(to_convert, store=True)

    digests = blob_digests(repo, oids.values(), working.values())
    return {file: digests[oids[file.name]] for file in files if file.name in oids}


def first_changed(repo: Repo, expected: Mapping[RepoPath, str], index: Index) -> RepoPath | None:
    """The first file that would not have its expected digest."""
    digests = digests_if_staged(repo, expected, index)
    return next((file for file, digest in expected.items() if digests.get(file) != digest), None)
