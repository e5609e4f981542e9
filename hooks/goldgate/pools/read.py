"""Reading the questions of a pool, whatever its format."""

import os
from collections.abc import Iterator

from goldgate.core import limits
from goldgate.core.errors import InputError
from goldgate.core.git import Repo
from goldgate.core.jsondoc import parse_json
from goldgate.core.paths import nfc
from goldgate.core.quoting import shell_path, show
from goldgate.core.text import decode, is_lfs_pointer, looks_binary, read_bytes
from goldgate.lock.lockfile import Lock
from goldgate.pools.question import Found, Question

__all__ = ["Question", "parse_pool", "read_pool", "read_pools"]


def read_pools(repo: Repo, lock: Lock) -> list[Question]:
    return [each for path, entry in sorted(lock.pools.items()) for each in read_pool(repo, path, entry.field)]


def read_pool(repo: Repo, path: str, field: str | None = None) -> list[Question]:
    """Read the working file or, outside a sparse checkout, the staged one."""
    limit = {".json": limits.JSON_BYTES, ".yaml": limits.YAML_BYTES, ".yml": limits.YAML_BYTES}.get(_suffix(path))
    if os.path.lexists(repo.file(path)):
        return parse_pool(read_bytes(repo.file(path), path, limit), nfc(path), field)
    staged = next((entry for name, entry in repo.index().items() if nfc(name) == path), None)
    if staged is None:
        raise InputError(path, "this question pool is gone", hint="`golden-lock` says how to restore it.")
    return parse_pool(repo.blob(staged.oid), path, field)


def parse_pool(data: bytes, path: str, field: str | None = None) -> list[Question]:
    """A pool that yields no question is an error: it would guard nothing."""
    if is_lfs_pointer(data):
        raise InputError(path, "this question pool is a Git LFS pointer", hint="Fetch its content: git lfs pull")
    if looks_binary(data):
        raise InputError(path, "is binary, or UTF-16 without a byte-order mark", hint="Save the pool as UTF-8 text.")
    found = [
        each for each in _read(decode(data, path, shift_jis=True), path, field) if any(map(str.isalnum, each.text))
    ]
    if not found:
        hint = (
            f"Name the key or column: goldgate freeze --questions --field NAME {shell_path(path)}  "
            "In Markdown, a question is a list item with an id, such as `- **Q1.** ...`."
        )
        raise InputError(path, f"no question was found{f' under {show(field)}' if field else ''}", hint=hint)
    return [
        Question(path, line, number if name is None else name, text.strip())
        for number, (line, name, text) in enumerate(found, 1)
    ]


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _read(text: str, path: str, field: str | None) -> Iterator[Found]:
    suffix = _suffix(path)
    if suffix in (".csv", ".tsv", ".tab"):
        from goldgate.pools.tables import table_questions

        yield from table_questions(text, path, field)
    elif suffix in (".json", ".jsonl", ".ndjson", ".yaml", ".yml"):
        yield from _structured(text, path, field, suffix)
    else:
        from goldgate.pools.prose import markdown_questions, text_questions

        yield from markdown_questions(text, field) if suffix in (".md", ".markdown", ".mdx") else text_questions(text)


def _structured(text: str, path: str, field: str | None, suffix: str) -> Iterator[Found]:
    from goldgate.pools.structured import structured_questions

    if suffix == ".json":
        yield from structured_questions(parse_json(text, path), field)
    elif suffix in (".yaml", ".yml"):
        from goldgate.core.yamldoc import parse_yaml

        yield from structured_questions(parse_yaml(text, path), field)
    else:
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield from structured_questions(parse_json(line.removeprefix("\ufeff"), path, number), field, number)
