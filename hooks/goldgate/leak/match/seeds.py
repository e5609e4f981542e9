"""Choosing the seeds by which each pattern is looked for."""

import os
from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from goldgate.leak.match.pattern import LEAST_PART, Pattern
from goldgate.leak.match.table import SeedForm

_LATIN_LENGTHS = ((48, 8), (12, 6), (8, 4), (6, 3))
_WIDE_LENGTHS = ((36, 4), (6, 3), (4, 2))
"""The seeds' length, for a pattern of at least so many letters. A shorter one is its own seed."""
_FEWEST_SIDE_BY_SIDE = 6
"""A pattern with room for fewer seeds gets one at every letter."""
_STOCK = 100
"""A seed that the pools hold more often than this would be all over the searched text too."""
_LEAST_SHARED = 40
_LEAST_OWN = 40
_BULK_LETTERS = 300_000


class Seeds(NamedTuple):
    """Those of one pattern."""

    form: SeedForm
    keys: Sequence[int]
    offsets: Sequence[int]
    votes: int
    """How many of them a text must have close together, to be looked at."""


class _Cut(NamedTuple):
    seeds: Seeds
    spoilt: int
    """How many of them a use may lack, and must still be found."""


def own_ranges(patterns: Sequence[Pattern]) -> list[range]:
    """The letters of each, without a long beginning or ending that another has too, such as a preamble."""
    beginnings = _shared_beginnings([pattern.letters for pattern in patterns])
    endings = _shared_beginnings([pattern.letters[::-1] for pattern in patterns])
    ranges = []
    for pattern, beginning, ending in zip(patterns, beginnings, endings, strict=True):
        own = range(beginning, len(pattern.letters) - ending)
        least = _LEAST_OWN // 2 if pattern.is_wide else _LEAST_OWN
        ranges.append(own if len(own) >= least else range(len(pattern.letters)))
    return ranges


def _shared_beginnings(texts: list[str]) -> list[int]:
    shared: dict[str, int] = {}
    for one, other in pairwise(sorted(set(texts))):
        if len(one) >= _LEAST_SHARED and other.startswith(one[:_LEAST_SHARED]):
            length = len(os.path.commonprefix([one, other]))  # noqa: RUF071
            shared[one] = max(length, shared.get(one, 0))
            shared[other] = length
    return [shared.get(text, 0) for text in texts]


def choose_seeds(patterns: Sequence[Pattern], owns: Sequence[range], bulk: bool) -> list[Seeds]:
    """Cut each pattern's own letters into seeds, count them in the pools, and keep the rare ones."""
    cuts = [_cut(pattern, own) for pattern, own in zip(patterns, owns, strict=True)]
    pool = " ".join(pattern.letters for pattern in patterns)
    keys: dict[SeedForm, array[int]] = {}
    for cut in cuts:
        keys.setdefault(cut.seeds.form, array("Q")).extend(cut.seeds.keys)
    counts = {form: iter(_occurrences(keys[form], form, pool, bulk)) for form in keys}

    chosen = []
    for pattern, cut in zip(patterns, cuts, strict=True):
        frequencies = list(islice(counts[cut.seeds.form], len(cut.seeds.keys)))
        chosen.append(_keep_rare(pattern, cut, frequencies))
    return chosen


def _cut(pattern: Pattern, own: range) -> _Cut:
    stretches = []
    start = 0
    for part in pattern.parts:
        stretches.append(range(max(start, own.start), min(start + len(part), own.stop)))
        start += len(part)

    lengths = _WIDE_LENGTHS if pattern.is_wide else _LATIN_LENGTHS
    length = next((length for least, length in lengths if len(own) >= least), len(own))
    length = min(length, max(map(len, stretches)))
    overlap = sum(len(stretch) // length for stretch in stretches) < _FEWEST_SIDE_BY_SIDE
    offsets: list[int] = []
    for stretch in stretches:
        offsets += stretch[: max(0, len(stretch) - length + 1) : 1 if overlap else length]

    if overlap:
        edits = min(len(pattern.letters) - pattern.least, 2)
        spoilt = max(edits * length, length - 1)  # An insertion, too, spoils those that reach across it.
        votes = 2
    else:
        spoilt = len(own) // 20 + 2
        votes = min(max(len(offsets) // 6, 2), 8)
    form = SeedForm(length, 2 if pattern.is_wide else 1)
    return _Cut(Seeds(form, form.keys_at(pattern.letters, offsets), offsets, votes), spoilt)


def _occurrences(keys: "array[int]", form: SeedForm, pool: str, bulk: bool) -> list[int]:
    if bulk or len(pool) > _BULK_LETTERS:
        from goldgate.leak.match.bulk_table import count_keys

        return count_keys(keys, form, pool)
    counts = Counter(filter(set(keys).__contains__, form.keys_at_each_letter(pool)))
    return [counts[key] for key in keys]


def _keep_rare(pattern: Pattern, cut: _Cut, frequencies: list[int]) -> Seeds:
    """All seeds that are unique, and as many others as it takes for enough votes to outlast the edits of a copy."""
    form, keys, offsets, votes = cut.seeds
    by_rarity = sorted(range(len(keys)), key=frequencies.__getitem__)
    kept = set() if pattern.is_answer else set(by_rarity[: frequencies.count(1)])
    if pattern.width > LEAST_PART and not pattern.is_answer:
        # Any half of a question holds one of its quarters whole.
        for start, end in pairwise([len(keys) * quarter // 4 for quarter in range(5)]):
            if frequencies[start:end].count(1) < votes:
                rarest = sorted(range(start, end), key=frequencies.__getitem__)[:votes]
                kept.update(number for number in rarest if frequencies[number] <= _STOCK)
    for number in by_rarity:
        if len(kept) >= cut.spoilt + votes or (kept and frequencies[number] > _STOCK):
            break
        kept.add(number)

    votes = max(1, min(votes, len(kept) - cut.spoilt))
    return Seeds(form, [keys[number] for number in kept], [offsets[number] for number in kept], votes)
