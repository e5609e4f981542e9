"""The errors that goldgate expects, and reports without a traceback."""

from collections.abc import Sequence

from goldgate.core.longpaths import is_too_long


class GoldgateError(Exception):
    """The command cannot do its job. The command line turns this into exit status 2."""

    details: Sequence[str] = ()
    """Lines to print between the message and the hint."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class InputError(GoldgateError):
    """One file cannot be read or parsed. A check makes a finding of it and goes on to the next file."""

    def __init__(
        self,
        path: str,
        cause: str,
        line: int | None = None,
        column: int | None = None,
        hint: str | None = None,
    ) -> None:
        super().__init__(f"{format_place(path, line, column)}: {cause}", hint)
        self.path = path
        self.cause = cause
        self.line = line
        self.column = column

    def __reduce__(self) -> tuple[object, ...]:
        """Let a worker process send the error back."""
        return type(self), (self.path, self.cause, self.line, self.column, self.hint)


def format_place(path: str, line: int | None = None, column: int | None = None) -> str:
    """Write ``path:line:column``, as far as it is known."""
    known = [str(part) for part in (path, line, column) if part is not None]
    return ":".join(known)


def unreadable(path: str, error: OSError) -> InputError:
    cause = f"cannot be read: {error.strerror or error}"
    if is_too_long(error):
        hint = "Shorten it. On Windows, enable long paths instead, and set git's core.longpaths."
        return InputError(path, "cannot be read: its path is too long for this system", hint=hint)
    return InputError(path, cause, hint="Check the path and its permissions.")
