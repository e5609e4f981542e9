"""``--f4-profile`` and ``--profile``, either of which the project or another plugin may own already."""

import argparse
from collections.abc import Sequence
from typing import Any

import pytest

_FLAGS = ("--f4-profile", "--profile")
"""The first wins."""

_TYPED = pytest.StashKey[list[str]]()


def accept_profile_flags(config: pytest.Config, parser: pytest.Parser, group: pytest.OptionGroup) -> None:
    """Add each flag that is typed and that nobody owns.

    Adding a flag twice crashes pytest, and its owner may be loaded after us. No hook runs between the last conftest
    and the parsing, so ``parse`` is wrapped for that one call.
    """
    original_parse = parser.parse

    def parse(arguments: Sequence[str], **options: Any) -> argparse.Namespace:
        parser.parse = original_parse  # type: ignore[method-assign]
        _, unknown = parser.parse_known_and_unknown_args(arguments)
        for flag in _flags_among(unknown):
            group.addoption(flag, dest="f4_profile", metavar="NAME")
        config.stash[_TYPED] = _flags_among([*arguments, *unknown])
        return original_parse(arguments, **options)

    parser.parse = parse  # type: ignore[method-assign, assignment]


def typed_profile(config: pytest.Config) -> str | None:
    """The name that follows one of the flags, whoever owns it. Its owner's default does not count."""
    for flag in config.stash.get(_TYPED, []):
        value = config.getoption(flag)
        if isinstance(value, str):  # A profiler's --profile is a switch.
            return value
    return None


def _flags_among(arguments: Sequence[str]) -> list[str]:
    names = {str(argument).partition("=")[0] for argument in arguments}
    return [flag for flag in _FLAGS if flag in names]
