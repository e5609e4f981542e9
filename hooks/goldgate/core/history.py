"""Past commits, through GitPython. Importing it takes longer than a whole hook should, so it happens on demand."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo

if TYPE_CHECKING:
    import git


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    """When it was committed, in seconds since the epoch."""


def _commands(repo: Repo) -> "git.Git":
    # The command wrapper and not git.Repo, whose object model knows neither SHA-256 nor every repository layout.
    import git

    commands = git.Git(repo.root)
    commands.update_environment(GIT_NO_REPLACE_OBJECTS="1")
    return commands


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    import git

    try:
        yield
    except (git.GitError, ValueError) as fault:
        raise GoldgateError(f"git cannot read the history: {' '.join(str(fault).split())}") from None


class OldBlobs:
    """Reads old versions of a file through one git process, which starts with the first of them."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._git: git.Git | None = None

    def read(self, oid: str) -> bytes:
        if self._git is None:
            self._git = _commands(self._repo)
        with _explained():
            if len(oid) == 40:
                return self._git.get_object_data(oid)[3]
            # That reader refuses SHA-256 ids, so each of those takes a process.
            content: bytes = self._git.cat_file("blob", oid, stdout_as_string=False, strip_newline_in_stdout=False)
            return content

    def close(self) -> None:
        if self._git is not None:
            self._git.clear_cache()


def commits(repo: Repo, revisions: Sequence[str], *, saying: str | None = None, most: int = -1) -> list[Commit]:
    """The commits in a range, newest first; with ``saying``, those whose message contains it."""
    options = [f"--max-count={most}", *(["--fixed-strings", f"--grep={saying}"] if saying else [])]
    with _explained():
        listing = _commands(repo).rev_list("--parents", "--timestamp", *options, "--end-of-options", *revisions, "--")
    return [Commit(name, parents, int(time)) for time, name, *parents in map(str.split, listing.splitlines())]
