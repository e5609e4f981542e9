"""The profile and the configured login, from the command line and ``env.yaml``. Nothing else in it is looked at."""

import os
import re
from typing import NamedTuple

from goldgate.core import limits
from goldgate.core.document import value_at
from goldgate.core.text import read_text
from goldgate.core.yamldoc import YamlDocument, parse_yaml

DEFAULT_PROFILE = "html"


class Settings(NamedTuple):
    profile: str
    profile_source: str
    username: str | None


def resolve(profile: str | None, env_file: str, path: str) -> Settings:
    text = read_text(env_file, path, limits.YAML_BYTES) if os.path.lexists(env_file) else ""
    env = parse_yaml(text, path, tolerate_repeats=True)
    source = "cli"
    if profile is None:
        profile, source = _setting(env, ("profile",), needed=True), "env.yaml"
    if profile is None:
        profile, source = DEFAULT_PROFILE, "default"
    # In many files the profiles are networks and not kinds of knowledge; then the file's own choice is the login.
    entry = profile if value_at(env.value, ("profiles", profile)) else _setting(env, ("profile",))
    username = _setting(env, ("profiles", entry, "username")) if entry else None
    return Settings(profile, source, username or _setting(env, ("username",)))


def _setting(env: YamlDocument, keys: tuple[str, ...], needed: bool = False) -> str | None:
    """A value with its ``${VARIABLES}`` filled in. Doubt about it is an error only where it is ``needed``."""
    if needed and keys in env.repeated:
        raise env.place(keys, key=True).error(
            f"{keys[-1]} is given twice, with different values", "Keep one of the two."
        )
    value = value_at(env.value, keys)
    if value is None or isinstance(value, dict | list):
        return None
    unset = []

    def fill(match: re.Match[str]) -> str:
        secret = re.search("PASS|PWD|SECRET|TOKEN|KEY|CREDENTIAL", match[1], re.IGNORECASE)
        filled = None if secret else os.environ.get(match[1]) or match[2]
        if filled is None:
            unset.append(match[1])
        return filled or ""

    text = re.sub(r"\$\{(\w+)(?::?-([^}]*))?\}", fill, str(value)).strip()
    if unset and needed:
        raise env.place(keys, key=True).error(
            f"{keys[-1]} needs the variable {unset[0]}", "Set it, or pass --f4-profile."
        )
    return None if unset else text or None
