"""Choosing the evaluation sets among the files that have questions. A wrong freeze costs more than a listed miss."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from rapidfuzz import fuzz, process

from goldgate.core import filetypes
from goldgate.core.filetypes import file_type
from goldgate.core.quoting import count
from goldgate.init.candidates import CODE, Candidate, Unreadable, read_candidates
from goldgate.init.loaders import Loaders
from goldgate.init.results import is_named_as_results
from goldgate.init.roles import judge
from goldgate.init.verdict import Role, Verdict, has_expectations, may_hold_a_run
from goldgate.init.words import path_says

_FEWEST_CASES = 3
_SAMPLE = 30
_SAME_QUESTION = 85
_SHARE_OF_A_COPY = 0.8
_SHARE_OF_A_BACKUP = 0.5


class Offer(NamedTuple):
    name: str
    size: str
    reason: str
    is_copy: bool = False
    """It is a backup or an export of another set."""


class Sets(NamedTuple):
    chosen: list[Offer]
    unsure: list[Offer]
    """Copies of the chosen ones included."""
    unreadable: list[Unreadable]
    roles: dict[str, Role]

    def with_role(self, role: Role) -> list[str]:
        return [name for name in self.roles if self.roles[name] is role]

    def is_results(self, name: str) -> bool:
        role = self.roles.get(name)
        return role is Role.RESULTS or (role is not Role.CORPUS and is_named_as_results(name))


def find_sets(root: str, tracked: list[str], names: list[str], pools: Collection[str]) -> Sets:
    """Look among ``names``. ``pools`` are those that are pools already, or will be for another reason."""
    found = read_candidates(root, list(dict.fromkeys([*names, *pools])))
    candidates = [file for file in found if isinstance(file, Candidate)]
    data_files = [file.name for file in candidates if file_type(file.name) not in CODE]
    loaders = Loaders(root, tracked, data_files)
    verdicts = _with_folders_of_cases({file.name: judge(file, loaders) for file in candidates})

    choice = _Choice([file for file in candidates if file.name in pools], has_a_set=bool(pools))
    for file in _in_order_of_preference(candidates, verdicts, loaders):
        if file.name not in pools:
            choice.consider(file, verdicts[file.name])

    roles = {name: verdict.role for name, verdict in verdicts.items()} | dict.fromkeys(choice.results, Role.RESULTS)
    unreadable = [file for file in found if isinstance(file, Unreadable) and file.name not in pools]
    return Sets(sorted(choice.chosen), choice.unsure + choice.copies, unreadable, roles)


class _Choice:
    """Takes the files in order of preference, and holds each against the sets so far."""

    def __init__(self, live: list[Candidate], has_a_set: bool) -> None:
        self._live = live
        self._has_a_set = has_a_set
        self.chosen: list[Offer] = []
        self.unsure: list[Offer] = []
        self.copies: list[Offer] = []
        self.results: list[str] = []

    def consider(self, file: Candidate, verdict: Verdict) -> None:
        offer = Offer(file.name, _size(file), verdict.reason)
        original = _original_of(file, self._live)
        if original and _is_a_run_of(file, original):
            self.results.append(file.name)
        elif original and not _is_a_set_of_its_own(file, verdict, original):
            self.copies.append(offer._replace(reason=f"a near copy of {original.name}", is_copy=True))
        elif self._has_a_set and _is_backup(file):
            self.copies.append(offer._replace(reason="its name says backup", is_copy=True))
        elif self._is_sure_enough(verdict):
            self.chosen.append(offer)
            self._live.append(file)
            self._has_a_set = True
        elif self._is_worth_listing(file, verdict):
            self.unsure.append(offer)

    def _is_sure_enough(self, verdict: Verdict) -> bool:
        return verdict.role is Role.SET or (verdict.role is Role.LIKELY and not self._has_a_set)

    def _is_worth_listing(self, file: Candidate, verdict: Verdict) -> bool:
        return not self._has_a_set or verdict.role is Role.LIKELY or file_type(file.name) not in CODE


def _is_a_run_of(file: Candidate, original: Candidate) -> bool:
    return file_type(file.name) not in CODE and may_hold_a_run(file) and not may_hold_a_run(original)


def _in_order_of_preference(
    candidates: list[Candidate], verdicts: dict[str, Verdict], loaders: Loaders
) -> list[Candidate]:
    offered = [file for file in candidates if verdicts[file.name].role in (Role.SET, Role.LIKELY, Role.UNSURE)]
    offered.sort(key=lambda file: _version(file.name), reverse=True)
    offered.sort(key=lambda file: _preference(file, verdicts[file.name], loaders))
    return offered


def _with_folders_of_cases(verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
    cases = [name for name, verdict in verdicts.items() if verdict.role is Role.CASE]
    sizes = Counter(map(posixpath.dirname, cases))
    in_a_set = [name for name in cases if sizes[posixpath.dirname(name)] >= _FEWEST_CASES]
    return verdicts | dict.fromkeys(in_a_set, Verdict(Role.SET, "its folder has one case in each file"))


def _preference(file: Candidate, verdict: Verdict, loaders: Loaders) -> tuple[int, ...]:
    """Of two files with the same questions, the earlier is the live one."""
    own, folders = path_says(file.name)
    return (
        _is_backup(file),
        verdict.role.value,
        file_type(file.name) in (*CODE, *filetypes.PROSE),
        not (own.evaluation or folders.evaluation),
        not loaders.is_loaded(file.name),
        not (file.has_answers or has_expectations(file)),
        -len(file.questions),
    )


def _version(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![A-Za-uw-z\d])\d{1,14}", name)]


def _is_backup(file: Candidate) -> bool:
    return any(says.backup for says in path_says(file.name))


def _is_a_set_of_its_own(file: Candidate, verdict: Verdict, original: Candidate) -> bool:
    """Two evaluations may share their questions. A backup or an export shares its name too."""
    shorter, longer = sorted((_first_words(file.name), _first_words(original.name)), key=len)
    is_named_as_a_set = verdict.role is Role.SET and path_says(file.name).name.a_set
    return is_named_as_a_set and not _is_backup(file) and not longer.startswith(shorter)


def _first_words(name: str) -> str:
    """Its base name, up to a version, a number or a suffix."""
    return re.split(r"[-_ ]?v?\d|\.| \(", posixpath.basename(name).lower(), maxsplit=1)[0]


def _original_of(file: Candidate, live: list[Candidate]) -> Candidate | None:
    """The live set that has most of its questions, perhaps with small edits."""
    sample = file.questions[:: len(file.questions) // _SAMPLE + 1]
    enough = len(sample) * (_SHARE_OF_A_BACKUP if _is_backup(file) else _SHARE_OF_A_COPY)
    for other in live:
        misses = 0
        for question in sample:
            misses += not _has(other.questions, question)
            if len(sample) - misses < enough:
                break
        else:
            return other
    return None


def _has(questions: list[str], question: str) -> bool:
    """Questions on one template are alike too, but differ in their numbers."""
    nearest = process.extractOne(question, questions, scorer=fuzz.ratio, score_cutoff=_SAME_QUESTION)
    return nearest is not None and re.findall(r"\d+", nearest[0]) == re.findall(r"\d+", question)


def _size(file: Candidate) -> str:
    size = count(len(file.questions), "question")
    if file.has_answers:
        size += " with answers"
    repeats = len(file.questions) - len(set(file.questions))
    return f"{size}, {repeats:,} of them repeated" if repeats else size
