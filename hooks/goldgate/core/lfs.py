"""Git LFS pointers: the small files that stand for content which has not been fetched."""

import re

LONGEST_POINTER = 1024

_POINTER = (
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:ext-.*\n)*"
    rb"oid sha256:([0-9a-f]{64})\r?\nsize [0-9]+\s*"
)


def pointer_digest(content: bytes) -> str | None:
    """The SHA-256 of the file that a pointer stands for; None if ``content`` is no pointer."""
    if len(content) >= LONGEST_POINTER or not content.startswith(b"version "):
        return None
    match = re.fullmatch(_POINTER, content)
    return match[1].decode() if match else None


def is_pointer(content: bytes) -> bool:
    """Whether it starts as a pointer does. A damaged pointer has no digest, but is not the content either."""
    return len(content) < LONGEST_POINTER and content.startswith(b"version https://git-lfs.github.com/spec/")
