"""What differs between two profiles of a case. Facts only: no profile is called better."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from goldgate.core.quoting import show
from goldgate.results.report.labels import measure_label, rate_label, span_label, stability_label
from goldgate.results.report.metrics import Comparison, Group
from goldgate.results.report.structure import MEASURES

Value = TypeVar("Value")


class Difference(NamedTuple):
    """The fields are the keys of the JSON report."""

    case_id: str
    kind: str
    values: dict[str, Any]
    """By profile."""
    message: str
    term: str | None = None


class _Pair(NamedTuple):
    """One case under two profiles."""

    one: Group
    other: Group

    def difference(
        self,
        kind: str,
        title: str,
        one_value: Value,
        other_value: Value,
        label: Callable[[Value], str],
        term: str | None = None,
    ) -> Difference:
        """``label`` puts a value into words."""
        one, other = self
        values = {one.profile: one_value, other.profile: other_value}
        message = f"{title}: {label(one_value)} under {one.profile}, {label(other_value)} under {other.profile}."
        return Difference(one.case_id, kind, values, message, term)


def differences(comparison: Comparison) -> list[Difference]:
    """Compare every two profiles that have an answer."""
    answered = [group for group in comparison.groups if group.answered]
    found: list[Difference] = []
    for one, other in combinations(answered, 2):
        pair = _Pair(one, other)
        found += _in_what_was_asked(pair)
        found += _in_figures(pair)
        found += _in_hits(pair)
        found += _in_structure(pair)
    return found


def _in_what_was_asked(pair: _Pair) -> Iterator[Difference]:
    one, other = pair
    if set(one.questions) != set(other.questions):
        title = "The questions are not the same"
        yield pair.difference("questions", title, one.questions, other.questions, _list_label)
    if set(one.terms) != set(other.terms):
        title = "The terms are not the same"
        yield pair.difference("terms", title, one.terms, other.terms, _list_label)


def _in_figures(pair: _Pair) -> Iterator[Difference]:
    one, other = pair
    if one.evidence_hit_rate != other.evidence_hit_rate:
        title = "Evidence Hit Rate"
        yield pair.difference("evidence_hit_rate", title, one.evidence_hit_rate, other.evidence_hit_rate, rate_label)
    if one.hallucination_rate != other.hallucination_rate:
        title = "Hallucination Rate"
        yield pair.difference("hallucination_rate", title, one.hallucination_rate, other.hallucination_rate, rate_label)
    both_known = one.stable is not None and other.stable is not None
    if both_known and one.stable != other.stable:
        yield pair.difference("stable", "Answer Stability", one.stable, other.stable, stability_label)


def _in_hits(pair: _Pair) -> Iterator[Difference]:
    """The terms of both profiles that are hit in a different share of the runs."""
    other_terms = set(pair.other.terms)
    for term in pair.one.terms:
        if term not in other_terms:
            continue
        one = _tally(pair.one, term)
        other = _tally(pair.other, term)
        # The shares are cross-multiplied, since a profile may have no run to divide by.
        if one["hits"] * other["runs"] != other["hits"] * one["runs"]:
            yield pair.difference("term", f"The term {show(term)}", one, other, _tally_label, term)


def _in_structure(pair: _Pair) -> Iterator[Difference]:
    for measure in MEASURES:
        one = pair.one.span(measure)
        other = pair.other.span(measure)
        if one != other:
            yield pair.difference(measure, measure_label(measure), one, other, span_label)


def _tally(group: Group, term: str) -> dict[str, int]:
    """How many answered runs hit the term, and how many looked for it, as the JSON report gives them."""
    looked = [run for run in group.answered if term in run.terms]
    hit = [run for run in looked if term in run.hits]
    return {"hits": len(hit), "runs": len(looked)}


def _tally_label(tally: dict[str, int]) -> str:
    return f"{tally['hits']} of {tally['runs']} runs"


def _list_label(texts: list[str]) -> str:
    return show(texts, 200)
