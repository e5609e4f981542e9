"""Which passages of a window are a question in other words."""

from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

import numpy as np

from goldgate.leak.match.guarded import Hit, Kind
from goldgate.leak.match.normalise import fold, unescape, width
from goldgate.leak.match.windows import Window
from goldgate.leak.paraphrase.features import features_of
from goldgate.leak.paraphrase.signs import agreement_of_numbers, asks, has_code, numbers_in
from goldgate.leak.paraphrase.units import Units, Words
from goldgate.leak.paraphrase.vectors import Nearest, Vectors

_ALIKE = 0.4
"""The least score in a small pool."""
_SMALL_POOL = 16
_LEAST_COSINE = 0.2
_LEAST_COVERAGE = 0.25
_LEAST_LENGTH = 0.45
"""A passage has this share of the question's weight, and of its length, or it is just a phrase of it."""
_FEWEST_FEATURES = 8
_WEIGHT_OF_NUMBERS = 0.35
_COST_OF_NOT_ASKING = 0.4
_COST_OF_CODE = 0.2
_LONG = 120
"""In Latin letters. In a shorter question, numbers say less."""
_CONTEXT = 2000
"""Letters of the neighbouring chunks that are read, for a paragraph that runs on into them."""
_ROUNDING = 1e-9


class _Signs(NamedTuple):
    """Those of a question."""

    numbers: set[str]
    weight_of_numbers: float
    asks: bool
    has_code: bool

    def gain(self, numbers: set[str]) -> float:
        """What a passage with these numbers gains or loses. The question's own gain most."""
        return self.weight_of_numbers * agreement_of_numbers(self.numbers, numbers)


class ParaphraseFinder:
    def __init__(self, questions: Sequence[str]) -> None:
        self._numbers: dict[str, int] = {}
        for number, question in enumerate(questions):
            for text in _wordings(question):
                self._numbers.setdefault(text, number)
        self._texts = list(self._numbers)
        self._vectors = Vectors(self._texts)
        # The more questions there are, and the shorter one is, the closer a passage comes to it by chance.
        chance = log2(max(1, len(self._texts) / _SMALL_POOL)) / np.maximum(self._vectors.sizes, 1)
        self._least_scores = np.where(self._vectors.sizes < _FEWEST_FEATURES, np.inf, _ALIKE + chance)
        self._signs = [_signs_of(text) for text in self._texts]
        most_gained = np.array([signs.gain(signs.numbers) for signs in self._signs])
        self._least_cosines = np.maximum(_LEAST_COSINE, self._least_scores - most_gained - _ROUNDING)

    def find(self, window: Window, known: Sequence[Hit]) -> list[Hit]:
        """A passage that overlaps a better one, or a use that is known, is left out."""
        excerpt = window.excerpt(window.start - _CONTEXT, window.end + _CONTEXT)
        is_taken = bytearray(len(window.letters))
        for hit in known:
            is_taken[hit.start : hit.end] = b"\1" * (hit.end - hit.start)

        hits = []
        for hit in sorted(self._hits(Words(excerpt.text), excerpt.first_letter), key=_best_first):
            if not any(is_taken[hit.start : hit.end]):
                is_taken[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
                hits.append(hit)
        return hits

    def _hits(self, words: Words, first_letter: int) -> Iterator[Hit]:
        units = words.units()
        units = units.where(units.ends - units.starts >= _LEAST_LENGTH * self._vectors.lengths.min())
        nearest = self._vectors.nearest(features_of(words.codes, units), len(units.starts))
        letters_before = words.letters_before() + first_letter
        for start, end, number, cosine in self._worth_reading(nearest, units):
            if _reaches(self._least_scores[number], self._signs[number], words.text(start, end), cosine):
                first, last = letters_before[[start, end]].tolist()
                yield Hit(first, last, self._numbers[self._texts[number]], 100 * cosine, Kind.PARAPHRASE)

    def _worth_reading(self, nearest: Nearest, units: Units) -> Iterator[tuple[int, int, int, float]]:
        starts = units.starts[nearest.units]
        ends = units.ends[nearest.units]
        is_close = (nearest.cosines >= self._least_cosines[nearest.questions]) & (nearest.coverages >= _LEAST_COVERAGE)
        is_close &= ends - starts >= _LEAST_LENGTH * self._vectors.lengths[nearest.questions]
        columns = [column[is_close].tolist() for column in (starts, ends, nearest.questions, nearest.cosines)]
        return zip(*columns, strict=True)


def _wordings(question: str) -> list[str]:
    """The question and, where it follows a long quotation, its last line, which is all that a rewording keeps."""
    whole = fold(unescape(question)).strip()
    last = whole.rpartition("\n")[2]
    if 3 * len(last) < len(whole) and width(last) >= _LONG // 3 and asks(last):
        return [whole, last]
    return [whole]


def _signs_of(question: str) -> _Signs:
    weight_of_numbers = _WEIGHT_OF_NUMBERS * min(1, width(question) / _LONG)
    return _Signs(numbers_in(question), weight_of_numbers, asks(question), has_code(question))


def _reaches(least_score: float, question: _Signs, passage: str, cosine: float) -> bool:
    score = cosine + question.gain(numbers_in(passage))
    if score < least_score:
        return False
    if question.asks and not asks(passage):  # An answer or the corpus has the question's words too.
        score -= _COST_OF_NOT_ASKING
    if not question.has_code and has_code(passage):
        score -= _COST_OF_CODE
    return score >= least_score


def _best_first(hit: Hit) -> tuple[float, int, int]:
    return -hit.similarity, hit.start, hit.end
