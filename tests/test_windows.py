"""What only Windows does, or any file system that ignores case. Elsewhere these tests skip."""

import json
import os
import stat
import threading

import pytest

from goldgate.core.atomic import write_atomic

QUESTION = "When does the ferry to the outer island stop running for the winter?"

windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


@pytest.fixture
def guarded(repo):
    repo.write("Pool.txt", QUESTION)
    repo.write("golden/rules.md", "rules")
    repo.write("a.md", "a")
    repo.write("logs/run.txt", QUESTION)
    repo.write("clean/b.txt", "b")
    repo.commit()
    repo.ok("goldgate", "freeze", "--questions", "Pool.txt")
    repo.ok("goldgate", "freeze", "golden", "a.md")
    repo.commit()
    return repo


@pytest.fixture
def any_case(guarded):
    if not (guarded.root / "LOGS").exists():
        pytest.skip("this file system tells cases apart")
    return guarded


def lock_of(repo):
    return json.loads(repo.read("golden.lock"))


def leaks(repo, *arguments, **options):
    return [finding["path"] for finding in repo.findings("golden-leak", *arguments, **options)]


def test_golden_leak_finds_a_path_in_any_case(any_case):
    any_case.write("New/c.txt", QUESTION)
    assert leaks(any_case, "Logs", "Clean", "new") == ["New/c.txt", "logs/run.txt"]
    assert leaks(any_case, "LOGS/RUN.txt", "pool.TXT") == ["logs/run.txt"]
    assert leaks(any_case, ".", cwd=any_case.root / "LOGS") == ["logs/run.txt"]


def test_a_folder_is_searched_under_each_spelling_that_git_has(any_case):
    any_case.write("logs/other.txt", QUESTION)
    blob = any_case.git("hash-object", "-w", "--stdin", stdin=QUESTION)
    any_case.git("update-index", "--add", "--cacheinfo", f"100644,{blob},Logs/other.txt")
    assert {"Logs/other.txt", "logs/run.txt"} <= set(leaks(any_case, "logs"))


@pytest.mark.parametrize(("typed", "recorded"), [("Logs", "logs"), ("LOGS/*.txt", "logs/*.txt")])
def test_an_allowance_is_recorded_as_git_spells_it(any_case, typed, recorded):
    any_case.ok("goldgate", "allow", typed, "--reason", "results")
    assert [allowance["path"] for allowance in lock_of(any_case)["allowed"]] == [recorded]
    assert leaks(any_case) == []
    any_case.ok("goldgate", "allow", "--remove", typed)
    assert leaks(any_case) == ["logs/run.txt"]


def test_freeze_and_retire_take_any_case(any_case):
    any_case.ok("goldgate", "freeze", "CLEAN", "Logs/Run.txt")
    assert list(lock_of(any_case)["sets"]) == ["clean", "golden"]
    assert "logs/run.txt" in lock_of(any_case)["files"]
    any_case.git("rm", "-q", "a.md")
    any_case.ok("goldgate", "retire", "A.MD", "--reason", "unused")
    assert any_case.rules("golden-lock") == []


def test_another_case_is_no_way_into_a_closed_set(any_case):
    result = any_case.run("goldgate", "move", "a.md", os.path.join("Golden", "a.md"))
    assert result.returncode == 2 and "closed set golden" in result.stderr


@pytest.mark.parametrize(("old", "new", "frozen"), [("golden", "Golden", "Golden/rules.md"), ("a.md", "A.md", "A.md")])
def test_a_move_may_change_only_the_case(any_case, tmp_path, old, new, frozen):
    (tmp_path / "probe").touch()
    os.rename(tmp_path / "probe", tmp_path / "PROBE")
    if "PROBE" not in os.listdir(tmp_path):
        pytest.skip("this system, as Wine does, ignores a rename that changes only the case")
    any_case.ok("goldgate", "move", old, new)
    assert new in os.listdir(any_case.root)
    assert frozen in lock_of(any_case)["files"] and frozen in any_case.git("ls-files").split()
    assert any_case.rules("golden-lock") == []


def test_a_read_only_lock_is_replaced(guarded):
    (guarded.root / "golden.lock").chmod(stat.S_IREAD)
    guarded.ok("goldgate", "freeze", "clean")
    assert "clean/b.txt" in lock_of(guarded)["files"]


@windows_only
@pytest.mark.parametrize("command", [("freeze", "new.txt"), ("move", "a.md", "b.md")])
def test_while_the_lock_is_held_open_nothing_changes(guarded, command):
    guarded.write("new.txt", "new")
    before = guarded.git("status", "--porcelain")
    with open(guarded.root / "golden.lock"):
        result = guarded.run("goldgate", *command)
    assert result.returncode == 2 and "Close any program that has it open" in result.stderr
    assert guarded.git("status", "--porcelain") == before


@windows_only
def test_a_file_that_is_held_open_for_a_moment_is_written(tmp_path):
    file = tmp_path / "golden.lock"
    file.write_bytes(b"old")
    threading.Timer(0.3, file.open().close).start()
    write_atomic(str(file), b"new")
    assert file.read_bytes() == b"new"


@windows_only
def test_a_ref_beside_a_schema_on_a_share(repo):
    drive, rest = os.path.splitdrive(repo.root)
    share = rf"\\localhost\{drive[0]}${rest}"
    if not os.path.isdir(share):
        pytest.skip("the drive is not shared")
    repo.write("s/main.json", {"$ref": "../parts/数.json"})
    repo.write("parts/数.json", {"type": "integer"})
    repo.write("a.json", [])
    assert repo.rules("f4-schema", "--schema", rf"{share}\s\main.json", "a.json") == ["schema"]
