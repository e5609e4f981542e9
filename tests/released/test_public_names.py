"""The Python names that users' code imports, each used as that code would use it."""

import json
import pickle
import sys
from datetime import UTC, datetime

import pytest

from goldgate.core.errors import InputError
from goldgate.results import Log, read_log, write_log

REQUIRED_FIELDS = {
    "case_id": "case1",
    "profile": "html",
    "timestamp": datetime(2025, 1, 6, 9, 0, tzinfo=UTC),
    "raw_answer": "The slipway opens at dawn.",
    "evidence_terms": ["dawn", "fee"],
    "observed_hits": ["dawn"],
    "hallucination_flags": {"free": False},
    "stability_notes": {"retries": 1},
}
OPTIONAL_FIELDS = {
    "execution_context": {"browser": "none"},
    "profile_source": "cli",
    "question": "When does the slipway open?",
    "ordinance_id": "slipway",
    "run": 2,
}

CASE = {
    "id": "case1",
    "question": "When does the slipway open?",
    "ordinance_id": "slipway",
    "evidence_terms": ["dawn", "fee"],
    "must_not_contain": ["free"],
}
USERS_TEST = f"""
from goldgate.results import read_log

def test_ask(f4):
    assert f4.question == "When does the slipway open?"
    assert f4.profile == "markdown"
    assert f4.ordinance_id == "slipway"
    assert f4.run in (1, 2)
    for name, value in {CASE!r}.items():
        assert getattr(f4.case, name) == value

    path = f4.record(f"At dawn, says run {{f4.run}}.", observed_login="clerk", notes={{"retries": 1}})

    assert path.is_file()
    assert read_log(path).run == f4.run
"""


@pytest.mark.parametrize("fields", [REQUIRED_FIELDS, REQUIRED_FIELDS | OPTIONAL_FIELDS], ids=["required", "all"])
def test_write_log_and_read_log(tmp_path, fields):
    path = write_log(tmp_path, **fields)
    log = read_log(path)

    assert path == tmp_path / "F4_results_case1_html_20250106_090000.md"
    assert log == Log(**fields)
    for name in (*REQUIRED_FIELDS, *OPTIONAL_FIELDS):
        assert getattr(log, name) == fields.get(name)
    assert log.inconclusive is False


def test_the_log_functions_take_paths_as_strings(tmp_path):
    path = write_log(str(tmp_path), **REQUIRED_FIELDS)

    assert read_log(str(path)) == Log(**REQUIRED_FIELDS)


def test_write_log_raises_value_error(tmp_path):
    with pytest.raises(ValueError):
        write_log(tmp_path, **REQUIRED_FIELDS | {"case_id": " "})

    assert list(tmp_path.iterdir()) == []


def test_read_log_raises_input_error(tmp_path):
    path = tmp_path / "notes.md"
    path.write_bytes(b"No log.\n")

    with pytest.raises(InputError) as raised:
        read_log(path)

    error = raised.value
    assert (error.path, error.line, error.column) == (str(path), 1, 1)
    assert isinstance(error.hint, str)
    assert error.path in error.message
    assert error.cause in error.message
    assert str(error) == error.message


def test_input_error_can_be_made_and_sent_between_processes():
    made = InputError("a.md", "is cut short", line=3, column=4, hint="Restore it.")

    error = pickle.loads(pickle.dumps(made))

    assert (error.path, error.line, error.column) == ("a.md", 3, 4)
    assert (error.cause, error.hint) == ("is cut short", "Restore it.")


def test_the_plugin_and_its_f4_fixture(repo):
    repo.write("conftest.py", 'pytest_plugins = ["goldgate.results.plugin"]\n')
    repo.write("f4_cases.yaml", {"cases": [CASE]})
    repo.write("test_ask.py", USERS_TEST)

    repo.ok(sys.executable, "-m", "pytest", "--profile=markdown", "--f4-runs=2")

    logs = [read_log(path) for path in repo.root.glob("f4_results/*")]
    assert sorted(log.raw_answer for log in logs) == ["At dawn, says run 1.", "At dawn, says run 2."]
    for log in logs:
        assert log.observed_hits == ["dawn"]
        assert log.stability_notes == {"retries": 1}
        assert log.execution_context["login_identity"]["observed"]["value"] == "clerk"


def test_python_m_goldgate(repo):
    repo.write("a.txt", "text\n")

    repo.ok(sys.executable, "-m", "goldgate", "freeze", "a.txt")
    refused = repo.run(sys.executable, "-m", "goldgate", "freeze", "missing.txt")

    assert list(json.loads(repo.read("golden.lock"))["files"]) == ["a.txt"]
    assert refused.returncode == 2
