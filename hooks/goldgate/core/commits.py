"""Past commits, through GitPython. Importing it takes longer than a whole hook should, so it happens on demand."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo

if TYPE_CHECKING:
    import git

_SHA1_DIGITS = 40


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    """When it was committed, in seconds since the epoch."""


def commits(repo: Repo, revisions: Sequence[str], *, saying: str | None = None, most: int = -1) -> list[Commit]:
    """The commits in a range, newest first; with ``saying``, those whose message contains it."""
    options = ["--parents", "--timestamp", f"--max-count={most}"]
    if saying:
        options += ["--fixed-strings", f"--grep={saying}"]
    with _git_errors_explained():
        listing = _git_commands(repo).rev_list(*options, "--end-of-options", *revisions, "--")

    found = []
    for line in listing.splitlines():
        time, commit, *parents = line.split()
        found.append(Commit(commit, parents, int(time)))
    return found


class BlobReader:
    """Reads old versions of a file through one git process, which starts with the first of them."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._git: git.Git | None = None

    def read(self, oid: str) -> bytes:
        if self._git is None:
            self._git = _git_commands(self._repo)
        content: bytes
        with _git_errors_explained():
            if len(oid) == _SHA1_DIGITS:
                _oid, _type, _size, content = self._git.get_object_data(oid)
            else:
                # That reader refuses SHA-256 ids, so each of those takes a process.
                content = self._git.cat_file("blob", oid, stdout_as_string=False, strip_newline_in_stdout=False)
        return content

    def close(self) -> None:
        if self._git is not None:
            self._git.clear_cache()


def _git_commands(repo: Repo) -> "git.Git":
    # The command wrapper and not git.Repo, whose object model knows neither SHA-256 nor every repository layout.
    import git

    commands = git.Git(repo.root)
    commands.update_environment(GIT_NO_REPLACE_OBJECTS="1")
    return commands


@contextlib.contextmanager
def _git_errors_explained() -> Iterator[None]:
    import git

    try:
        yield
    except (git.GitError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise GoldgateError(f"git cannot read the history: {cause}") from None
