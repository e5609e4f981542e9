"""Streaming a text file of any size and of doubtful encoding."""

import codecs
from collections.abc import Iterator
from typing import BinaryIO

from goldgate.core.lines import unix_lines
from goldgate.core.text import marked_encoding


def read_chunks(stream: BinaryIO, size: int) -> Iterator[str]:
    """Yield the text in chunks from about ``size`` bytes each, with ``\\n`` for every line ending. Never fails."""
    data = stream.read(max(size, 4))
    encoding = marked_encoding(data)
    decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else _MixedDecoder()
    held = ""
    while data:
        text = held + decoder.decode(data, False)
        held = "\r" if text.endswith("\r") else ""  # Its \n may open the next chunk.
        yield unix_lines(text.removesuffix("\r"))
        data = stream.read(size)
    rest = held + decoder.decode(b"", True)
    if rest:
        yield unix_lines(rest)


class _MixedDecoder:
    """UTF-8, or Shift_JIS for the lines that are not: logs that were appended to on Windows mix the two."""

    def __init__(self) -> None:
        self._pending = b""

    def decode(self, data: bytes, final: bool) -> str:
        data, self._pending = self._pending + data, b""
        # A line is judged whole where it fits in a chunk.
        if not final and (end := data.rfind(b"\n") + 1) > 0:
            data, self._pending, final = data[:end], data[end:], True
        try:
            text, used = codecs.utf_8_decode(data, "strict", final)
        except UnicodeDecodeError:
            return "".join(self._line(line, final or line.endswith(b"\r")) for line in data.splitlines(keepends=True))
        self._pending = data[used:] + self._pending
        return text

    def _line(self, line: bytes, final: bool) -> str:
        readings = []
        for encoding in ("utf-8", "cp932"):
            decoder = codecs.getincrementaldecoder(encoding)("replace")
            text = decoder.decode(line, final)
            readings.append((text.count("\ufffd"), text, decoder.getstate()[0]))
            if not readings[0][0]:
                break
        _, text, rest = min(readings, key=lambda reading: reading[0])
        self._pending = rest + self._pending
        return text
