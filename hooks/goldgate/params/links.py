"""Git reports a change behind a link under the name of its target, and one in a submodule under the submodule's."""

import os
import re
from collections.abc import Collection, Iterable

from goldgate.core.errors import InputError
from goldgate.core.paths import parents, relative
from goldgate.core.text import read_text

_SUBMODULES = ".gitmodules"
_MOST_LINKS = 40


def names_in_git(root: str, paths: Iterable[str]) -> set[str]:
    """Every name under which git may report a change to what these paths hold.

    Those are the paths, where their links lead, and the folders above each, any of which may be a link or a submodule.
    """
    link_targets: dict[str, str | None] = {}
    for path in paths:
        current = path
        for _ in range(_MOST_LINKS):
            way = [current, *parents(current)]
            for name in way:
                if name not in link_targets:
                    link_targets[name] = _link_target(root, name)
            links = [name for name in way if link_targets[name]]
            if not links:
                break
            outermost = links[-1]
            current = f"{link_targets[outermost]}{current.removeprefix(outermost)}"
    return set(link_targets)


def changes_any(root: str, changed: Collection[str], paths: Iterable[str]) -> bool:
    """Whether a change that git reports under the names ``changed`` reaches one of these paths."""
    return not names_in_git(root, paths).isdisjoint(changed)


def broken_link(root: str, path: str) -> InputError | None:
    file = os.path.join(root, path)
    if os.path.exists(file) or not os.path.islink(file):
        return None
    hint = "Correct the link. If it leads into a submodule, run `git submodule update --init`."
    return InputError(path, "is a link that leads nowhere", 1, 1, hint)


def empty_submodule(root: str, path: str) -> InputError | None:
    """Git leaves an empty folder for a submodule that is not checked out."""
    folder = os.path.realpath(os.path.join(root, path))
    if not os.path.isdir(folder) or os.listdir(folder):
        return None
    try:
        declarations = read_text(os.path.join(root, _SUBMODULES), _SUBMODULES)
    except InputError:
        return None
    name = re.escape(relative(root, folder))
    if not re.search(rf'(?m)^\s*path\s*=\s*"?{name}"?\s*$', declarations):
        return None
    hint = "Run `git submodule update --init`."
    return InputError(path, "is a submodule that is not checked out, so its gate cannot be read", 1, 1, hint)


def _link_target(root: str, path: str) -> str | None:
    """None if the path is no link."""
    file = os.path.join(root, path)
    if not os.path.islink(file):
        return None
    return relative(root, os.path.join(os.path.dirname(file), os.readlink(file)))
