"""The pytest plugin. Opt in with ``pytest_plugins = ["goldgate.results.plugin"]``, and use the ``f4`` fixture."""

import argparse
import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from goldgate.core.errors import GoldgateError
from goldgate.core.paths import relative
from goldgate.results.cases import Case, load_cases
from goldgate.results.fixture import Asking
from goldgate.results.guard import refuse_golden_questions
from goldgate.results.settings import Settings, resolve

_OPTIONS = {
    "cases": ("f4_cases.yaml", "the cases file"),
    "out": ("f4_results", "the folder for the logs"),
    "env": ("env.yaml", "the file with the profile and the login"),
    "runs": ("3", "how often each case is asked"),
}


class _Plan(NamedTuple):
    cases: list[Case]
    runs: int
    settings: Settings
    folder: Path


_PLAN = pytest.StashKey[_Plan]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("goldgate", "F4 logs")
    group.addoption("--f4-profile", metavar="NAME", help="the profile; also --profile, unless another plugin has it")
    for name, (default, purpose) in _OPTIONS.items():
        group.addoption(f"--f4-{name}", metavar=name.upper(), help=f"{purpose} (default: {default})")
        parser.addini(f"f4_{name}", purpose, default=default)
    parse = parser.parse

    def parse_with_profile(*arguments: Any, **options: Any) -> argparse.Namespace:
        # pytest has no hook between loading the last plugin and parsing, which is when we know if the name is free.
        parser.parse = parse  # type: ignore[method-assign]
        if _is_free(parser, "--profile"):
            group.addoption("--profile", dest="f4_profile", metavar="NAME", help="the same as --f4-profile")
        return parse(*arguments, **options)

    parser.parse = parse_with_profile  # type: ignore[method-assign]


def _is_free(parser: pytest.Parser, option: str) -> bool:
    with contextlib.suppress(pytest.UsageError):
        return option in parser.parse_known_and_unknown_args([option])[1]
    return False


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "f4" not in metafunc.fixturenames:
        return
    problem = None
    try:
        plan = _plan(metafunc.config)
    except GoldgateError as fault:
        problem = f"goldgate: {fault.message}\n{fault.hint or ''}"
    if problem:
        pytest.fail(problem, pytrace=False)
    turns = [(case, run) for case in plan.cases for run in range(1, plan.runs + 1)]
    metafunc.parametrize("f4", turns, indirect=True, ids=[f"{case.id}-run{run}" for case, run in turns])


@pytest.fixture
def f4(request: pytest.FixtureRequest) -> Iterator[Asking]:
    """One run of one case: ask ``f4.question`` under ``f4.profile``, then call ``f4.record(answer)``."""
    plan = _plan(request.config)
    case, run = request.param
    asking = Asking(case, run, plan.settings, plan.folder)
    yield asking
    if asking.log is None:
        asking.record(None, notes={"inconclusive": "the test ended without recording an answer"})


def _plan(config: pytest.Config) -> _Plan:
    if _PLAN not in config.stash:
        root, cases_file, env_file = str(config.rootpath), _path(config, "cases"), _path(config, "env")
        runs = str(config.getoption("f4_runs", None) or config.getini("f4_runs"))
        profile = config.getoption("f4_profile", None)
        if not runs.isdecimal() or int(runs) < 1:
            raise GoldgateError(f"f4_runs must be a whole number from 1, not {runs}")
        if profile is not None and not profile.strip():
            raise GoldgateError("the profile is blank")
        if config.getoption("f4_env", None) and not env_file.exists():
            raise GoldgateError(f"{env_file} does not exist")
        cases = load_cases(str(cases_file), relative(root, str(cases_file)))
        refuse_golden_questions(cases_file, config.rootpath)
        settings = resolve(profile, str(env_file), relative(root, str(env_file)))
        config.stash[_PLAN] = _Plan(cases, int(runs), settings, _path(config, "out"))
    return config.stash[_PLAN]


def _path(config: pytest.Config, name: str) -> Path:
    """A flag counts from where pytest was started; a setting or a default, from its root."""
    given: str | None = config.getoption(f"f4_{name}", None)
    return config.invocation_params.dir / given if given else config.rootpath / str(config.getini(f"f4_{name}"))
