"""The search: the places in a text at which enough seeds of one pattern stand close together."""

from goldgate.leak.match.index import Index

Candidate = tuple[int, int, int]
"""A pattern; its origin, the letter at which an exact copy would begin; and the offset of a seed that says so.

It is a plain tuple because a large file has hundreds of thousands.
"""


def find_candidates(index: Index, letters: str) -> list[Candidate]:
    """One for each pattern and origin, in order. ``bulk_search`` gives the same for much text."""
    hits = []
    for table in index.tables:
        for at, row in table.hits(letters):
            hits.append((table.patterns[row], at - table.offsets[row], table.offsets[row]))
    hits.sort()

    candidates: list[Candidate] = []
    for first, (pattern, origin, offset) in enumerate(hits):
        last = first + index.columns.votes[pattern] - 1
        if last >= len(hits) or (candidates and candidates[-1][:2] == (pattern, origin)):
            continue
        last_pattern, last_origin, last_offset = hits[last]
        is_close = last_pattern == pattern and last_origin - origin <= index.columns.reaches[pattern]
        is_one_seed_again = last != first and last_offset == offset
        if is_close and not is_one_seed_again:
            candidates.append((pattern, origin, offset))
    return candidates
