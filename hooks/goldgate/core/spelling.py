"""Git's spelling of a typed path. On Windows and macOS, ``Logs`` opens the folder that git knows as ``logs``."""

import os
from collections.abc import Iterable
from functools import cached_property

from goldgate.core.git import Repo
from goldgate.core.paths import nfc, parents, relative


class Spelling:
    """``preferred`` are paths, such as the lock's, whose spelling comes before git's.

    Where the file system tells cases apart, every path stays as it was typed, and git is asked nothing.
    """

    def __init__(self, repo: Repo, preferred: Iterable[str] = ()) -> None:
        self._repo = repo
        self._preferred_files = preferred
        self._listings: dict[str, dict[str, list[str]]] = {}

    def name(self, argument: str) -> str:
        """The path from the root. Of a new file or a glob, the part that exists is respelt."""
        return self.names(argument)[0]

    def names(self, argument: str) -> list[str]:
        """Every spelling, the best first: git may know the files of one folder under several."""
        typed = relative(self._repo.root, argument)
        if not self._ignores_case or typed == "." or os.path.isabs(typed):
            return [typed]

        on_disk = self._as_on_disk(typed)
        for start in (on_disk, *parents(on_disk)):
            known = self._preferred.get(_folded(start)) or self._tracked.get(_folded(start))
            if known:
                spellings = [name + on_disk[len(start) :] for name in known]
                spellings.sort(key=lambda name: name != typed)
                return list(dict.fromkeys([*spellings, on_disk]))
        return [on_disk]

    def new_name(self, argument: str, old: str) -> str:
        """As `name`, for where ``old`` is to be moved. A move that changes only the last name's case keeps that."""
        name = self.name(argument)
        if name != old:
            return name
        folder, slash, _ = old.rpartition("/")
        return folder + slash + os.path.basename(os.path.abspath(argument))

    def _as_on_disk(self, typed: str) -> str:
        parts: list[str] = []
        for part in typed.split("/"):
            entries = self._entries("/".join(parts)).get(_folded(part), [part])
            parts.append(part if part in entries else entries[0])
        return "/".join(parts)

    def _entries(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._listings:
            try:
                self._listings[folder] = _by_folded_name(os.listdir(self._repo.file(folder)))
            except OSError:
                self._listings[folder] = {}
        return self._listings[folder]

    @cached_property
    def _ignores_case(self) -> bool:
        return os.path.exists(self._repo.file(".GIT"))

    @cached_property
    def _preferred(self) -> dict[str, list[str]]:
        return _by_folded_name(self._preferred_files)

    @cached_property
    def _tracked(self) -> dict[str, list[str]]:
        return _by_folded_name(self._repo.tracked())


def _folded(name: str) -> str:
    return nfc(name).lower()


def _by_folded_name(files: Iterable[str]) -> dict[str, list[str]]:
    """The spellings of these files and of their folders."""
    names: set[str] = set()
    for file in files:
        names.update((file, *parents(file)))
    spellings: dict[str, list[str]] = {}
    for name in sorted(names):
        spellings.setdefault(_folded(name), []).append(name)
    return spellings
