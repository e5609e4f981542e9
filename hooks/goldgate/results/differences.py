"""What differs between two profiles of a case. Facts only: no profile is called better."""

from collections.abc import Iterator
from itertools import combinations, groupby
from typing import Any, NamedTuple

from goldgate.core.quoting import show
from goldgate.results.metrics import STRUCTURE, Group


class Difference(NamedTuple):
    case_id: str
    kind: str
    values: dict[str, Any]
    """By profile."""
    message: str
    term: str | None = None


def by_case(groups: list[Group]) -> dict[str, list[Group]]:
    return {case_id: list(members) for case_id, members in groupby(groups, key=lambda group: group.case_id)}


def differences(groups: list[Group]) -> list[Difference]:
    pairs = (pair for each in by_case(groups).values() for pair in combinations(each, 2))
    return [found for pair in pairs if all(group.answered for group in pair) for found in _between(*pair)]


def percent(rate: float | None) -> str:
    return "not recorded" if rate is None else f"{round(rate * 100, 1):g}%"


def stability(stable: bool | None) -> str:
    return {True: "the same terms in every run", False: "terms vary between runs", None: "not known"}[stable]


def extent(span: tuple[int, int] | None) -> str:
    return "-" if span is None else f"{span[0]:,}" if span[0] == span[1] else f"{span[0]:,} to {span[1]:,}"


def _between(one: Group, other: Group) -> Iterator[Difference]:
    def fact(kind: str, title: str, values: list[Any], words: list[str], term: str | None = None) -> Difference:
        message = f"{title}: {words[0]} under {one.profile}, {words[1]} under {other.profile}."
        return Difference(one.case_id, kind, {one.profile: values[0], other.profile: values[1]}, message, term)

    pair = (one, other)
    for kind in ("questions", "terms"):
        lists = [getattr(group, kind) for group in pair]
        if set(lists[0]) != set(lists[1]):
            yield fact(kind, f"The {kind} are not the same", lists, [show(each, 200) for each in lists])
    for kind, title in (("evidence_hit_rate", "Evidence Hit Rate"), ("hallucination_rate", "Hallucination Rate")):
        rates = [getattr(group, kind) for group in pair]
        if rates[0] != rates[1]:
            yield fact(kind, title, rates, [percent(rate) for rate in rates])
    if {one.stable, other.stable} == {True, False}:
        yield fact("stable", "Answer Stability", [one.stable, other.stable], [stability(each.stable) for each in pair])
    for term in (term for term in one.terms if term in other.terms):
        asked = [[term in run.hits for run in group.answered if term in run.terms] for group in pair]
        if sum(asked[0]) * len(asked[1]) != sum(asked[1]) * len(asked[0]):
            counts = [{"hits": sum(each), "runs": len(each)} for each in asked]
            yield fact("term", f"The term {show(term)}", counts, [f"{sum(a)} of {len(a)} runs" for a in asked], term)
    for measure in STRUCTURE:
        spans = [group.span(measure) for group in pair]
        if spans[0] != spans[1]:
            yield fact(measure, measure.replace("_", " ").capitalize(), spans, [extent(span) for span in spans])
