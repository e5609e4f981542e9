"""The sections of a log below the answer. They repeat the front matter for people, and are never read back."""

from typing import Any

from goldgate.core.markup import inline, table
from goldgate.results.layout import EVIDENCE_HEADING
from goldgate.results.log import Log
from goldgate.results.values import as_words, labelled

_NOTHING = "None was recorded."


def sections_below_answer(log: Log) -> list[str]:
    sections = {
        EVIDENCE_HEADING: _evidence(log),
        "## Hallucination Check": [_check_box(name, value) for name, value in log.hallucination_flags.items()],
        "## Stability Note": [f"- {inline(note)}" for note in labelled(log.stability_notes)],
    }
    lines = []
    for heading, content in sections.items():
        lines += [heading, "", *(content or [_NOTHING]), ""]
    return lines


def _evidence(log: Log) -> list[str]:
    terms = log.evidence_terms
    if not terms:
        return []
    observed = [term for term in terms if term in log.observed_hits]
    rows = [[term, "yes" if term in observed else "no"] for term in terms]
    return [*table(["Term", "Observed"], rows), "", f"Hits: {len(observed)} / {len(terms)}"]


def _check_box(name: Any, value: Any) -> str:
    box = "[x]" if value else "[ ]"
    label = as_words(name)
    if value is None:
        label += " (not checked)"
    elif not isinstance(value, bool):
        label += f": {as_words(value)}"
    return f"- {box} {inline(label)}".rstrip()
