"""The text of a file, in whichever encoding it was saved."""

import codecs

from goldgate.core.errors import InputError
from goldgate.core.lines import unix_lines
from goldgate.core.text import SAVE_AS_UTF8, decode, marked_encoding
from goldgate.extract.encoding import UTF_8, is_mostly_utf8, tell_encoding


def decode_text(data: bytes, path: str) -> str:
    """A whole file's text, without its BOM and with ``\\n`` for every line ending. A bad byte is an error."""
    if marked_encoding(data) or b"\0" in data[:4] or _is_utf8(data):
        return decode(data, path)

    lines = data.splitlines(keepends=True)
    encoding = UTF_8 if is_mostly_utf8(data) else _encoding_of_other_lines(lines)
    texts = []
    for number, line in enumerate(lines, 1):
        try:
            texts.append(line.decode(UTF_8 if _is_utf8(line) else encoding))
        except UnicodeDecodeError as error:
            column = len(line[: error.start].decode(encoding, "replace")) + 1
            raise InputError(path, _undecodable(encoding), number, column, SAVE_AS_UTF8) from None
    return unix_lines("".join(texts))


def _is_utf8(data: bytes) -> bool:
    try:
        codecs.utf_8_decode(data, "strict", True)
    except UnicodeDecodeError:
        return False
    return True


def _encoding_of_other_lines(lines: list[bytes]) -> str:
    """A log that was appended to on Windows has lines in UTF-8 and lines in the code page."""
    return tell_encoding(b"".join(line for line in lines if not _is_utf8(line)))


def _undecodable(encoding: str) -> str:
    if encoding == UTF_8:
        return "is not valid UTF-8"
    return "is not valid UTF-8, and its encoding cannot be told"
