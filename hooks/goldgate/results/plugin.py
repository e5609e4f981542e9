"""The pytest plugin. Opt in with ``pytest_plugins = ["goldgate.results.plugin"]``, and use the ``f4`` fixture."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

import pytest

from goldgate.core.errors import GoldgateError
from goldgate.core.git import Repo
from goldgate.core.paths import relative
from goldgate.results.cases import Case, load_cases
from goldgate.results.fixture import F4Fixture
from goldgate.results.guard import find_root_with_lock, refuse_golden_questions
from goldgate.results.profile_flags import accept_profile_flags, typed_profile
from goldgate.results.settings import Settings, load_settings


class _Option(NamedTuple):
    """Both the flag ``--f4-NAME`` and the setting ``f4_NAME``."""

    name: str
    default: str
    purpose: str


_OPTIONS = (
    _Option("cases", "f4_cases.yaml", "the cases file"),
    _Option("out", "f4_results", "the folder for the logs"),
    _Option("env", "env.yaml", "the file with the profile and the login"),
    _Option("runs", "3", "how often each case is asked"),
)


class _Plan(NamedTuple):
    cases: list[Case]
    runs: int
    settings: Settings
    folder: Path


class _CaseRun(NamedTuple):
    """The parameter of one test."""

    case: Case
    run: int


_PLAN = pytest.StashKey[_Plan]()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    group = parser.getgroup("goldgate", "F4 logs (name the profile with --profile=NAME or --f4-profile=NAME)")
    for name, default, purpose in _OPTIONS:
        group.addoption(f"--f4-{name}", metavar=name.upper(), help=f"{purpose} (default: {default})")
        parser.addini(f"f4_{name}", purpose, default=default)
    config = cast(pytest.Config, pluginmanager.get_plugin("pytestconfig"))
    accept_profile_flags(config, parser, group)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "f4" not in metafunc.fixturenames:
        return
    plan = _plan_or_fail(metafunc.config)
    case_runs = []
    for case in plan.cases:
        for run in range(1, plan.runs + 1):
            case_runs.append(_CaseRun(case, run))
    ids = [f"{case.id}-run{run}" for case, run in case_runs]
    metafunc.parametrize("f4", case_runs, indirect=True, ids=ids)


@pytest.fixture
def f4(request: pytest.FixtureRequest) -> Iterator[F4Fixture]:
    """One run of one case: ask ``f4.question`` under ``f4.profile``, then call ``f4.record(answer)``."""
    plan = _plan(request.config)
    case, run = request.param
    fixture = F4Fixture(case, run, plan.settings, plan.folder)
    yield fixture
    if fixture.log is None:
        fixture.record(None, notes={"inconclusive": "the test ended without recording an answer"})


def _plan_or_fail(config: pytest.Config) -> _Plan:
    try:
        return _plan(config)
    except GoldgateError as error:
        message = f"goldgate: {error.message}\n{error.hint or ''}"
    # Inside the handler, pytest would print the error a second time, as the context of its own.
    pytest.fail(message, pytrace=False)


def _plan(config: pytest.Config) -> _Plan:
    if _PLAN not in config.stash:
        config.stash[_PLAN] = _make_plan(config)
    return config.stash[_PLAN]


def _make_plan(config: pytest.Config) -> _Plan:
    runs = _runs(config)
    profile = typed_profile(config)
    if profile is not None and not profile.strip():
        raise GoldgateError("the profile is blank")
    env_file = _location(config, "f4_env")
    if config.getoption("f4_env", None) and not env_file.exists():
        raise GoldgateError(f"{env_file} does not exist")

    cases_file = _location(config, "f4_cases")
    cases = load_cases(str(cases_file), _path(config, cases_file))
    if root := find_root_with_lock(cases_file.parent, config.rootpath):
        refuse_golden_questions(Repo(str(root)), root, cases_file)

    settings = load_settings(profile, str(env_file), _path(config, env_file), os.environ)
    return _Plan(cases, runs, settings, _location(config, "f4_out"))


def _runs(config: pytest.Config) -> int:
    runs = str(config.getoption("f4_runs", None) or config.getini("f4_runs"))
    if not runs.isdecimal() or int(runs) < 1:
        raise GoldgateError(f"f4_runs must be a whole number from 1, not {runs}")
    return int(runs)


def _location(config: pytest.Config, option: str) -> Path:
    """The file or folder that an option names.

    A flag is relative to where pytest was started. A setting or a default is relative to pytest's root.
    """
    flag_value: str | None = config.getoption(option, None)
    if flag_value:
        return config.invocation_params.dir / flag_value
    return config.rootpath / str(config.getini(option))


def _path(config: pytest.Config, file: Path) -> str:
    """What messages call a file."""
    return relative(str(config.rootpath), str(file))
