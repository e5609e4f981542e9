"""A large text file as slices of whole lines, each of which a worker reads for itself."""

import codecs
import io
import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from goldgate.core.errors import InputError, unreadable
from goldgate.core.files import open_regular
from goldgate.extract.stream import CHUNK_BYTES, TextStream
from goldgate.leak.match.chunk import START, Chunk, Position
from goldgate.leak.match.matcher import Matcher
from goldgate.leak.match.windows import into_chunks
from goldgate.leak.search import ScannedFile, capped

_UTF_8 = "utf-8-sig"
_CHUNKS = 4
SLICE_BYTES = _CHUNKS * CHUNK_BYTES
_CONTEXT_BYTES = 12_000
"""The text around a slice is read in steps of about this size, until no question reaches further."""


class Slice(NamedTuple):
    name: str
    start: int
    end: int


class ScannedSlice(NamedTuple):
    """Its places are counted from its own start."""

    file: ScannedFile
    end: Position


def cut_into_slices(stream: BinaryIO, name: str) -> list[Slice]:
    """There are none if some line is too long for a slice."""
    size = stream.seek(0, os.SEEK_END)
    slices = []
    start = 0
    while start < size:
        stream.seek(start + SLICE_BYTES)
        rest_of_line = stream.readline(SLICE_BYTES)
        if len(rest_of_line) == SLICE_BYTES:
            return []
        end = min(stream.tell(), size)
        slices.append(Slice(name, start, end))
        start = end
    return slices


def search_slice(root: str, matcher: Matcher, piece: Slice) -> ScannedSlice:
    name, start, end = piece
    try:
        with open_regular(os.path.join(root, name), name) as stream:
            stream.seek(start)
            data = io.BytesIO(stream.read(end - start))
            text = TextStream(data.read(len(codecs.BOM_UTF8)), data, name, _UTF_8)
            own = list(into_chunks(text.chunks((end - start) // _CHUNKS + 1), bulk=True))
            before = _as_chunks(_lines_before(stream, start), name)
            after = _as_chunks(_lines_after(stream, end), name)
            stripe = matcher.stripe_between(before, own, after)
    except (InputError, OSError) as error:
        explained = error if isinstance(error, InputError) else unreadable(name, error)
        return ScannedSlice(ScannedFile(name, [], {}, error=explained), START)
    file = ScannedFile(name, capped(matcher.search_stripe(stripe)), {}, True, text.error)
    return ScannedSlice(file, own[-1].position.after(own[-1].text) if own else START)


def joined(first: ScannedSlice, second: ScannedSlice) -> ScannedSlice:
    """Two slices that follow each other, as one."""
    offset = first.end.offset
    lines = first.end.line - 1

    def moved(position: Position) -> Position:
        return Position(position.offset + offset, position.line + lines, position.column)

    file = first.file._replace(error=first.file.error or second.file.error)
    if second.file.matches:
        later = [match._replace(position=moved(match.position)) for match in second.file.matches]
        file = file._replace(matches=capped(file.matches + later))
    damage = second.file.unchecked
    if damage and not file.unchecked:
        line = (damage.line or 1) + lines
        file = file._replace(unchecked=InputError(damage.path, damage.cause, line, hint=damage.hint))
    return ScannedSlice(file, moved(second.end))


def _as_chunks(blocks: Iterator[bytes], name: str) -> Iterator[Chunk]:
    for block in blocks:
        text = TextStream(block, io.BytesIO(), name, _UTF_8)
        yield Chunk("".join(text.chunks()), START, bulk=True)


def _lines_before(stream: BinaryIO, end: int) -> Iterator[bytes]:
    """The nearest come first."""
    size = _CONTEXT_BYTES
    while end > 0:
        start = stream.seek(max(0, end - size))
        if start:
            start += len(stream.readline())
        if start < end:
            yield stream.read(end - start)
            end = start
        else:
            size *= 2


def _lines_after(stream: BinaryIO, start: int) -> Iterator[bytes]:
    stream.seek(start)
    while block := stream.read(_CONTEXT_BYTES):
        yield block + stream.readline()
