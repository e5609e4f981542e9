"""The search of `search.py` in NumPy, for much text."""

import numpy as np

from goldgate.leak.match.bulk_table import HashTable
from goldgate.leak.match.index import Index
from goldgate.leak.match.search import Candidate, find_candidates


class BulkSearch:
    """A hit is packed into one number, which sorts by pattern, then by origin, then by the seed's offset."""

    def __init__(self, index: Index) -> None:
        # Once it has freed a block this large, glibc keeps the memory of smaller arrays instead of mapping it anew.
        np.empty(8 << 20, np.uint8)
        self._index = index
        self._votes = np.asarray(index.columns.votes, np.int64)
        self._reaches = np.asarray(index.columns.reaches, np.int64)
        self._offset_bits = index.span.bit_length()
        self._origin_bits = 63 - self._offset_bits - len(self._votes).bit_length()
        self._tables = []
        for table in index.tables:
            hashed = HashTable(table.keys, table.form)
            offsets = np.asarray(table.offsets, np.int64)
            origins = (np.asarray(table.patterns, np.int64) << self._origin_bits) + index.span - offsets
            hits_at_the_start = (origins << self._offset_bits) + offsets
            self._tables.append((hashed, hits_at_the_start[hashed.order]))

    def find_candidates(self, letters: str) -> list[Candidate]:
        if (len(letters) + 2 * self._index.span).bit_length() > self._origin_bits:
            return find_candidates(self._index, letters)
        packed = [np.zeros(0, np.int64)]
        for hashed, hits_at_the_start in self._tables:
            places, rows = hashed.hits(letters)
            packed.append(hits_at_the_start.take(rows) + (places << self._offset_bits))
        hits = np.concatenate(packed)
        hits.sort()

        offsets = hits & (1 << self._offset_bits) - 1
        origins = hits >> self._offset_bits
        patterns = origins >> self._origin_bits
        further = self._votes.take(patterns) - 1
        last = np.arange(len(hits)) + further
        is_close = origins.take(last, mode="clip") - origins <= self._reaches.take(patterns)
        is_one_seed_again = (further > 0) & (offsets.take(last, mode="clip") == offsets)
        elected = (is_close & ~is_one_seed_again & (last < len(hits))).nonzero()[0]
        elected = elected[np.diff(origins[elected], prepend=-1) > 0]

        starts = (origins[elected] & (1 << self._origin_bits) - 1) - self._index.span
        return list(zip(patterns[elected].tolist(), starts.tolist(), offsets[elected].tolist(), strict=True))
