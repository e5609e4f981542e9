"""golden-leak: no Golden question is used outside its pool."""

import os
from collections.abc import Sequence

from goldgate.core import filetypes
from goldgate.core.errors import GoldgateError
from goldgate.core.filetypes import file_type
from goldgate.core.findings import Finding, Place, Report
from goldgate.core.git import Repo
from goldgate.core.paths import is_under, relative
from goldgate.core.quoting import shell_word, shorten, show
from goldgate.leak.rules import GOLDEN_CONSUMED, GOLDEN_SIMILAR, LEAK_UNCHECKED, PARSE_ERROR
from goldgate.leak.scan import Skipped
from goldgate.leak.uses import Use, find_uses, on_disk
from goldgate.lock.lockfile import Lock


def check_leaks(repo: Repo, lock: Lock, arguments: Sequence[str], *, strict: bool = False) -> Report:
    """Search the files and folders that ``arguments`` name or, if there are none, all tracked files."""
    names = _named_files(repo, arguments) if arguments else None
    search = find_uses(repo, lock, names)

    findings = [_use_finding(use, strict) for use in search.uses]
    checked = 0
    for file in search.files:
        if file.skipped is None:
            checked += 1
        if file.error:
            findings.append(PARSE_ERROR.from_error(file.error))
        if file.skipped is Skipped.LFS_POINTER and file_type(file.name) in filetypes.DATA:
            message = "is a Git LFS pointer here, so its content was not searched"
            findings.append(LEAK_UNCHECKED.finding(Place(file.name), message, LEAK_UNCHECKED.remedy))
    return Report(checked, findings)


def _named_files(repo: Repo, arguments: Sequence[str]) -> list[str]:
    names = []
    folders = []
    for argument in arguments:
        if not os.path.lexists(argument):
            raise GoldgateError(f"{argument} does not exist")
        if os.path.isdir(argument):
            folders.append(relative(repo.root, argument))
        else:
            names.append(relative(repo.root, argument))

    if folders:
        not_ignored = repo.tracked() + repo.untracked()
        in_folders = [name for name in not_ignored if any(is_under(name, folder) for folder in folders)]
        names += on_disk(repo, in_folders)
    if not names:
        raise GoldgateError(f"there is no file to check in {', '.join(arguments[:3])}", "Ignored files are left out.")
    return names


def _use_finding(use: Use, strict: bool) -> Finding:
    question = use.question
    rule = GOLDEN_CONSUMED if use.is_copy else GOLDEN_SIMILAR
    verb = "uses" if use.is_copy else "is close to"
    label = f"{shorten(str(question.id), 40)} ({question.pool}:{question.line})"
    message = f"{verb} the Golden question {label}, {use.similarity:g}% similar: {show(question.text, 60)}"
    hint = f'Write a new question. If this file may use it: goldgate allow {shell_word(use.place.path)} --reason "why"'
    data = {
        "question": question.id,
        "pool": question.pool,
        "similarity": use.similarity,
        "pool_line": question.line,
    }
    return rule.finding(use.place, message, hint, data, strict=strict)
