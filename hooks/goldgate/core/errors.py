"""The errors that goldgate expects, and reports without a traceback."""


class GoldgateError(Exception):
    """The command cannot do its job. The command line turns this into exit status 2."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class InputError(GoldgateError):
    """One file cannot be read or parsed. A check makes a finding of it and goes on to the next file."""

    def __init__(
        self, path: str, cause: str, line: int | None = None, column: int | None = None, hint: str | None = None
    ) -> None:
        super().__init__(f"{where(path, line, column)}: {cause}", hint)
        self.path = path
        self.cause = cause
        self.line = line
        self.column = column

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.path, self.cause, self.line, self.column, self.hint)


def where(path: str, line: int | None = None, column: int | None = None) -> str:
    """Spell a place as ``path:line:column``, as far as it is known."""
    return ":".join(str(part) for part in (path, line, column) if part is not None)


def unreadable(path: str, error: OSError) -> InputError:
    return InputError(path, f"cannot be read: {error.strerror or error}", hint="Check the path and its permissions.")
