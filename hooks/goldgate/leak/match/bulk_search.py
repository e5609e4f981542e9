"""The search of `search.py` in NumPy, for much text."""

import numpy as np

from goldgate.leak.match.bulk_table import HashTable, Numbers
from goldgate.leak.match.index import Index
from goldgate.leak.match.search import Candidate, find_candidates


class BulkSearch:
    """A hit is packed into one number, which sorts by pattern, then by origin, then by the seed's offset."""

    def __init__(self, index: Index) -> None:
        # Once it has freed a block this large, glibc keeps the memory of smaller arrays instead of mapping it anew.
        np.empty(8 << 20, np.uint8)
        self._index = index
        self._further_votes = np.asarray(index.columns.votes, np.int64) - 1
        self._reaches = np.asarray(index.columns.reaches, np.int64)
        self._offset_bits = index.span.bit_length()
        self._origin_bits = 63 - self._offset_bits - len(self._reaches).bit_length()
        self._tables = []
        for table in index.tables:
            hashed = HashTable(table.keys, table.form)
            offsets = np.asarray(table.offsets, np.int64)
            origins = (np.asarray(table.patterns, np.int64) << self._origin_bits) + index.span - offsets
            hits_at_the_start = (origins << self._offset_bits) + offsets
            self._tables.append((table.form, hashed, hits_at_the_start[hashed.order]))

    def find_candidates(self, letters: str) -> list[Candidate]:
        if (len(letters) + 2 * self._index.span).bit_length() > self._origin_bits:
            return find_candidates(self._index, letters)
        hits = self._sorted_hits(letters)
        origins = hits >> self._offset_bits
        patterns = origins >> self._origin_bits
        lasts = np.arange(len(hits)) + self._further_votes.take(patterns)
        firsts = (origins.take(lasts, mode="clip") - origins <= self._reaches.take(patterns)).nonzero()[0]
        firsts = firsts[lasts.take(firsts) < len(hits)]
        lasts = lasts.take(firsts)

        offset_mask = (1 << self._offset_bits) - 1
        has_other_seed = hits.take(firsts) & offset_mask != hits.take(lasts) & offset_mask
        elected = firsts[has_other_seed | (firsts == lasts)]
        elected_origins = origins.take(elected)
        is_new_origin = np.ones(len(elected), np.bool_)
        is_new_origin[1:] = elected_origins[1:] != elected_origins[:-1]
        elected = elected[is_new_origin]

        starts = (origins.take(elected) & (1 << self._origin_bits) - 1) - self._index.span
        offsets = hits.take(elected) & offset_mask
        return list(zip(patterns.take(elected).tolist(), starts.tolist(), offsets.tolist(), strict=True))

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
