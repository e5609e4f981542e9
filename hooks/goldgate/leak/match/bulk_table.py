"""The table of `table.py` in NumPy, for much text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from goldgate.leak.match.table import KEY_BYTES, SeedForm

Numbers = NDArray[np.int64]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_STEP = 1 << 14
"""This many letters are looked up at a time, so that the work stays in the processor's cache."""
_BUCKET_BITS = 3
"""Eight slots share a bucket of rows."""


class HashTable:
    """Finds keys by a hash. One array of flags rules out most places, before anything else is read."""

    def __init__(self, keys: Sequence[int] | NDArray[np.uint64], form: SeedForm) -> None:
        self._form = form
        bits = min(max((len(keys) * 12).bit_length(), 12), 23)
        self._shift = np.uint64(64 - bits)
        unordered = np.asarray(keys, np.uint64)
        slots = self._slots(unordered)
        self.order = np.argsort(slots)
        self._keys = unordered[self.order]
        self._is_used = np.zeros(1 << bits, np.bool_)
        self._is_used[slots] = True
        buckets = 1 << (bits - _BUCKET_BITS)
        self._starts = np.zeros(buckets + 1, np.int32)
        self._starts[1:] = np.bincount(slots >> _BUCKET_BITS, minlength=buckets).cumsum()

    def _slots(self, keys: NDArray[np.uint64]) -> Numbers:
        slots = keys * _MULTIPLIER
        slots >>= self._shift
        return slots.view(np.int64)

    def hits(self, letters: str) -> tuple[Numbers, Numbers]:
        """Each letter at which a key begins, and that key's number in ``order``."""
        form = self._form
        size = max(0, len(letters) - form.length + 1)
        text_keys = np.ndarray(size, np.uint64, form.encode(letters) + bytes(KEY_BYTES), strides=(form.letter_bytes,))
        found_places = [np.zeros(0, np.int64)]
        found_keys = [np.zeros(0, np.uint64)]
        for start in range(0, size, _STEP):
            keys = text_keys[start : start + _STEP].copy()
            if form.length * form.letter_bytes < KEY_BYTES:
                keys &= np.uint64(form.mask)
            flagged = self._is_used.take(self._slots(keys), mode="wrap").nonzero()[0]
            found_places.append(flagged + start)
            found_keys.append(keys.take(flagged))

        keys = np.concatenate(found_keys)
        buckets = self._slots(keys) >> _BUCKET_BITS
        starts = self._starts.take(buckets)
        owners, rows = expand_ranges(starts, self._starts.take(buckets + 1) - starts)
        same = (self._keys.take(rows) == keys.take(owners)).nonzero()[0]
        return np.concatenate(found_places).take(owners.take(same)), rows.take(same)


def expand_ranges(starts: NDArray[np.integer], sizes: NDArray[np.integer]) -> tuple[Numbers, Numbers]:
    """Every number in each of these ranges, as two arrays: which range it is in, and the number."""
    owners = np.repeat(np.arange(len(starts)), sizes)
    shifts = starts - (sizes.cumsum() - sizes)
    return owners, np.arange(len(owners)) + shifts.take(owners)


def count_keys(keys: Sequence[int], form: SeedForm, letters: str) -> list[int]:
    """How often each key occurs in ``letters``."""
    distinct, numbers = np.unique(np.asarray(keys, np.uint64), return_inverse=True)
    table = HashTable(distinct, form)
    counts = np.zeros(len(distinct), np.int64)
    step = 8 * _STEP
    for start in range(0, len(letters), step):
        _, rows = table.hits(letters[start : start + step + form.length - 1])
        counts[table.order] += np.bincount(rows, minlength=len(distinct))
    frequencies: list[int] = counts[numbers].tolist()
    return frequencies
