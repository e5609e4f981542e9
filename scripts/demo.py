"""Guard a scratch copy of examples/helpdesk with init, then run the hooks: as it is, and after three mistakes."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent


def replace(file: Path, old: str, new: str) -> None:
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))


def make_mistakes(application: Path) -> None:
    replace(application / "app/answer.py", "temperature=0.2", "temperature=0.9")
    replace(application / "app/prompt.txt", "below.", "below.\nExample: How many books may I borrow at once?")
    replace(application / "evals/qa.jsonl", "The borrower.", "I do not know.")


def use_installed_hooks(config_file: Path) -> None:
    """So that pre-commit has nothing to fetch."""
    manifest = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())}
    [ours] = yaml.safe_load(config_file.read_bytes())["repos"]
    hooks = [manifest[hook["id"]] | hook | {"language": "system"} for hook in ours["hooks"]]
    config_file.write_text(yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]}), "utf-8")


def main() -> int:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_INDEX")}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)

        def run(*command: str) -> int:
            return subprocess.run(command, cwd=scratch, env=environment, check=False).returncode

        shutil.copytree(ROOT / "examples/helpdesk", scratch, dirs_exist_ok=True)
        run("git", "init", "--quiet")
        run("git", "add", "--all")
        print("1. goldgate init:\n", flush=True)
        run(sys.executable, "-m", "goldgate", "init", "--yes", "--repo", "https://example.invalid", "--rev", "demo")
        use_installed_hooks(scratch / ".pre-commit-config.yaml")
        print("\n2. The hooks, on the application as it is:\n", flush=True)
        clean = run(sys.executable, "-m", "pre_commit", "run", "--all-files")
        print("\n3. After a higher temperature, a question in the prompt and an edited answer:\n", flush=True)
        make_mistakes(scratch)
        broken = run(sys.executable, "-m", "pre_commit", "run", "--all-files")
    as_expected = clean == 0 and broken == 1
    print("\nThe hooks passed the first and stopped the second." if as_expected else "\nThat was not expected.")
    return int(not as_expected)


if __name__ == "__main__":
    sys.exit(main())
