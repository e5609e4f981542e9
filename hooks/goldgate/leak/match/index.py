"""The index of the pools: flat arrays of numbers, which can be used straight from the bytes that were remembered."""

import json
from array import array
from collections.abc import Sequence
from itertools import accumulate, chain, repeat
from typing import NamedTuple

from goldgate.leak.match.pattern import LEAST_ANSWER, Pattern
from goldgate.leak.match.seeds import Seeds, choose_seeds, own_ranges
from goldgate.leak.match.table import KEY_BYTES, SeedForm, SeedTable


class Columns(NamedTuple):
    """What is known of each pattern, by its number. Texts with the same letters have one pattern."""

    votes: Sequence[int]
    reaches: Sequence[int]
    lengths: Sequence[int]
    own_starts: Sequence[int]
    own_ends: Sequence[int]
    text_ends: Sequence[int]
    """Where its texts end in ``texts``."""
    texts: Sequence[int]
    """The numbers of the texts, pattern by pattern. The answers are numbered on from the questions."""


class Index(NamedTuple):
    columns: Columns
    tables: list[SeedTable]
    span: int
    """The most letters that a use of any pattern takes."""

    def texts_of(self, pattern: int) -> Sequence[int]:
        ends = self.columns.text_ends
        return self.columns.texts[ends[pattern - 1] if pattern else 0 : ends[pattern]]

    def own_range(self, pattern: int) -> range:
        return range(self.columns.own_starts[pattern], self.columns.own_ends[pattern])


def build_index(questions: Sequence[str], answers: Sequence[str | None]) -> Index:
    patterns, texts = _distinct_patterns(questions, answers)
    owns = own_ranges(patterns)
    seeds = choose_seeds(patterns, owns)
    columns = Columns(
        votes=array("I", [chosen.votes for chosen in seeds]),
        reaches=array("I", [pattern.reach for pattern in patterns]),
        lengths=array("I", [len(pattern.letters) for pattern in patterns]),
        own_starts=array("I", [own.start for own in owns]),
        own_ends=array("I", [own.stop for own in owns]),
        text_ends=array("I", accumulate(map(len, texts))),
        texts=array("I", chain.from_iterable(texts)),
    )
    tables = [_table(form, seeds) for form in sorted({chosen.form for chosen in seeds})]
    span = max((len(pattern.letters) + pattern.reach for pattern in patterns), default=0)
    return Index(columns, tables, span)


def _distinct_patterns(questions: Sequence[str], answers: Sequence[str | None]) -> tuple[list[Pattern], list[list[int]]]:
    patterns = []
    texts: dict[tuple[bool, tuple[str, ...]], list[int]] = {}
    for number, text in enumerate([*questions, *answers]):
        pattern = Pattern(text or "", is_answer=number >= len(questions))
        if pattern.width < (LEAST_ANSWER if pattern.is_answer else 1):
            continue
        key = (pattern.is_answer, pattern.parts)
        if key not in texts:
            patterns.append(pattern)
            texts[key] = []
        texts[key].append(number)
    return patterns, list(texts.values())


def _table(form: SeedForm, seeds: Sequence[Seeds]) -> SeedTable:
    keys: list[int] = []
    patterns = array("I")
    offsets = array("I")
    for pattern, chosen in enumerate(seeds):
        if chosen.form == form:
            keys += chosen.keys
            patterns.extend(repeat(pattern, len(chosen.keys)))
            offsets.extend(chosen.offsets)
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return SeedTable(
        form,
        array("Q", map(keys.__getitem__, order)),
        array("I", map(patterns.__getitem__, order)),
        array("I", map(offsets.__getitem__, order)),
    )


def index_to_bytes(index: Index) -> bytes:
    """One line of JSON, then the arrays. Those of 64 bits come first, so that each is aligned."""
    blocks = [array("Q", table.keys).tobytes() for table in index.tables]
    for numbers in chain(index.columns, *((table.patterns, table.offsets) for table in index.tables)):
        blocks.append(array("I", numbers).tobytes())
    header = json.dumps([index.span, [table.form for table in index.tables], list(map(len, blocks))])
    padding = " " * (-(len(header) + 1) % KEY_BYTES)
    return b"".join([f"{header}{padding}\n".encode(), *blocks])


def index_from_bytes(data: bytes) -> Index:
    start = data.index(b"\n") + 1
    span, forms, sizes = json.loads(data[:start])
    blocks = []
    for size in sizes:
        blocks.append(memoryview(data)[start : start + size])
        start += size

    keys = [block.cast("Q") for block in blocks[: len(forms)]]
    rest = (block.cast("I") for block in blocks[len(forms) :])
    columns = Columns(*(next(rest) for _ in Columns._fields))
    tables = [SeedTable(SeedForm(*form), keys[number], next(rest), next(rest)) for number, form in enumerate(forms)]
    return Index(columns, tables, span)
