"""A bound for short questions in much text, where most of their candidates lie within a longer sentence.

What stands alone is made of whole words, which are runs of letters. So a word of it has few letters that the question
lacks. A Japanese word of this kind is a whole phrase, and seldom passes.
"""

import numpy as np
from numpy.typing import NDArray

from goldgate.leak.match import normalise
from goldgate.leak.match.bulk_letters import BEFORE_A_COLON, DEPENDS_ON_NEIGHBOURS, LINE_BREAK, code_points, fold_each
from goldgate.leak.match.bulk_table import Numbers, expand_ranges
from goldgate.leak.match.chunk import Chunk


def may_stand_alone(
    chunk: Chunk, seeds: Numbers, letter_bits: NDArray[np.uint64], slacks: Numbers
) -> NDArray[np.bool_]:
    """For each candidate: its seed's place among the chunk's letters, and two columns of the index for its pattern."""
    starts, word_bits = _words(chunk)
    # Edits may leave the seed a little outside the use.
    earliest = seeds - 2 * slacks
    latest = seeds + slacks
    passes: NDArray[np.bool_] = (earliest < 0) | (latest >= len(chunk.letters))

    first_words = starts.searchsorted(earliest.clip(0), "right") - 1
    last_words = starts.searchsorted(latest.clip(0), "right") - 1
    owners, words = expand_ranges(first_words, last_words - first_words + 1)
    lacking = np.bitwise_count(word_bits.take(words) & ~letter_bits.take(owners))
    passes[owners[lacking <= slacks.take(owners)]] = True
    return passes


def _words(chunk: Chunk) -> tuple[Numbers, NDArray[np.uint64]]:
    """The letter at which each word begins, and its letters as `Pattern.letter_bits` gives them."""
    folded = _folded(normalise.unescape(chunk.text))
    edges = np.diff(folded > LINE_BREAK, prepend=False).nonzero()[0]
    lengths = edges[1::2] - edges[::2]
    starts = lengths.cumsum() - lengths
    bits = np.bitwise_or.reduceat(np.uint64(1) << (code_points(chunk.letters) & 63), starts)
    # A word before a colon may end in the name of the next turn, as 首都は回答: does. Any question may have it.
    bits[folded.take(edges[1::2]) == BEFORE_A_COLON] = 0
    return starts, bits


def _folded(text: str) -> NDArray[np.uint32]:
    """The text's end counts as a colon. A line that the table cannot spell becomes one word before a colon."""
    folded = fold_each(text + ":")
    pieces = []
    done = 0
    for place in (folded == DEPENDS_ON_NEIGHBOURS).nonzero()[0].tolist():
        if place < done:
            continue
        line_start = text.rfind("\n", 0, place) + 1
        pieces.append(folded[done:line_start])
        done = text.find("\n", place) + 1 or len(text)
        letters = normalise.letters_in_lines(text[line_start:done]).removesuffix("\n")
        pieces.append(fold_each("x" * len(letters) + ":"))
    return np.concatenate([*pieces, folded[done:]])
