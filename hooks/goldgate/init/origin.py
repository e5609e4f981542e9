"""Where this copy of goldgate was installed from, which is where pre-commit should get it too."""

import json
import os
import re
from importlib import metadata
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from goldgate.core.git import head_of
from goldgate.core.paths import is_work_tree


class Origin(NamedTuple):
    """Each part is empty where it is not known."""

    url: str = ""
    revision: str = ""

    @property
    def is_local(self) -> bool:
        has_drive = self.url[1:2] == ":"
        return has_drive or self.url.startswith(("/", "file:"))


def installed_from() -> Origin:
    """Read the record that pip and uv leave (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("goldgate").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return Origin()
    url = record.get("url", "")

    if vcs := record.get("vcs_info"):
        without_login = re.sub(r"^(https?://)[^/@]*@", r"\1", url)
        requested = vcs.get("requested_revision") or ""
        # A tag reads better than a commit, but pre-commit never updates a branch.
        if re.fullmatch(r"v?\d+(?:\.\d+)+\S*", requested):
            return Origin(without_login, requested)
        return Origin(without_login, vcs.get("commit_id") or "")

    if "dir_info" in record and url.startswith("file:"):
        folder = url2pathname(urlsplit(url).path)
        if is_work_tree(folder) and (revision := head_of(folder)):
            return Origin(folder.replace(os.sep, "/"), revision)
    return Origin()
