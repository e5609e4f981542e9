"""Logs grouped by case and profile, and the figures of a group, by string match only."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from statistics import mean

from goldgate.results.cases import Case
from goldgate.results.log import Log
from goldgate.results.report.logs import NamedLog
from goldgate.results.report.structure import MEASURES, Span, measure_structure, varies_widely
from goldgate.results.terms import hits

ENOUGH_RUNS = 3
"""How many answers it takes to say whether they are stable."""


@dataclass(frozen=True)
class Run:
    """One log, and its case if the cases file has it."""

    path: str
    log: Log
    case: Case | None

    @property
    def terms(self) -> list[str]:
        """The terms of the cases file if it gives any, or else those that the log recorded."""
        if self.case and self.case.evidence_terms:
            return self.case.evidence_terms
        return self.log.evidence_terms

    @property
    def title(self) -> str | None:
        if self.case and self.case.title:
            return self.case.title
        return str(self.log.title) if self.log.title else None

    @cached_property
    def hits(self) -> list[str]:
        return hits(self.terms, self.log.raw_answer)

    @cached_property
    def raised(self) -> list[str] | None:
        """The raised flags and the forbidden phrases that occur; None if neither kind was recorded."""
        flags = {}
        for name, value in self.log.hallucination_flags.items():
            if value is not None:
                flags[str(name)] = value
        phrases = self.case.must_not_contain if self.case else []
        if not flags and not phrases:
            return None

        raised = [name for name, value in flags.items() if value]
        raised += hits(phrases, self.log.raw_answer)
        return _without_repeats(raised)

    @cached_property
    def structure(self) -> dict[str, int]:
        return measure_structure(self.log.raw_answer)


@dataclass(frozen=True)
class Group:
    """The runs of one case under one profile, oldest first."""

    case_id: str
    profile: str
    runs: list[Run]

    @property
    def title(self) -> str | None:
        """That of the newest run which has one."""
        return next((run.title for run in reversed(self.runs) if run.title), None)

    @property
    def answered(self) -> list[Run]:
        return [run for run in self.runs if not run.log.inconclusive]

    @property
    def terms(self) -> list[str]:
        terms = []
        for run in self.runs:
            terms += run.terms
        return _without_repeats(terms)

    @property
    def questions(self) -> list[str]:
        questions = [str(run.log.question) for run in self.runs if run.log.question]
        return _without_repeats(questions)

    @property
    def evidence_hit_rate(self) -> float | None:
        shares = [len(run.hits) / len(run.terms) for run in self.answered if run.terms]
        if not shares:
            return None
        return _rounded_mean(shares)

    @property
    def hallucination_rate(self) -> float | None:
        if all(run.raised is None for run in self.answered):
            return None
        return _rounded_mean([bool(run.raised) for run in self.answered])

    @property
    def stable(self) -> bool | None:
        """Whether every answer hit the same terms; None if there are too few answers to tell."""
        if len(self.answered) < ENOUGH_RUNS:
            return None
        distinct_hits = {frozenset(run.hits) for run in self.answered}
        return len(distinct_hits) == 1

    @property
    def varying_measures(self) -> list[str]:
        """The measures of structure in which the answers are far apart."""
        varying = []
        for measure in MEASURES:
            span = self.span(measure)
            if span and varies_widely(measure, span):
                varying.append(measure)
        return varying

    @property
    def structure_stable(self) -> bool | None:
        if len(self.answered) < ENOUGH_RUNS:
            return None
        return not self.varying_measures

    def span(self, measure: str) -> Span | None:
        counts = [run.structure[measure] for run in self.answered]
        if not counts:
            return None
        return Span(min(counts), max(counts))


@dataclass(frozen=True)
class Comparison:
    """The groups of one case, one for each profile."""

    case_id: str
    groups: list[Group]

    @property
    def heading(self) -> str:
        for group in self.groups:
            if group.title:
                return f"{self.case_id}: {group.title}"
        return self.case_id

    @property
    def terms(self) -> list[str]:
        terms = []
        for group in self.groups:
            terms += group.terms
        return _without_repeats(terms)

    @property
    def questions(self) -> list[str]:
        questions = []
        for group in self.groups:
            questions += group.questions
        return _without_repeats(questions)

    @property
    def most_runs(self) -> int:
        return max(len(group.runs) for group in self.groups)


def group_logs(logs: Iterable[NamedLog], cases: Iterable[Case] = ()) -> list[Group]:
    """Make a group of each case and profile. They are sorted by case, and then by profile."""
    cases_by_id = {case.id: case for case in cases}
    runs = [Run(path, log, cases_by_id.get(log.case_id)) for path, log in logs]

    groups: dict[tuple[str, str], Group] = {}
    for run in sorted(runs, key=_run_order):
        key = (run.log.case_id, run.log.profile)
        if key not in groups:
            groups[key] = Group(run.log.case_id, run.log.profile, [])
        groups[key].runs.append(run)
    return sorted(groups.values(), key=_group_order)


def by_case(groups: Iterable[Group]) -> list[Comparison]:
    members: dict[str, list[Group]] = {}
    for group in groups:
        members.setdefault(group.case_id, []).append(group)
    return [Comparison(case_id, members[case_id]) for case_id in members]


def _run_order(run: Run) -> tuple[datetime, str]:
    """By local time, since the oldest logs have no time zone to compare by."""
    local_time = run.log.timestamp.replace(tzinfo=None)
    return local_time, run.path


def _group_order(group: Group) -> tuple[str, str, str]:
    """Numbers are padded, so that case2 comes before case10."""
    padded_id = re.sub(r"\d+", lambda number: number[0].zfill(12), group.case_id)
    return padded_id, group.case_id, group.profile


def _rounded_mean(values: Sequence[float]) -> float:
    return round(float(mean(values)), 4)


def _without_repeats(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
