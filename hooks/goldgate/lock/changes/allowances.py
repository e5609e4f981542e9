"""The allowances that were given or taken back between two versions of the lock."""

from collections.abc import Mapping

from goldgate.core.paths import is_under
from goldgate.lock.changes.change import Change, Kind
from goldgate.lock.lockfile import Allowance, GlobAllowance, Lock, Move, QuestionAllowance


def allowance_changes(old: Lock, new: Lock, moves: list[Move], paths_now: Mapping[str, str]) -> list[Change]:
    """One that has only followed a move, a corrected typo or the upgrade from version 1 is the same allowance."""
    given = set(new.allowed) - set(old.allowed)
    taken_back = set(old.allowed) - set(new.allowed)
    renamed_folders = {_renamed_part(move) for move in moves}

    by_label: dict[Allowance, list[Allowance]] = {}
    for allowance in sorted(given, key=repr):
        by_label.setdefault(_without_text(allowance), []).append(allowance)
    for allowance in sorted(taken_back, key=repr):
        for moved in _where_it_may_be_now(allowance, renamed_folders, paths_now):
            successors = [other for other in by_label.get(_without_text(moved), ()) if other in given]
            if same := _same_question(allowance, moved, successors, old, new):
                given.difference_update(same)
                taken_back.discard(allowance)
                break

    changes = [_change("allowed", allowance) for allowance in sorted(given, key=repr)]
    return changes + [_change("disallowed", allowance) for allowance in sorted(taken_back, key=repr)]


def _without_text(allowance: Allowance) -> Allowance:
    return allowance._replace(question_sha256=None) if isinstance(allowance, QuestionAllowance) else allowance


def _renamed_part(move: Move) -> tuple[str, str]:
    """``evals`` and ``tests/evals``, for a move from ``evals/a/q.csv`` to ``tests/evals/a/q.csv``."""
    source = move.path.split("/")
    target = move.to.split("/")
    while len(source) > 1 and len(target) > 1 and source[-1] == target[-1]:
        source.pop()
        target.pop()
    return "/".join(source), "/".join(target)


def _where_it_may_be_now(
    allowance: Allowance, renamed_folders: set[tuple[str, str]], paths_now: Mapping[str, str]
) -> list[Allowance]:
    paths = [allowance.path]
    for source, target in sorted(renamed_folders):
        rest = allowance.path[len(source) :]
        # An allowance for a whole folder may cover much more in another, so a reviewer has to see it.
        is_for_all_of_it = isinstance(allowance, GlobAllowance) and (not rest or rest.startswith("/*"))
        if is_under(allowance.path, source) and not is_for_all_of_it:
            paths.append(target + rest)
    if isinstance(allowance, GlobAllowance):
        return [allowance._replace(path=path) for path in paths]
    return [allowance._replace(path=path, pool=paths_now.get(allowance.pool, allowance.pool)) for path in paths]


def _same_question(
    before: Allowance, moved: Allowance, successors: list[Allowance], old: Lock, new: Lock
) -> list[Allowance]:
    """Those of the allowances with its path, id and reason that are for its question."""
    if moved in successors:
        return [moved]
    if not isinstance(before, QuestionAllowance) or not isinstance(moved, QuestionAllowance):
        return []
    if before.question_sha256 is None:
        return successors
    old_entry = old.files.get(before.pool)
    new_entry = new.files.get(moved.pool)
    return successors[:1] if old_entry and new_entry and old_entry.sha256 != new_entry.sha256 else []


def _change(kind: Kind, allowance: Allowance) -> Change:
    is_given = kind == "allowed"
    may = "may now" if is_given else "may no longer"
    if isinstance(allowance, GlobAllowance):
        return Change(kind, allowance.path, allowance.reason, f"{may} use any question", {}, weakens=is_given)
    summary = f"{may} use question {allowance.question} of {allowance.pool}"
    data = {"pool": allowance.pool, "question": allowance.question}
    return Change(kind, allowance.path, allowance.reason, summary, data, weakens=is_given)
