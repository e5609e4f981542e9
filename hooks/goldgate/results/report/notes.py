"""What a reader must know before trusting the figures of a group."""

from collections.abc import Iterator

from goldgate.core.quoting import count, show
from goldgate.results.report.metrics import ENOUGH_RUNS, Group
from goldgate.results.terms import hits


def notes_on(group: Group) -> list[str]:
    return [
        *_on_missing_answers(group),
        *_on_unlike_runs(group),
        *_on_missing_flags(group),
        *_on_recorded_hits(group),
    ]


def _on_missing_answers(group: Group) -> Iterator[str]:
    answered = len(group.answered)
    if answered < ENOUGH_RUNS:
        yield f"Fewer than three runs have an answer ({answered}), so stability is not known."
    unanswered = len(group.runs) - answered
    if unanswered:
        yield f"{count(unanswered, 'run')} without an answer: inconclusive, and counted in no rate."


def _on_unlike_runs(group: Group) -> Iterator[str]:
    wordings = len(group.questions)
    if wordings > 1:
        yield f"The questions differ between runs: there are {wordings} wordings."
    recorded_terms = {frozenset(run.log.evidence_terms) for run in group.runs}
    if len(recorded_terms) > 1:
        yield "The evidence terms differ between runs."
    if any(set(run.terms) != set(run.log.evidence_terms) for run in group.runs):
        yield "The terms in the cases file differ from those in the logs; the cases file's are counted."


def _on_missing_flags(group: Group) -> Iterator[str]:
    if group.hallucination_rate is None:
        return
    if any(run.raised is None for run in group.answered):
        yield "Some runs recorded no hallucination flag; they count as not raised."


def _on_recorded_hits(group: Group) -> Iterator[str]:
    for run in group.answered:
        recorded = run.log.observed_hits
        found = hits(run.log.evidence_terms, run.log.raw_answer)
        if set(found) != set(recorded):
            both = f"{show(recorded, 200)}, not {show(found, 200)}"
            yield f"The recorded hits of {run.path} disagree with its answer: {both}."
