"""What texts are compared by: four letters of a word or, in Japanese and Chinese, two letters and each kanji."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldgate.leak.match.bulk_table import Numbers, expand_ranges
from goldgate.leak.paraphrase.units import SPACE, Units

BITS = 22
"""A feature is a hash of this many bits. It is odd if the feature is only hiragana, which is mostly grammar."""

_FIRST_WIDE = 0x2E80
_DIGITS = range(0x30, 0x3A)
_HIRAGANA = range(0x3040, 0x30A0)
_KANJI = range(0x3400, 0xA000)
_MULTIPLIER = np.uint32(0x9E3779B1)


class Features(NamedTuple):
    """The distinct features of each unit, in order."""

    units: Numbers
    hashes: Numbers


def features_of(codes: NDArray[np.uint32], units: Units) -> Features:
    found = []
    for places, hashes in _features_by_place(codes):
        starts = places.searchsorted(units.starts)
        owners, numbers = expand_ranges(starts, places.searchsorted(units.ends) - starts)
        found.append((owners << BITS) + hashes.take(numbers))
    packed = np.concatenate(found)
    packed.sort()
    packed = packed.compress(np.diff(packed, prepend=-1) != 0)
    return Features(packed >> BITS, packed & (1 << BITS) - 1)


def _features_by_place(codes: NDArray[np.uint32]) -> list[tuple[Numbers, Numbers]]:
    is_wide = codes >= _FIRST_WIDE
    is_digit = _is_in(codes, _DIGITS)  # Numbers are compared on their own.
    narrow = np.pad(np.where(is_wide | is_digit, np.uint32(SPACE), codes), (1, 2), constant_values=SPACE)
    # Only the first and the last of the four may be the space around a word.
    in_word = ((narrow[1:-2] != SPACE) & (narrow[2:-1] != SPACE)).nonzero()[0]
    found = [(in_word, _hash(*(narrow.take(in_word + step) for step in range(4))))]
    if not is_wide.any():
        return found

    pairs = (is_wide[:-1] & is_wide[1:]).nonzero()[0]
    first, second = codes.take(pairs), codes.take(pairs + 1)
    is_grammar = _is_in(first, _HIRAGANA) & _is_in(second, _HIRAGANA)
    kanji = _is_in(codes, _KANJI).nonzero()[0]
    return [*found, (pairs, _hash(first, second) + is_grammar), (kanji, _hash(codes.take(kanji)))]


def _is_in(codes: NDArray[np.uint32], block: range) -> NDArray[np.bool_]:
    return (codes >= block.start) & (codes < block.stop)


def _hash(*letters: NDArray[np.uint32]) -> Numbers:
    mixed = np.zeros(len(letters[0]), np.uint32)
    for codes in letters:
        mixed ^= mixed >> np.uint32(15)
        mixed += codes
        mixed *= _MULTIPLIER
    return (mixed >> np.uint32(33 - BITS)).astype(np.int64) << 1
