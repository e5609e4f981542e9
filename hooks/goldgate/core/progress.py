"""What the running check is busy with. Checks only announce it; the command line decides whether to show it."""

_current = ("working", 0, 0)


def announce(activity: str, done: int = 0, total: int = 0) -> None:
    global _current  # noqa: PLW0603
    _current = activity, done, total


def current() -> str:
    activity, done, total = _current
    if not total:
        return activity
    return f"{activity} {100 * done // total}%"
