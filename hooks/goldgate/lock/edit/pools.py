"""What a change of a pool means for its questions, and for the allowances that name them."""

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.filetypes import file_type, unpacked_name
from goldgate.core.git import Repo
from goldgate.lock.files.content import frozen_content
from goldgate.lock.hints import retire_command
from goldgate.lock.history.records import Records
from goldgate.lock.lockfile import LOCK, Entry, FrozenFile, Lock, QuestionAllowance, Retirement
from goldgate.lock.reader import parse_lock
from goldgate.pools.compare import Comparison, compare_questions
from goldgate.pools.load import frozen_questions, parse_frozen_pool, pool_bytes
from goldgate.pools.question import Fields, Question


def compare_with_frozen(
    repo: Repo, lock: Lock, old: FrozenFile, old_fields: Fields, questions: list[Question]
) -> Comparison | None:
    """None if this clone cannot read the pool as it was."""
    for path in Records(lock).moved_from(old.path):
        data = frozen_content(repo, old.at(path))
        if data is None:
            continue
        try:
            return compare_questions(frozen_questions(repo, data, old.path, old_fields), questions)
        except InputError:
            return None
    return None


def follow_corrections(lock: Lock, pool: str, comparison: Comparison, questions: list[Question]) -> None:
    """Tie the allowances of a question whose typo was corrected to its new text."""
    present = {question.sha256 for question in questions}
    corrected = {}
    for edit in comparison.changed:
        if edit.corrects_a_typo and edit.old.sha256 not in present:
            corrected[edit.old.sha256] = edit.new.sha256

    for position, allowance in enumerate(lock.allowed):
        if not isinstance(allowance, QuestionAllowance) or allowance.pool != pool:
            continue
        if new_text := corrected.get(allowance.question_sha256 or ""):
            lock.allowed[position] = allowance._replace(question_sha256=new_text)


def retired_pools(repo: Repo, lock: Lock, paths: set[str]) -> dict[str, Retirement]:
    """Those of these paths that were pools when they were last retired. Each record has its ``pool_fields``."""
    last = {}
    for retirement in sorted(lock.retired, key=lambda retirement: retirement.stamp):
        if retirement.path in paths and isinstance(retirement.subject, FrozenFile):
            last[retirement.path] = retirement

    from_version_1 = {path for path, retirement in last.items() if not retirement.stamp.step}
    for path, (file, fields) in _last_committed_pools(repo, from_version_1).items():
        last[path] = last[path]._replace(subject=file, pool_fields=fields)
    return {path: retirement for path, retirement in last.items() if retirement.pool_fields is not None}


def _last_committed_pools(repo: Repo, paths: set[str]) -> dict[str, tuple[FrozenFile, Fields]]:
    """A retirement of version 1 does not say whether it was a pool's. The last lock that held the path does."""
    pools = {}
    wanted = set(paths)
    for version in repo.versions([LOCK]) if wanted else ():
        try:
            files = parse_lock(repo.blob(version.oid)).files
        except InputError:
            continue
        for path in wanted & files.keys():
            if files[path].is_pool:
                pools[path] = (FrozenFile(path, files[path].sha256), files[path].fields)
        wanted -= files.keys()
        if not wanted:
            break
    return pools


def refuse_other_questions(repo: Repo, entry: Entry, name: str, old: str, new: str) -> None:
    """A pool's suffix says how it is read, so under another the same bytes may guard nothing."""
    if not entry.is_pool or file_type(unpacked_name(old)) is file_type(unpacked_name(new)):
        return
    data = pool_bytes(repo, name)
    readings = []
    for path in (old, new):
        try:
            readings.append([question.text for question in parse_frozen_pool(data, path, entry.fields).questions])
        except InputError:
            readings.append([])
    if readings[0] and readings[0] != readings[1]:
        hint = f"Keep its suffix. Or, if it is no longer in use: {retire_command(old)}"
        raise GoldgateError(f"as {new}, the pool would be read in another format, and give other questions", hint)
