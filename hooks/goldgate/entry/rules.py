"""The rules of the entry gate. Those for the shape of a run are f4-schema's, in ``runs/rules.py``."""

from goldgate.core.findings import Place, Rule

_MANUAL = "entry.md#what-fails-it"

NO_PLACE = Place("")
"""The place of a finding that is about no file."""

SMOKE_TEST_FAILED = Rule(
    id="GATE-0",
    severity="error",
    summary="The smoke test failed, so Gate 1 did not run.",
    remedy="See the smoke test's own output.",
    manual=_MANUAL,
)
INPUT_INVALID = Rule(
    id="MUST-1",
    severity="error",
    summary="A required input is missing or blank, or RUN_MODE is not collect-only.",
    remedy="Give it, in the environment or as an option.",
    manual=_MANUAL,
)
CONDITION_UNSTATED = Rule(
    id="MUST-2",
    severity="error",
    summary="The profile, knowledge_source_id or test_run_id of a run is neither recorded nor an input.",
    remedy="Record it in the execution context, or give it as an input.",
    manual=_MANUAL,
)
POOL_CHANGED = Rule(
    id="G-01",
    severity="error",
    summary="A question pool does not match the lock, or the lock cannot be trusted.",
    remedy="Run `golden-lock`, and follow its message.",
    manual=_MANUAL,
)
FROZEN_FILE_CHANGED = Rule(
    id="G-02",
    severity="error",
    summary="A frozen file other than a pool does not match the lock, or the lock cannot be trusted.",
    remedy="Run `golden-lock`, and follow its message.",
    manual=_MANUAL,
)
QUESTION_CONSUMED = Rule(
    id="G-03",
    severity="error",
    summary="A Golden question is in the raw evidence, or there is no pool to compare it with.",
    remedy="Ask a new question. If no pool is marked, mark one with `goldgate freeze --questions`.",
    manual=_MANUAL,
)
