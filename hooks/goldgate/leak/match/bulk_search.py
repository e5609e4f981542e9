"""The search of `search.py` in NumPy, for much text."""

import numpy as np

from goldgate.leak.match.bulk_table import HashTable, Numbers
from goldgate.leak.match.bulk_words import may_stand_alone
from goldgate.leak.match.chunk import Chunk
from goldgate.leak.match.index import Index
from goldgate.leak.match.search import Candidate, find_candidates

_LETTERS_PER_CANDIDATE = 200
"""Finding the words among this many letters takes about as long as following one candidate."""


class BulkSearch:
    """A hit is packed into one number, which sorts by pattern, then by origin, then by the seed's offset."""

    def __init__(self, index: Index) -> None:
        # Once it has freed a block this large, glibc keeps the memory of smaller arrays instead of mapping it anew.
        np.empty(8 << 20, np.uint8)
        self._index = index
        self._further_votes = np.asarray(index.columns.votes, np.int64) - 1
        self._reaches = np.asarray(index.columns.reaches, np.int64)
        self._letter_bits = np.asarray(index.columns.letter_bits, np.uint64)
        self._slacks = np.asarray(index.columns.slacks, np.int64)
        self._offset_bits = index.span.bit_length()
        self._origin_bits = 63 - self._offset_bits - len(self._reaches).bit_length()
        self._tables = []
        for table in index.tables:
            hashed = HashTable(table.keys, table.form)
            offsets = np.asarray(table.offsets, np.int64)
            origins = (np.asarray(table.patterns, np.int64) << self._origin_bits) + index.span - offsets
            hits_at_the_start = (origins << self._offset_bits) + offsets
            self._tables.append((table.form, hashed, hits_at_the_start[hashed.order]))

    def find_candidates(self, letters: str, chunk: Chunk, chunk_start: int) -> list[Candidate]:
        """Most of the letters are the chunk's. Candidates that its words rule out may be left out."""
        if (len(letters) + 2 * self._index.span).bit_length() > self._origin_bits:
            return find_candidates(self._index, letters)
        hits = self._elected(self._sorted_hits(letters))
        patterns = hits >> self._origin_bits + self._offset_bits
        origins = (hits >> self._offset_bits & (1 << self._origin_bits) - 1) - self._index.span
        offsets = hits & (1 << self._offset_bits) - 1

        is_kept = self._letter_bits.take(patterns) == 0
        short = (~is_kept).nonzero()[0]
        if len(short) * _LETTERS_PER_CANDIDATE > len(letters):
            seeds = origins[short] + offsets[short] - chunk_start
            numbers = patterns[short]
            is_kept[short] = may_stand_alone(chunk, seeds, self._letter_bits[numbers], self._slacks[numbers])
            patterns, origins, offsets = patterns[is_kept], origins[is_kept], offsets[is_kept]
        return list(zip(patterns.tolist(), origins.tolist(), offsets.tolist(), strict=True))

    def _sorted_hits(self, letters: str) -> Numbers:
        encoded: dict[int, bytes] = {}
        packed = [np.zeros(0, np.int64)]
        for form, hashed, hits_at_the_start in self._tables:
            if form.letter_bytes not in encoded:
                encoded[form.letter_bytes] = form.encode(letters)
            places, rows = hashed.hits(encoded[form.letter_bytes])
            packed.append(hits_at_the_start.take(rows) + (places << self._offset_bits))
        hits = np.concatenate(packed)
        hits.sort()
        return hits

    def _elected(self, hits: Numbers) -> Numbers:
        """The first hit of each pattern and origin that has enough votes."""
        origins = hits >> self._offset_bits
        patterns = origins >> self._origin_bits
        lasts = np.arange(len(hits)) + self._further_votes.take(patterns)
        firsts = (origins.take(lasts, mode="clip") - origins <= self._reaches.take(patterns)).nonzero()[0]
        firsts = firsts[lasts.take(firsts) < len(hits)]
        lasts = lasts.take(firsts)

        has_other_seed = (hits.take(firsts) ^ hits.take(lasts)) & (1 << self._offset_bits) - 1 != 0
        elected = firsts[has_other_seed | (firsts == lasts)]
        is_new_origin = np.ones(len(elected), np.bool_)
        is_new_origin[1:] = origins.take(elected[1:]) != origins.take(elected[:-1])
        first_hits: Numbers = hits.take(elected[is_new_origin])
        return first_hits
