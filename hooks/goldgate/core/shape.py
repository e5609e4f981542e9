"""Checking the shape of our own small formats by hand: importing a validator would cost more than the hook."""

from collections.abc import Sequence
from typing import Any

from goldgate.core.document import Document, Keys
from goldgate.core.errors import InputError
from goldgate.core.quoting import did_you_mean, show

_KINDS = {dict: "an object", list: "an array", str: "a string", bool: "true or false", float: "a number"}


class Shape:
    def __init__(self, document: Document, hint: str) -> None:
        self.document = document
        self._hint = hint

    def fault(self, keys: Keys, cause: str, *, key: bool = False, hint: str | None = None) -> InputError:
        return self.document.place(keys, key=key).fault(cause, hint or self._hint)

    def typed(self, value: Any, kind: type, keys: Keys) -> Any:
        """Return ``value`` if it is of that kind. ``float`` stands for any number."""
        if type(value) is not kind and not (kind is float and type(value) is int):
            raise self.fault(keys, f"expected {_KINDS[kind]}, found {show(value)}")
        return value

    def fields(self, value: Any, keys: Keys, names: Sequence[str], required: int = 0) -> Any:
        """Return ``value`` if it has the first ``required`` of ``names``, and no key beyond ``names``."""
        for name in self.typed(value, dict, keys):
            if name not in names:
                raise self.fault((*keys, name), f"unknown key {show(name)}{did_you_mean(name, names)}", key=True)
        for name in names[:required]:
            if name not in value:
                raise self.fault(keys, f"the key {show(name)} is missing")
        return value
