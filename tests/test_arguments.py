"""Paths as shells and pre-commit pass them, and what else surrounds a command: git, pipes and the file system."""

import json
import os
import shutil
import subprocess

import pytest

from goldgate.core.longpaths import is_too_long
from support import SCRIPTS, posix_only, valid_run

QUESTION = "When does the ferry to the outer island stop running for the winter?"


@pytest.fixture
def guarded(repo):
    repo.write("pool.txt", QUESTION)
    repo.ok("goldgate", "freeze", "--questions", "pool.txt")
    return repo


def paths(findings):
    return [finding["path"] for finding in findings]


@pytest.mark.parametrize("name", ["-notes.md", "-hello.md", "--notes", "-"])
@pytest.mark.parametrize("before", [(), ("--",)])
def test_a_file_name_may_start_with_a_dash(guarded, name, before):
    guarded.write(name, QUESTION)
    assert paths(guarded.findings("golden-leak", "--strict", *before, name)) == [name]
    assert paths(guarded.findings("f4-schema", *before, name)) == [name]


def test_under_pre_commit_a_file_called_help_does_not_end_the_search(guarded):
    guarded.write("--help", QUESTION)
    assert paths(guarded.findings("golden-leak", "--help", env={"PRE_COMMIT": "1"})) == ["--help"]
    assert "usage:" in guarded.ok("golden-leak", "--help").stdout


def test_a_mistyped_option_is_still_refused(guarded):
    result = guarded.run("golden-leak", "--strcit")
    assert result.returncode == 2 and "--strcit" in result.stderr


def test_wildcards_that_the_shell_left_are_expanded(guarded):
    for name in ("[x]/a.md", "[x]/b.txt", "[x]/deep/c.md", "x/d.md"):
        guarded.write(name, QUESTION)
    assert paths(guarded.findings("golden-leak", "[x]/*.md")) == ["[x]/a.md"]
    assert paths(guarded.findings("golden-leak", "[x]/**/?.md")) == ["[x]/a.md", "[x]/deep/c.md"]
    for hook in ("golden-leak", "f4-schema"):
        result = guarded.run(hook, "[x]/*.json")
        assert result.returncode == 2 and "[x]/*.json does not exist" in result.stderr


@pytest.mark.parametrize("argument", ["golden/*"])
def test_what_excel_leaves_beside_an_open_file_is_not_frozen(repo, argument):
    for name in ("a.md", "~$table.xlsx", ".~lock.table.ods#"):
        repo.write(f"golden/{name}", "text")
    repo.ok("goldgate", "freeze", argument)
    assert list(json.loads(repo.read("golden.lock"))["files"]) == ["golden/a.md"]


def test_a_tracked_file_that_cannot_be_opened_is_named(guarded):
    """Each name has over 255 bytes, and the path over 260 characters."""
    folder = "/".join(["長" * 100] * 3)
    with pytest.raises(OSError) as raised:
        os.stat(guarded.root / folder)
    if not is_too_long(raised.value):
        pytest.skip("this system can open such a path")
    blob = guarded.git("hash-object", "-w", "--stdin", stdin=QUESTION)
    names = [f"{folder}/a.py", f"{folder}/b.prompty"]
    guarded.git("update-index", "-z", "--index-info", stdin="".join(f"100644 {blob}\t{name}\0" for name in names))
    policy = {"version": 1, "scan": {"include": ["**"]}, "files": {"**/*.prompty": {"temperature": 0}}}
    guarded.write("policy.json", policy)

    for command in (["golden-leak"], ["llm-params", "--policy", "policy.json"]):
        named = [finding for finding in guarded.findings(*command) if "too long" in finding["message"]]
        assert paths(named) == names


def test_a_closed_pipe_ends_a_command_without_a_word(repo):
    repo.write("a.jsonl", "[]\n" * 5000 + json.dumps(valid_run()))
    command = [os.path.join(SCRIPTS, "f4-schema"), "a.jsonl"]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 2)


@posix_only
@pytest.mark.parametrize(
    ("version", "answer"),
    [("2.24.3", "printf 'false\\n--show-object-format\\n/a\\n/a/.git\\n'"), ("2.14.1", "exit 129")],
)
def test_an_old_git_is_called_that(guarded, tmp_path, version, answer):
    """The script answers as those two releases do."""
    git = tmp_path / "git"
    git.write_text(f'#!{shutil.which("sh")}\n[ "$1" = --version ] && echo git version {version} && exit\n{answer}\n')
    git.chmod(0o755)
    result = guarded.run("golden-lock", env={"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"})
    assert result.returncode == 2 and f"git {version[:4]} is too old: goldgate needs 2.25" in result.stderr
