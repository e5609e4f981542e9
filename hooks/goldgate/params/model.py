"""Parameters as they were found, whatever the format of their file."""

from typing import Any, NamedTuple

from goldgate.core.findings import Place


class Param(NamedTuple):
    value: Any
    place: Place
    """Where the value stands: for an inherited one, in the parent file."""
    unresolved: bool = False
    """The value is a template or is computed, so it is known only at run time."""


class ParamSet(NamedTuple):
    """The parameters of one model call."""

    name: str
    """What messages call it: a gate's name, or the file with the provider or service in it."""
    place: Place
    params: dict[str, Param]
    """By common name (``temperature``, ``max_tokens`` …); any other key under its own."""
    format: str
    advice: tuple[tuple[str, str], ...] = ()
    """For a parameter that is absent, what to tell the user, such as that the format has no seed."""
    open_ended: bool = False
    """More parameters may come at run time, so an absent one is unresolved and not null."""
