"""Gate 0: the user's own smoke test."""

import subprocess

from goldgate.core.findings import Finding
from goldgate.core.quoting import show
from goldgate.entry.rules import NO_PLACE, SMOKE_TEST_FAILED


def run_gate0(command: str) -> list[Finding]:
    """Run it as typed, in the user's shell, folder and environment. Its output is not touched."""
    status = subprocess.run(command, shell=True, check=False).returncode
    if status == 0:
        return []
    # The command is not repeated: it may hold a password, and this message goes into an artifact.
    message = f"the smoke test ended with status {status}, so Gate 1 did not run"
    return [SMOKE_TEST_FAILED.finding(NO_PLACE, message)]


def check_gate0_result(result: str) -> list[Finding]:
    """``result`` is how the CI job that ran the smoke test ended."""
    if result == "success":
        return []
    message = f"the smoke test's job ended as {show(result)}, so Gate 1 did not run"
    return [SMOKE_TEST_FAILED.finding(NO_PLACE, message)]
