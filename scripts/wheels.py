"""Show that goldgate installs from wheels alone wherever it promises to. It asks the package index, through uv.

python scripts/dev.py wheels
"""

import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
WINDOWS_ARM = "aarch64-pc-windows-msvc"
PYTHONS_ON_WINDOWS_ARM = ("3.13", "3.14", "3.15")
PLATFORMS = (
    "x86_64-pc-windows-msvc",
    WINDOWS_ARM,
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-unknown-linux-musl",
)
"""Not musl on arm64, for which tree-sitter has no wheel."""


def what_is_missing(platform: str, python: str) -> str | None:
    """uv's explanation, if the dependencies cannot be met with wheels."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet", "--only-binary", ":all:"]
    target = ["--python", sys.executable, "--python-platform", platform, "--python-version", python]
    result = subprocess.run([*command, *target], cwd=PROJECT, capture_output=True, encoding="utf-8", check=False)
    return result.stderr if result.returncode else None


def main() -> int:
    status = 0
    for platform in PLATFORMS:
        for python in PYTHONS_ON_WINDOWS_ARM if platform == WINDOWS_ARM else PYTHONS:
            missing = what_is_missing(platform, python)
            print(f"{platform}, Python {python}: {missing or 'wheels for all'}", flush=True)
            if missing:
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
