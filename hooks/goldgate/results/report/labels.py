"""How a figure is written for people, the same in every format."""

from goldgate.results.report.metrics import Group, Run
from goldgate.results.report.structure import Span


def rate_label(rate: float | None) -> str:
    if rate is None:
        return "not recorded"
    return f"{round(rate * 100, 1):g}%"


def stability_label(stable: bool | None) -> str:
    if stable is None:
        return "not known"
    if stable:
        return "the same terms in every run"
    return "terms vary between runs"


def structure_label(group: Group) -> str:
    if group.structure_stable is None:
        return "not known"
    if group.structure_stable:
        return "alike in every run"
    measures = [measure_label(measure).lower() for measure in group.varying_measures]
    return f"varies in {', '.join(measures)}"


def span_label(span: Span | None) -> str:
    if span is None:
        return "-"
    if span.least == span.most:
        return f"{span.least:,}"
    return f"{span.least:,} to {span.most:,}"


def measure_label(measure: str) -> str:
    return measure.replace("_", " ").capitalize()


def hit_label(run: Run, term: str) -> str:
    """Whether a run hit a term, for a table's cell."""
    if run.log.inconclusive:
        return "?"
    if term not in run.terms:
        return "n/a"
    if term in run.hits:
        return "✓"
    return "–"
