"""Every call to git's plumbing. Names travel NUL-separated and are never taken for patterns."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

from goldgate.core.errors import GoldgateError

_GIT = ("git", "--literal-pathspecs", "--no-replace-objects", "--no-optional-locks")
_CHUNK = 1 << 20


class Staged(NamedTuple):
    """One entry of the index."""

    tag: str
    mode: str
    oid: str

    @property
    def regular(self) -> bool:
        return self.mode.startswith("100")

    @property
    def unmerged(self) -> bool:
        return self.tag in "Mm"

    @property
    def settled(self) -> bool:
        """An ordinary file without a conflict."""
        return self.regular and not self.unmerged

    @property
    def sparse(self) -> bool:
        return self.tag in "Ss"

    @property
    def watched(self) -> bool:
        """Whether git looks at the working file: neither assume-unchanged nor skip-worktree is set."""
        return self.tag == "H"


def _start(arguments: Sequence[str], folder: str | None, stdin: int | IO[bytes]) -> "subprocess.Popen[bytes]":
    try:
        pipe = subprocess.PIPE
        return subprocess.Popen([*_GIT, *arguments], cwd=folder, stdin=stdin, stdout=pipe, stderr=pipe)
    except FileNotFoundError:
        raise GoldgateError("git was not found", "Install git and put it on PATH.") from None
    except OSError as fault:
        raise GoldgateError(f"git cannot be started: {fault.strerror}") from None


def _failure(command: str, stderr: bytes) -> GoldgateError:
    return GoldgateError(f"git {command} failed: {' '.join(_text(stderr).split())[:600]}")


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _joined(items: Iterable[str], end: str) -> bytes:
    return "".join(item + end for item in items).encode("utf-8", "surrogateescape")


def head_of(folder: str) -> str | None:
    """The commit that another repository has checked out."""
    query = ("--git-dir", os.path.join(folder, ".git"), "rev-parse", "--verify", "--quiet", "HEAD")
    return _text(_start(query, None, subprocess.DEVNULL).communicate()[0]).strip() or None


class Repo:
    """The repository around the current folder."""

    def __init__(self) -> None:
        query = (
            "rev-parse",
            "--is-shallow-repository",
            "--show-object-format",
            "--show-toplevel",
            "--absolute-git-dir",
        )
        process = _start((*query, "--verify", "--quiet", "HEAD"), None, subprocess.DEVNULL)
        out, err = process.communicate()
        lines = _text(out).split("\n")[:-1]
        if len(lines) < 4:
            cause = " ".join(_text(err).split())
            raise GoldgateError(f"not inside a git work tree ({cause})", "Run this in your repository.")
        self.shallow = lines[0] == "true"
        self.object_format = lines[1]
        self.root = os.path.normpath(lines[2])
        self.git_dir = os.path.normpath(lines[3])
        self.head = lines[4] if len(lines) > 4 else None

    def file(self, path: str) -> str:
        """Where a path from the root lies on disk."""
        return os.path.join(self.root, path)

    def run(self, *arguments: str, feed: bytes = b"", accept: tuple[int, ...] = (0,)) -> str:
        process = _start(arguments, self.root, subprocess.PIPE)
        out, err = process.communicate(feed)
        if process.returncode not in accept:
            raise _failure(arguments[0], err)
        return _text(out)

    def names(self, *arguments: str) -> list[str]:
        """Run a command that lists paths."""
        return self.run(arguments[0], "-z", *arguments[1:]).split("\0")[:-1]

    def tracked(self) -> list[str]:
        return list(dict.fromkeys(self.names("ls-files")))

    def untracked(self, folder: str = ".") -> list[str]:
        """The files below ``folder`` that git neither tracks nor ignores."""
        return self.names("ls-files", "--others", "--exclude-standard", "--", folder)

    def index(self) -> dict[str, Staged]:
        """The index, or the temporary one that `commit -a` and `commit PATH` name in GIT_INDEX_FILE."""
        entries = {}
        for record in self.names("ls-files", "--stage", "-v"):
            facts, _, path = record.partition("\t")
            entries[path] = Staged(facts[0], facts[2:8], facts[9:-2])
        return entries

    def touched(self) -> set[str]:
        """The working files whose size or times differ from what the index noted."""
        return set(self.names("diff-files", "--name-only", "--ignore-submodules"))

    def staged_changes(self) -> set[str]:
        """What the commit being made adds, changes or deletes."""
        if self.head is None:
            return set(self.tracked())
        return set(self.names("diff-index", "--cached", "--name-only", "--no-renames", self.head, "--"))

    def changed_between(self, old: str | None, new: str) -> set[str]:
        if old is None:
            return set(self.names("ls-tree", "-r", "--name-only", new))
        return set(self.names("diff-tree", "-r", "--name-only", "--no-renames", old, new, "--"))

    def merge_base(self, one: str, other: str) -> str | None:
        return self.run("merge-base", "--end-of-options", one, other, accept=(0, 1)).strip() or None

    def uncommitted(self) -> set[str]:
        """The paths that differ from HEAD, staged or not, new files included."""
        return {record[3:] for record in self.names("status", "--porcelain", "--no-renames", "--untracked-files=all")}

    def tips(self) -> list[str]:
        """HEAD and, during a merge, what is being merged."""
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as stream:
                merging = stream.read().split()
        except FileNotFoundError:
            merging = []
        return ([self.head] if self.head else []) + merging

    def commits_touching(self, path: str, revisions: Sequence[str]) -> dict[str, list[str]]:
        """Map each commit that changed ``path`` to the nearest earlier ones, oldest first, on all sides of merges."""
        options = ("--full-history", "--parents", "--topo-order", "--reverse")
        lines = self.run("rev-list", *options, *revisions, "--", path).splitlines()
        return {commit: parents for commit, *parents in map(str.split, lines)}

    def commits_between(self, path: str, one: str, other: str) -> dict[str, list[str]]:
        """Map each commit that changed ``path`` and that just one of the two contains to its parents."""
        query = ("rev-list", "--full-history", "--parents", f"{one}...{other}", "--", path)
        return {commit: parents for commit, *parents in map(str.split, self.run(*query).splitlines())}

    def versions(self, paths: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """Yield path, commit and blob id for each content that a commit gave one of these files, newest first."""
        if not (tips := self.tips()) or not paths:
            return
        # Too many names for a command line are looked up through their top folders.
        limits = paths if len(paths) <= 50 else sorted({path.split("/")[0] for path in paths})
        limits = limits if len(limits) <= 50 else ()
        commits = self.run("rev-list", "--full-history", *tips, "--", *limits)
        options = ("--stdin", "-r", "-m", "--root", "--no-renames", "-z", "--diff-filter=d")
        listing = self.run("diff-tree", *options, "--", *limits, feed=commits.encode())
        wanted, commit = set(paths), ""
        fields = iter(listing.split("\0"))
        for field in fields:
            if not field.startswith(":"):
                commit = field
            elif (path := next(fields)) in wanted and field.split()[1].startswith("100"):
                yield path, commit, field.split()[3]

    def blob_ids(self, names: Sequence[str]) -> list[str | None]:
        """Resolve names such as ``<commit>:<path>``; None stands for one that is no file."""
        if not names:
            return []
        lines = self.run("cat-file", "--batch-check=%(objecttype) %(objectname)", feed=_joined(names, "\n"))
        return [line[5:] if line.startswith("blob ") else None for line in lines.split("\n")[:-1]]

    def blobs(self, oids: Iterable[str]) -> Iterator[Iterator[bytes]]:
        """Stream the content of each blob in chunks. A blob's chunks are gone once the next is asked for."""
        oids = list(oids)
        if not oids:
            return
        with _start(("cat-file", "--batch"), self.root, subprocess.PIPE) as process:
            assert process.stdin and process.stdout
            for oid in oids:
                process.stdin.write(f"{oid}\n".encode())
                process.stdin.flush()
                header = process.stdout.readline().split()
                if len(header) != 3:
                    raise GoldgateError(f"git cannot read the object {oid}", "Run `git fsck`, or fetch again.")
                chunks = _chunks(process.stdout, int(header[2]))
                yield chunks
                for _ in chunks:
                    pass
                process.stdout.read(1)

    def blob(self, oid: str) -> bytes:
        return b"".join(chunk for chunks in self.blobs([oid]) for chunk in chunks)

    def conflict_sides(self, path: str) -> list[str | None]:
        """The blob ids of base, ours and theirs."""
        return self.blob_ids([f":{stage}:{path}" for stage in (1, 2, 3)])

    def is_ignored(self, path: str) -> bool:
        return bool(self.names("ls-files", "--others", "--ignored", "--exclude-standard", "--", path))

    def ids_if_added(self, paths: Sequence[str], *, store: bool = False) -> list[str]:
        """The blob ids of working files after git's line-ending conversion and filters."""
        if not paths:
            return []
        quoted = ('"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"' for path in paths)
        return self.run("hash-object", *(["-w"] if store else []), "--stdin-paths", feed=_joined(quoted, "\n")).split()

    def stage(self, paths: Iterable[str]) -> None:
        """Make the index agree with the working tree for exactly these files: new, changed or deleted."""
        self.run("update-index", "--add", "--remove", "-z", "--stdin", feed=_joined(paths, "\0"))

    def restage(self, removed: Iterable[str], entries: dict[str, Staged]) -> None:
        """Drop and set index entries without looking at working files."""
        nothing = "0" * (64 if self.object_format == "sha256" else 40)
        lines = [f"0 {nothing}\t{path}" for path in removed]
        lines += [f"{entry.mode} {entry.oid}\t{path}" for path, entry in entries.items()]
        self.run("update-index", "-z", "--index-info", feed=_joined(lines, "\0"))

    def watch(self, paths: Iterable[str]) -> None:
        """Clear assume-unchanged and skip-worktree, behind which staging would miss an edit."""
        if feed := _joined(paths, "\0"):
            for flag in ("--no-assume-unchanged", "--no-skip-worktree"):
                self.run("update-index", flag, "-z", "--stdin", feed=feed)


def _chunks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    while size:
        chunk = stream.read(min(size, _CHUNK))
        if not chunk:
            raise GoldgateError("git cat-file ended early", "Run `git fsck`.")
        size -= len(chunk)
        yield chunk
