"""The structure of an answer: how many paragraphs, list items, headings and characters it has."""

import re
from typing import NamedTuple

_HORIZONTAL_RULE = re.compile(r"\s*(?:[-*_]\s*){3,}")
_LIST_ITEM = re.compile(r"\s*+(?:[-*+]\s|・|\d+[.)]\s|[(（]\d+[)）]|[①-⑳])")
_HEADING = re.compile(r" {0,3}#{1,6}\s")

MEASURES = ("paragraphs", "list_items", "headings", "characters")

_SMALL_DIFFERENCE = {"paragraphs": 2, "list_items": 2, "headings": 2, "characters": 200}


class Span(NamedTuple):
    """The least and the most that a measure came to, over several answers."""

    least: int
    most: int


def varies_widely(measure: str, span: Span) -> bool:
    """Whether the most is over twice the least, and the two are not both so small that this means nothing."""
    return span.most > 2 * span.least and span.most - span.least > _SMALL_DIFFERENCE[measure]


def measure_structure(answer: str) -> dict[str, int]:
    """Map each of `MEASURES` to its count."""
    counts = dict.fromkeys(MEASURES, 0)
    counts["characters"] = len(answer)
    in_paragraph = False
    for line in answer.splitlines():
        if _HORIZONTAL_RULE.fullmatch(line):
            continue
        has_text = bool(line.strip())
        if has_text and not in_paragraph:
            counts["paragraphs"] += 1
        in_paragraph = has_text
        if _LIST_ITEM.match(line):
            counts["list_items"] += 1
        if _HEADING.match(line):
            counts["headings"] += 1
    return counts
