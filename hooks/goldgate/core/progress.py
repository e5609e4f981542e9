"""What the running check is busy with. Checks only announce it; the command line decides whether to show it."""

_now: list[tuple[str, int, int]] = [("working", 0, 0)]


def announce(activity: str, done: int = 0, total: int = 0) -> None:
    _now[0] = activity, done, total


def current() -> str:
    activity, done, total = _now[0]
    return f"{activity} {100 * done // total}%" if total else activity
