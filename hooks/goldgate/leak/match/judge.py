"""The verdict on an alignment: symbols, and what tells a question from the others, have the last word."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from goldgate.leak.match.align import Alignment
from goldgate.leak.match.guarded import Guarded, Kind
from goldgate.leak.match.passage import Passage
from goldgate.leak.match.pattern import COPY, Pattern
from goldgate.leak.match.siblings import Agreement, agreement, nearest_siblings
from goldgate.leak.match.symbols import is_formula, spell_question, spell_use, symbols_at_ends

_ONE_WORD = re.compile(r"[A-Za-z]{1,10}[.!?]*")
_MOST_KNOWN_SIBLINGS = 2048


class Verdict(NamedTuple):
    text: int
    similarity: float
    kind: Kind


class Judge:
    """Says which of a pattern's texts an aligned passage uses, and how."""

    def __init__(self, guarded: Guarded) -> None:
        self._guarded = guarded
        self._spellings: dict[int, str] = {}
        self._known_siblings: dict[tuple[int, int], list[str]] = {}

    def verdicts(
        self, pattern: Pattern, own: range, texts: list[int], passage: Passage, alignment: Alignment
    ) -> Iterator[Verdict]:
        """Texts with the same letters differ in their symbols at most. In each pool, the closest are judged."""
        by_pool: dict[str, list[int]] = {}
        for text in texts:
            by_pool.setdefault(self._pool_of(text), []).append(text)
        for members in by_pool.values():
            for text, use in self._closest(members, passage, alignment)[: 1 if pattern.is_answer else None]:
                verdict = self._verdict(pattern, own, text, use, alignment.similarity)
                if verdict:
                    yield verdict

    def is_of_one_question(self, pattern: Pattern, part: range, text: int) -> bool:
        """Whether no other question of the pool has this part too, but for a few letters at its ends."""
        margin = len(part) // 5
        core = pattern.letters[part.start + margin : part.stop - margin]
        for sibling in self._siblings(text, len(part)):
            letters = "".join(filter(str.isalnum, sibling))
            if letters != pattern.letters and core in letters:
                return False
        return True

    def _closest(self, texts: list[int], passage: Passage, alignment: Alignment) -> list[tuple[int, str]]:
        distances = {}
        uses: dict[tuple[str, str], str] = {}
        for text in texts:
            question = self._spelling(text)
            ends = symbols_at_ends(question)
            if ends not in uses:
                uses[ends] = spell_use(question, passage, alignment.letters)
            distances[text, uses[ends]] = Levenshtein.distance(question, uses[ends])
        least = min(distances.values())
        return [pair for pair, distance in distances.items() if distance == least]

    def _verdict(self, pattern: Pattern, own: range, text: int, use: str, similarity: float) -> Verdict | None:
        question = self._spelling(text)
        agrees = Agreement.SAME
        if use != question:
            if is_formula(question) and not pattern.is_answer:
                similarity = min(similarity, 100 * LCSseq.similarity(question, use) / len(question))
            if similarity < pattern.least_similarity:
                return None
            siblings = self._siblings(text, Levenshtein.distance(question, use))
            agrees = agreement(question, use, own, siblings)

        if agrees is Agreement.OTHER:
            return None
        if pattern.is_answer:
            return Verdict(text, similarity, Kind.ANSWER) if agrees is Agreement.SAME else None
        if similarity < COPY:
            return Verdict(text, similarity, Kind.REWORDING)
        if _ONE_WORD.fullmatch(self._guarded.text(text)):
            return Verdict(text, similarity, Kind.WORD)
        return Verdict(text, similarity, Kind.COPY if agrees is Agreement.SAME else Kind.VARIANT)

    def _siblings(self, text: int, edits: int) -> list[str]:
        """Finding them takes a pass over the pool, and a file that uses a question once mostly does so again."""
        if (text, edits) not in self._known_siblings:
            if len(self._known_siblings) >= _MOST_KNOWN_SIBLINGS:
                self._known_siblings.clear()
            pool = self._pool_texts[self._pool_of(text), text >= len(self._guarded.questions)]
            self._known_siblings[text, edits] = nearest_siblings(self._guarded.text(text), pool, edits)
        return self._known_siblings[text, edits]

    def _spelling(self, text: int) -> str:
        if text not in self._spellings:
            self._spellings[text] = spell_question(Pattern(self._guarded.text(text)))
        return self._spellings[text]

    def _pool_of(self, text: int) -> str:
        pools = self._guarded.pools
        return pools[text % len(pools)]

    @cached_property
    def _pool_texts(self) -> dict[tuple[str, bool], list[str]]:
        """The distinct questions, and the distinct answers, of each pool."""
        texts: dict[tuple[str, bool], dict[str, None]] = {}
        for question, answer, pool in zip(*self._guarded, strict=True):
            texts.setdefault((pool, False), {})[question] = None
            texts.setdefault((pool, True), {})[answer or ""] = None
        return {key: list(distinct) for key, distinct in texts.items()}
