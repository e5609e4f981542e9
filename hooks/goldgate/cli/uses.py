"""Listing uses of Golden questions, as `freeze`, `allow` and `init` do."""

from collections.abc import Sequence

from goldgate.leak.uses import Use

_MOST_LISTED = 50


def use_lines(uses: Sequence[Use]) -> list[str]:
    lines = []
    for use in sorted(uses, key=lambda use: use.place)[:_MOST_LISTED]:
        note = "" if use.is_copy else f" ({use.similarity:g}% similar)"
        place = f"{use.place}:{use.location}" if use.location else str(use.place)
        lines.append(f"  {place}: {use.question.id}{note}")
    if len(uses) > _MOST_LISTED:
        lines.append(f"  and {len(uses) - _MOST_LISTED:,} more")
    return lines
