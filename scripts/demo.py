"""Run the hooks over a scratch copy of examples/ through pre-commit: as it is, and after four mistakes."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def replace(file: Path, old: str, new: str) -> None:
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))


def make_mistakes(examples: Path) -> None:
    replace(examples / "golden/documents/markdown/library.md", "10冊", "20冊")
    replace(examples / "runs/html.json", "collect-only", "score")
    replace(examples / "prompts/production/gate3-verify/prompt.meta.yaml", "seed: 7", "seed: null")
    question = re.findall(r"\*\*Q1\.\*\* (.+)", (examples / "golden/questions.md").read_text("utf-8"))[0]
    replace(examples / "f4/f4_cases.yaml", "駐車場の利用者がしてはならない行為は何ですか。", question)


def main() -> int:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_INDEX")}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)

        def run(*command: str) -> int:
            return subprocess.run(command, cwd=scratch, env=environment, check=False).returncode

        shutil.copytree(
            ROOT / "examples", scratch / "examples", ignore=shutil.ignore_patterns("__pycache__", "f4_res*")
        )
        for name in ("golden.lock", ".gitattributes"):
            shutil.copy(ROOT / name, scratch)
        config = (ROOT / ".pre-commit-config.yaml").read_text("utf-8")
        config = config.replace("python scripts/dev.py run ", "").replace("language: python", "language: system")
        (scratch / ".pre-commit-config.yaml").write_text(config, "utf-8")
        run("git", "init", "--quiet")
        run("git", "add", "--all")
        print("1. The example project as it is:\n", flush=True)
        clean = run(sys.executable, "-m", "pre_commit", "run", "--all-files")
        print("\n2. After a bad run, a lost seed, a used Golden question and an edited frozen file:\n", flush=True)
        make_mistakes(scratch / "examples")
        broken = run(sys.executable, "-m", "pre_commit", "run", "--all-files")
    as_expected = clean == 0 and broken == 1
    print("\nThe hooks passed the first and stopped the second." if as_expected else "\nThat was not expected.")
    return int(not as_expected)


if __name__ == "__main__":
    sys.exit(main())
