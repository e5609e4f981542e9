"""Where this copy of goldgate was installed from, which is where pre-commit should get it too."""

import json
import os
import re
from importlib import metadata
from urllib.parse import urlsplit
from urllib.request import url2pathname

from goldgate.core.git import head_of


def installed_from() -> tuple[str | None, str | None]:
    """The URL and the revision, from the record that pip and uv leave (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("goldgate").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return None, None
    url = record.get("url", "")
    if vcs := record.get("vcs_info"):
        # A tag reads better than a commit, but pre-commit never updates a branch.
        asked = vcs.get("requested_revision") or ""
        revision = asked if re.fullmatch(r"v?\d+(?:\.\d+)+\S*", asked) else vcs.get("commit_id")
        return re.sub(r"^(https?://)[^/@]*@", r"\1", url), revision
    if "dir_info" in record and url.startswith("file:"):
        folder = url2pathname(urlsplit(url).path)
        if os.path.exists(os.path.join(folder, ".git")) and (revision := head_of(folder)):
            return folder.replace(os.sep, "/"), revision
    return None, None
