"""Finding questions in a text: the search gives candidates, cheap bounds drop most, and the rest are aligned."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from goldgate.leak.match.bounds import CommonLetters, Lead, Middle, middle_of, unbroken_part
from goldgate.leak.match.chunk import Chunk
from goldgate.leak.match.guarded import Guarded, Hit, Match
from goldgate.leak.match.index import Index, build_index
from goldgate.leak.match.pattern import CONTEXT, Pattern
from goldgate.leak.match.search import Candidate, find_candidates
from goldgate.leak.match.windows import Stripe, Window, into_chunks, stripe_between, stripes, windows

if TYPE_CHECKING:
    from goldgate.leak.match.bulk_search import BulkSearch
    from goldgate.leak.match.judge import Judge
    from goldgate.leak.paraphrase.finder import ParaphraseFinder


class Matcher:
    def __init__(
        self, guarded: Guarded, index: Index | None = None, *, bulk: bool = False, paraphrases: bool = False
    ) -> None:
        """``bulk`` says that there will be much text. It changes the speed and no result."""
        self._guarded = guarded
        self._index = index or build_index(guarded.questions, guarded.answers)
        self._bulk = bulk
        self._reach = 2 * (self._index.span + CONTEXT)
        self._patterns: dict[int, tuple[Pattern, Middle | None]] = {}
        self._common_letters = CommonLetters(bulk)
        self._paraphrases = _paraphrase_finder(guarded) if paraphrases else None
        if bulk:
            _ = self._bulk_search  # Built once here, and not by every worker.

    def search(self, texts: Iterable[str]) -> Iterator[Match]:
        """Search a text that comes in chunks."""
        for window in windows(into_chunks(texts, self._bulk), self._reach):
            yield from self._matches(window)

    def stripes(self, texts: Iterable[str], length: int = 8) -> Iterator[Stripe]:
        """Cut up a text that only one process can read, so that several can search it."""
        return stripes(into_chunks(texts, self._bulk), self._reach, length)

    def stripe_between(self, backwards: Iterable[Chunk], own: list[Chunk], onwards: Iterable[Chunk]) -> Stripe:
        return stripe_between(backwards, own, onwards, self._reach)

    def search_stripe(self, stripe: Stripe) -> Iterator[Match]:
        for window in stripe.windows(self._reach):
            yield from self._matches(window)

    def _matches(self, window: Window) -> Iterator[Match]:
        hits = self._hits(window)
        if self._paraphrases:
            hits += self._paraphrases.find(window, hits)
        for hit in sorted(hits, key=lambda hit: (hit.start, hit.text)):
            # Neighbouring windows see it too; it belongs to the one in whose own chunk it begins.
            if window.start <= hit.start < window.end:
                question = hit.text % len(self._guarded.questions)
                yield Match(question, hit.similarity, window.position(hit.start), hit.kind)

    def _hits(self, window: Window) -> list[Hit]:
        leads = self._leads(window)
        if not leads:
            return []

        from goldgate.leak.match.places import judge_leads

        return judge_leads(window, leads, self._index, self._judge)

    def _leads(self, window: Window) -> list[Lead]:
        letters = window.letters
        base = max(0, window.start - self._reach // 2)
        leads = []
        last_bounded = (-1, 0)
        for number, relative_origin, offset in self._candidates(window, base):
            pattern, middle = self._patterns.get(number) or self._pattern(number)
            origin = base + relative_origin
            size = len(pattern.letters)
            most_similar = 0.0
            # Another seed of the same occurrence would only lead to the same alignment.
            if last_bounded[0] != number or origin - last_bounded[1] > size - pattern.least:
                first = origin - pattern.reach
                around = letters[first if first > 0 else 0 : origin + size + pattern.reach]
                common = self._common_letters.count(around, pattern.letters)
                if common >= pattern.least:
                    most_similar = 100 * common / size
                    last_bounded = (number, origin)
            part = unbroken_part(pattern, middle, letters, origin) if middle else None
            if most_similar or part:
                leads.append(Lead(number, pattern, origin, offset, most_similar, part))
        return leads

    def _candidates(self, window: Window, base: int) -> list[Candidate]:
        letters = window.letters[base : window.end + self._reach // 2]
        if window.own.bulk:
            return self._bulk_search.find_candidates(letters, window.own, window.start - base)
        return find_candidates(self._index, letters)

    def _pattern(self, number: int) -> tuple[Pattern, Middle | None]:
        text = self._index.texts_of(number)[0]
        pattern = Pattern(self._guarded.text(text), is_answer=text >= len(self._guarded.questions))
        self._patterns[number] = (pattern, middle_of(pattern, self._index.own_range(number)))
        return self._patterns[number]

    @cached_property
    def _bulk_search(self) -> "BulkSearch":
        from goldgate.leak.match.bulk_search import BulkSearch

        return BulkSearch(self._index)

    @cached_property
    def _judge(self) -> "Judge":
        from goldgate.leak.match.judge import Judge

        return Judge(self._guarded)


def _paraphrase_finder(guarded: Guarded) -> "ParaphraseFinder":
    from goldgate.leak.paraphrase.finder import ParaphraseFinder

    return ParaphraseFinder(guarded.questions)
