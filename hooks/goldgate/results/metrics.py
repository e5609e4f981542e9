"""The figures of one case under one profile, by string match only."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import mean

from goldgate.core.quoting import count, show
from goldgate.results.cases import Case
from goldgate.results.log import Log
from goldgate.results.terms import hits

ENOUGH_RUNS = 3
STRUCTURE = ("paragraphs", "list_items", "headings", "characters")


@dataclass(frozen=True)
class Run:
    path: str
    log: Log
    case: Case | None

    @property
    def terms(self) -> list[str]:
        """The cases file's, if it gives any; else those that the log recorded."""
        return self.case.evidence_terms if self.case and self.case.evidence_terms else self.log.evidence_terms

    @cached_property
    def hits(self) -> list[str]:
        return hits(self.terms, self.log.raw_answer)

    @cached_property
    def raised(self) -> list[str] | None:
        """The raised flags and the forbidden phrases that occur; None if neither kind was recorded."""
        flags = {str(name): value for name, value in self.log.hallucination_flags.items() if value is not None}
        phrases = self.case.must_not_contain if self.case else []
        if not flags and not phrases:
            return None
        return list(
            dict.fromkeys([name for name, value in flags.items() if value] + hits(phrases, self.log.raw_answer))
        )

    @cached_property
    def structure(self) -> dict[str, int]:
        lines = self.log.raw_answer.splitlines()
        prose = [line for line in lines if not re.fullmatch(r"\s*(?:[-*_]\s*){3,}", line)]
        return {
            "paragraphs": sum(
                bool(line.strip()) and not before.strip() for before, line in zip(["", *prose], prose, strict=False)
            ),
            "list_items": sum(
                bool(re.match(r"\s*+(?:[-*+]\s|・|\d+[.)]\s|[(（]\d+[)）]|[①-⑳])", line)) for line in prose
            ),
            "headings": sum(bool(re.match(r" {0,3}#{1,6}\s", line)) for line in prose),
            "characters": len(self.log.raw_answer),
        }


@dataclass(frozen=True)
class Group:
    case_id: str
    profile: str
    runs: list[Run]

    @property
    def answered(self) -> list[Run]:
        return [run for run in self.runs if not run.log.inconclusive]

    @property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(term for run in self.runs for term in run.terms))

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(str(run.log.question) for run in self.runs if run.log.question))

    @property
    def evidence_hit_rate(self) -> float | None:
        return _mean(len(run.hits) / len(run.terms) for run in self.answered if run.terms)

    @property
    def hallucination_rate(self) -> float | None:
        recorded = any(run.raised is not None for run in self.answered)
        return _mean(bool(run.raised) for run in self.answered) if recorded else None

    @property
    def stable(self) -> bool | None:
        return len({frozenset(run.hits) for run in self.answered}) == 1 if len(self.answered) >= ENOUGH_RUNS else None

    def span(self, measure: str) -> tuple[int, int] | None:
        values = [run.structure[measure] for run in self.answered]
        return (min(values), max(values)) if values else None

    def notes(self) -> Iterator[str]:
        """What a reader must know before trusting the figures."""
        if len(self.answered) < ENOUGH_RUNS:
            yield f"Fewer than three runs have an answer ({len(self.answered)}), so stability is not known."
        if silent := len(self.runs) - len(self.answered):
            yield f"{count(silent, 'run')} without an answer: inconclusive, and counted in no rate."
        if len(self.questions) > 1:
            yield f"The questions differ between runs: there are {len(self.questions)} wordings."
        if len({frozenset(run.log.evidence_terms) for run in self.runs}) > 1:
            yield "The evidence terms differ between runs."
        if any(set(run.terms) != set(run.log.evidence_terms) for run in self.runs):
            yield "The terms in the cases file differ from those in the logs; the cases file's are counted."
        if self.hallucination_rate is not None and any(run.raised is None for run in self.answered):
            yield "Some runs recorded no hallucination flag; they count as not raised."
        for run in self.answered:
            found = hits(run.log.evidence_terms, run.log.raw_answer)
            if set(found) != set(run.log.observed_hits):
                recorded = show(run.log.observed_hits, 200)
                yield f"The recorded hits of {run.path} disagree with its answer: {recorded}, not {show(found, 200)}."


def _mean(values: Iterable[float]) -> float | None:
    numbers = list(values)
    return round(float(mean(numbers)), 4) if numbers else None


def grouped(logs: Iterable[tuple[str, Log]], cases: Iterable[Case] = ()) -> list[Group]:
    by_id = {case.id: case for case in cases}
    runs: dict[tuple[str, str], list[Run]] = {}
    # By the clock on the wall: the oldest logs have no time zone to compare by.
    for path, log in sorted(logs, key=lambda each: (each[1].timestamp.replace(tzinfo=None), each[0])):
        runs.setdefault((log.case_id, log.profile), []).append(Run(path, log, by_id.get(log.case_id)))
    return [Group(*key, runs[key]) for key in sorted(runs, key=lambda key: (_naturally(key[0]), key))]


def _naturally(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)
