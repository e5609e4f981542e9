"""Today's code on what release a9de4cd wrote. Only commands and public names are used here. See README.md."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from goldgate.results import read_log
from support import Repo

FIXTURES = Path(__file__).parent / "v1"
OUTPUTS = sorted(path.stem for path in FIXTURES.glob("outputs/*.json"))
GATES = sorted(path.parent.name for path in FIXTURES.glob("gate/*/run.json"))
LOG_FIELDS = yaml.safe_load((FIXTURES / "log_fields.yaml").read_bytes())

WORDING = {"message", "hint", "notes"}


def load(path):
    return json.loads(path.read_bytes())


def json_type(value):
    """JSON has one kind of number, and true is not one."""
    return float if type(value) is int else type(value)


def may_vary(parent, key):
    """Whether only the type of this value is promised."""
    if key in WORDING:
        return True
    # This counts the bypasses in the month in which the test runs.
    return key == "count" and "waived" in parent


def differences(released, today, where="$"):
    """Yield what a program that was written against the released JSON would miss. New keys are no difference."""
    if json_type(released) is not json_type(today):
        yield f"{where}: was {released!r}, is {today!r}"
    elif isinstance(released, dict):
        yield from object_differences(released, today, where)
    elif isinstance(released, list):
        yield from array_differences(released, today, where)
    elif released != today:
        yield f"{where}: was {released!r}, is {today!r}"


def object_differences(released, today, where):
    for key, value in released.items():
        if key not in today:
            yield f"{where}.{key}: is gone"
        elif not may_vary(released, key):
            yield from differences(value, today[key], f"{where}.{key}")
        elif json_type(value) is not json_type(today[key]):
            yield f"{where}.{key}: was {value!r}, is {today[key]!r}"


def array_differences(released, today, where):
    if len(released) != len(today):
        yield f"{where}: had {len(released)} items, has {len(today)}: {today!r}"
        return
    for index, (released_item, item) in enumerate(zip(released, today, strict=True)):
        # The report gives one message for each log that it could not read.
        if where == "$.unread" and isinstance(item, str):
            continue
        yield from differences(released_item, item, f"{where}[{index}]")


def load_artifact(path):
    """The gate promises no order of its failures."""
    artifact = load(path)
    if "failed" in artifact:
        artifact["failed"].sort(key=lambda failure: (failure["id"], failure["path"] or "", failure["line"] or 0))
    return artifact


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The repository, to be cloned."""
    repo = Repo(tmp_path_factory.mktemp("released"))
    # As bytes: a text pipe would change the line endings on Windows.
    stream = (FIXTURES / "repository.fast-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.root, input=stream, check=True)
    return repo


@pytest.fixture
def main_branch(stored, tmp_path):
    return stored.clone(tmp_path / "clone")


def lock_records(repo):
    """Every record in the lock, each with the name of its section."""
    lock = json.loads(repo.read("golden.lock"))
    records = []
    for section in ("files", "sets"):
        records += [{"section": section, "path": path, **fields} for path, fields in lock[section].items()]
    for section in ("moved", "retired", "allowed"):
        records += [{"section": section, **fields} for fields in lock[section]]
    return records


def lost_records(stored_records, repo):
    """The stored records that the lock no longer holds. A record may gain keys."""
    records = lock_records(repo)
    lost = []
    for stored_record in stored_records:
        if not any(stored_record.items() <= record.items() for record in records):
            lost.append(stored_record)
    return lost


def test_no_fixture_has_gone():
    assert (len(OUTPUTS), len(GATES), len(LOG_FIELDS)) == (22, 4, 9)


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_command_gives_the_released_verdict_and_json(stored, tmp_path, name):
    released = load(FIXTURES / "outputs" / f"{name}.json")
    clone = stored.clone(tmp_path / "clone", *released["clone"].split())
    clone.copy_in(FIXTURES / "logs", "logs")

    result = clone.run(*released["command"].split())

    assert result.returncode == released["status"], result.output
    assert list(differences(released["output"], json.loads(result.stdout))) == []


@pytest.mark.parametrize("name", GATES)
def test_the_gate_gives_the_released_verdict_and_artifacts(stored, tmp_path, name):
    folder = FIXTURES / "gate" / name
    released = load(folder / "run.json")
    clone = stored.clone(tmp_path / "clone", *released["clone"].split())

    result = clone.run(*released["command"])

    assert result.returncode == released["status"], result.output
    assert result.stdout.splitlines()[-1] == released["last_line"]
    for artifact in ("entry_result.json", "execution_context.json", "raw_evidence.json"):
        recorded = load_artifact(folder / "artifacts" / artifact)
        today = load_artifact(clone.root / "artifacts" / artifact)
        assert list(differences(recorded, today, artifact)) == []


@pytest.mark.parametrize("name", LOG_FIELDS)
def test_a_log_is_read_whole(name):
    log = read_log(FIXTURES / "logs" / name)

    fields = {field: getattr(log, field) for field in LOG_FIELDS[name]}
    fields["timestamp"] = log.timestamp.isoformat()

    assert fields == LOG_FIELDS[name]


def test_the_plugin_reads_the_cases_file(main_branch):
    main_branch.write("conftest.py", 'pytest_plugins = ["goldgate.results.plugin"]\n')
    main_branch.write("test_ask.py", "def test_ask(f4):\n    f4.record('予約は無料です。')\n")

    main_branch.ok("pytest", "--f4-runs=1")

    [path] = main_branch.root.glob("f4_results/*")
    log = read_log(path)
    assert (log.case_id, log.ordinance_id) == ("case1", "lighthouse")
    assert log.question == "灯台の見学には何が必要ですか。"
    assert log.evidence_terms == ["予約", "○○の同伴"]
    assert log.hallucination_flags == {"無料": True}


def test_the_commands_that_write_the_lock_keep_every_record(main_branch):
    stored_records = lock_records(main_branch)
    main_branch.write("new.txt", "new\n")
    commands = [
        ["freeze", "new.txt"],
        ["move", "new.txt", "newer.txt"],
        ["retire", "newer.txt", "--reason", "a trial"],
        ["allow", "notes/*", "--reason", "a trial"],
        ["allow", "--remove", "notes/*"],
    ]

    for command in commands:
        main_branch.ok("goldgate", *command)
        assert lost_records(stored_records, main_branch) == [], command

    main_branch.commit()
    assert main_branch.rules("golden-lock", "--require-history") == []
    assert main_branch.rules("golden-leak") == []


@pytest.mark.parametrize(
    ("pool", "first_record", "new_record"),
    [
        ("golden/english.jsonl", '{"question"', '{"question": "Is there a slipway for dinghies at the south quay?"}'),
        ("golden/質問集.md", "- **Q1.**", "- **Q1.** 灯台を見学するには、何日前までに申し込む必要がありますか。"),
    ],
)
def test_amend_keeps_each_allowance_on_its_own_question(main_branch, pool, first_record, new_record):
    main_branch.write(pool, main_branch.read(pool).replace(first_record, f"{new_record}\n{first_record}", 1))

    assert "`rev`" in main_branch.ok("goldgate", "amend", pool, "--reason", "a new first question").stdout

    main_branch.commit()
    assert main_branch.rules("golden-lock", "--require-history") == []
    assert main_branch.rules("golden-leak") == []
    assert "(stale)" not in main_branch.ok("goldgate", "status", "--all").stdout
    allowed_files = {record["path"] for record in lock_records(main_branch) if record.get("pool") == pool}
    assert allowed_files
    for path in allowed_files:
        main_branch.write(path, f"{main_branch.read(path)}\n{new_record}\n")
        assert main_branch.rules("golden-leak", path) == ["golden-consumed"]


def test_a_deleted_lock_is_restored_from_the_stored_history(main_branch):
    stored_records = lock_records(main_branch)
    main_branch.git("switch", "lock-deleted")

    main_branch.ok("goldgate", "freeze", "--restore")

    assert lost_records(stored_records, main_branch) == []
    assert main_branch.rules("golden-lock") == []


def test_status_shows_the_lock_and_the_policy(main_branch):
    frozen = ["golden/質問集.md", "golden/english.jsonl", "golden/survey.csv", "golden/corpus", "golden/grading.md"]
    retired = ["golden/notes.txt", "golden/corpus/dues.md", "golden/drafts", "the scale is too coarse"]
    allowed = ["reports/**/*.md", "smoke.txt", "凍結前からの利用"]
    audited = ["triage", "explore-wide", "evals/a.prompty"]

    shown = main_branch.ok("goldgate", "status", "--all").stdout

    for text in (*frozen, *retired, *allowed, *audited):
        assert text in shown
    assert "(stale)" not in shown


FINDING = {"rule": "golden-consumed", "line": 1, "message": "uses it", "data": {"question": 2}}


@pytest.mark.parametrize(
    ("findings", "compatible"),
    [
        pytest.param([FINDING | {"help": "a link"}], True, id="new key"),
        pytest.param([FINDING | {"message": "copies it"}], True, id="new wording"),
        pytest.param([FINDING | {"message": None}], False, id="wording of another type"),
        pytest.param([FINDING | {"line": 2}], False, id="other value"),
        pytest.param([FINDING | {"line": True}], False, id="true for 1"),
        pytest.param([FINDING | {"data": {"question": "2"}}], False, id="string for a number"),
        pytest.param([FINDING | {"data": {}}], False, id="lost key"),
        pytest.param([FINDING, FINDING], False, id="new finding"),
        pytest.param([], False, id="lost finding"),
    ],
)
def test_what_the_comparison_lets_through(findings, compatible):
    found = list(differences({"findings": [FINDING]}, {"findings": findings}))
    assert (found == []) == compatible
