"""Running Gate 1 in pytest, out of reach of the user's configuration, conftest files and plugins."""

import contextlib
import os
from collections.abc import Iterator

import pytest

from goldgate.core.errors import GoldgateError
from goldgate.entry import gate1
from goldgate.entry.facts import Facts, Failure


class _Recorder:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.finished: set[str] = set()
        self.failures: list[Failure] = []
        self.crash: BaseException | None = None

    @pytest.fixture
    def facts(self) -> Facts:
        return self._facts

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        fault = call.excinfo.value if call.excinfo else None
        if isinstance(fault, AssertionError) and fault.args and isinstance(fault.args[0], list):
            self.failures += fault.args[0]
        elif fault:
            self.crash = fault
        if call.when == "call":
            self.finished.add(item.name)


def run_gate1(facts: Facts) -> list[Failure]:
    folder = os.path.dirname(__file__)
    recorder = _Recorder(facts)
    isolation = [
        "-c",
        os.path.join(folder, "gate1.ini"),
        "--rootdir",
        folder,
        "--noconftest",
        "--import-mode=importlib",
    ]
    silence = ["-p", "no:cacheprovider", "-p", "no:terminal", "-p", "no:faulthandler", "--capture=no", "--assert=plain"]
    with _without_pytest_variables():
        status = pytest.main([gate1.__file__, *isolation, *silence], plugins=[recorder])
    if recorder.crash:
        raise recorder.crash
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if recorder.finished != {name for name in vars(gate1) if name.startswith("test_")}:
        raise GoldgateError(
            f"pytest did not run all of Gate 1 (exit status {int(status)})", "Reinstall goldgate[pytest]."
        )
    return recorder.failures


@contextlib.contextmanager
def _without_pytest_variables() -> Iterator[None]:
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    try:
        yield
    finally:
        del os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]
        os.environ.update(saved)
