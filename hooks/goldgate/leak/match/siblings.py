"""What tells a question from the others of its pool, and whether a text matches that."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from goldgate.leak.match.normalise import width
from goldgate.leak.match.pattern import Pattern
from goldgate.leak.match.symbols import spell_question

_NEAREST = 12
_LEAST_COMMON_RUN = 6
"""Fewer letters than this are common to two texts by chance."""
_LEAST_TEMPLATE = 40
_LEAST_OTHER_QUESTION = 20


class Agreement(Enum):
    SAME = auto()
    VARIANT = auto()
    """It may be reported as close to the question, but not as a copy."""
    OTHER = auto()
    """It has only what the questions share."""


class _Difference(NamedTuple):
    """Where a question differs from another, by the places in its spelling."""

    places: set[int]
    symbols: float
    """The share of the edits between the two that concern a symbol."""
    is_formula: bool
    """Whether most of it is numbers and symbols."""


class _Edit(NamedTuple):
    place: int
    is_insertion: bool
    is_symbol: bool


def agreement(question: str, use: str, own: range, siblings: Sequence[str]) -> Agreement:
    """All texts are spelt with their symbols. ``own`` counts the question's letters, and leaves out its preamble."""
    edits = _edits(question, use)
    has_other_symbols = any(edit.is_symbol for edit in edits)
    is_variant = False
    templates = 0
    for difference in _differences(question, own, siblings):
        share = _share_matched(difference, edits)
        is_variant |= share < (0.95 if difference.is_formula else 0.75)
        is_variant |= has_other_symbols and difference.symbols >= 0.5
        if share >= (0.85 if difference.is_formula else 0.6):
            continue
        telling = width("".join(question[place : place + 1] for place in difference.places))
        if difference.is_formula and difference.symbols:
            return Agreement.OTHER
        if width(question) - telling >= _LEAST_TEMPLATE:
            templates += 1
            if templates > 1 or telling >= _LEAST_OTHER_QUESTION:
                return Agreement.OTHER
    return Agreement.VARIANT if is_variant else Agreement.SAME


def nearest_siblings(text: str, pool: Sequence[str], edits: int) -> list[str]:
    """The spellings of the most similar texts. One that is much further away than the use changes no verdict."""
    furthest = min(12 * edits + 8, len(text) * 7 // 10)
    nearest = process.extract(text, pool, scorer=Indel.distance, score_cutoff=furthest, limit=_NEAREST + 1)
    return [spell_question(Pattern(sibling)) for sibling, _, _ in nearest]


def _differences(question: str, own: range, siblings: Sequence[str]) -> Iterator[_Difference]:
    letters = [place for place, character in enumerate(question) if character.isalnum()]
    if 0 < len(own) < len(letters):
        yield _difference(question, set(letters[own.start : own.stop]), symbols=0)
    for sibling in dict.fromkeys(siblings):
        if sibling == question:
            continue
        edits = _edits(question, sibling)
        places = {edit.place for edit in edits}
        for one, other in pairwise(sorted(places)):
            if width(question[one + 1 : other]) < _LEAST_COMMON_RUN:
                places.update(range(one, other))
        difference = _difference(question, places, symbols=sum(edit.is_symbol for edit in edits) / len(edits))
        if difference.is_formula or 2 * len(places) <= len(question):
            yield difference


def _difference(question: str, places: set[int], symbols: float) -> _Difference:
    alphabetic = sum(question[place : place + 1].isalpha() for place in places)
    return _Difference(places, symbols, is_formula=2 * alphabetic < len(places))


def _edits(question: str, text: str) -> list[_Edit]:
    edits = []
    for operation in Levenshtein.editops(question, text):
        removed = "" if operation.tag == "insert" else question[operation.src_pos]
        added = "" if operation.tag == "delete" else text[operation.dest_pos]
        is_symbol = not any(map(str.isalnum, removed + added))
        edits.append(_Edit(operation.src_pos, operation.tag == "insert", is_symbol))
    return edits


def _share_matched(difference: _Difference, edits: list[_Edit]) -> float:
    missed = 0
    for edit in edits:
        if edit.is_symbol and not difference.is_formula:
            continue
        if edit.place in difference.places or (edit.is_insertion and edit.place - 1 in difference.places):
            missed += 1
    return 1 - missed / len(difference.places)
