"""Bytes without a byte-order mark as text: UTF-8, and for the lines that are not, the encoding that chardet tells."""

import re
from typing import NamedTuple

UTF_8 = "utf-8"

_SHIFT_JIS = "cp932"
_MULTI_BYTE = (_SHIFT_JIS, "euc_jis_2004", "gb18030", "big5hkscs", "cp949")
_SINGLE_BYTE = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874")
_UTF_16 = ("utf-16-le", "utf-16-be")

_LEAST_CONFIDENCE = 0.003
_SAMPLE_BYTES = 4096
_PHRASE = re.compile(rb"[A-Za-z ]{0,24}+[\x80-\xff][ 0-9?-\xff]*")
"""It ends at a byte that is the second half of no letter."""

_LEAD_BY_CHANCE = 3
"""A few letters of a multi-byte encoding may happen to be valid UTF-8."""


class Decoded(NamedTuple):
    text: str
    damage: int | None = None
    """The offset in ``text`` of the first bytes that did not decode."""


def decode_lines(data: bytes) -> Decoded:
    """Each line is judged alone, because a log that was appended to on Windows mixes UTF-8 with the code page."""
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError:
        lines = data.splitlines(keepends=True)

    encoding = _tell_encoding(b"".join(line for line in lines if not is_utf8(line)))
    texts: list[str] = []
    damage = None
    for line in lines:
        decoded = _decode_line(line, encoding)
        if damage is None and decoded.damage is not None:
            damage = sum(map(len, texts)) + decoded.damage
        texts.append(decoded.text)
    return Decoded("".join(texts), damage)


def decode_as(data: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding))
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding)
        return Decoded(data.decode(encoding, "replace"), len(before))


def is_utf8(data: bytes) -> bool:
    return data.isascii() or decode_as(data, UTF_8).damage is None


def is_mostly_utf8(data: bytes) -> bool:
    """chardet rules UTF-8 out at the first bad byte, and would name a code page for a file with one cut letter."""
    return _utf8_lead(data) > 0


def unmarked_utf16(head: bytes) -> str | None:
    """The codec, if this is the start of UTF-16."""
    import chardet

    answer = chardet.detect(head, include_encodings=(*_UTF_16, UTF_8), no_match_encoding=UTF_8, compat_names=False)
    return answer["encoding"] if answer["encoding"] in _UTF_16 else None


def _tell_encoding(data: bytes) -> str:
    if is_mostly_utf8(data):
        return UTF_8

    import chardet

    answer = chardet.detect(
        _sample(data),
        include_encodings=_MULTI_BYTE + _SINGLE_BYTE,
        no_match_encoding=_SHIFT_JIS,
        compat_names=False,
    )
    # chardet knows no half-width kana, so what it cannot place is taken for Shift_JIS.
    if answer["confidence"] < _LEAST_CONFIDENCE and decode_as(data, _SHIFT_JIS).damage is None:
        return _SHIFT_JIS
    return answer["encoding"] or UTF_8


def _sample(data: bytes) -> bytes:
    """The phrases that are not ASCII. Among keys, numbers and English, a few such words would count for nothing."""
    sample = b""
    for phrase in _PHRASE.finditer(data):
        sample += phrase[0] + b"\n"
        if len(sample) >= _SAMPLE_BYTES:
            break
    return sample


def _decode_line(line: bytes, encoding: str) -> Decoded:
    as_utf8 = decode_as(line, UTF_8)
    if as_utf8.damage is None:
        return as_utf8

    as_told = decode_as(line, encoding)
    is_doubtful = encoding in _SINGLE_BYTE or as_told.damage is not None
    least_lead = 0 if is_doubtful else _LEAD_BY_CHANCE + 1
    if _utf8_lead(line) >= least_lead:
        return as_utf8
    return as_told


def _utf8_lead(data: bytes) -> int:
    """How many more of the letters beyond ASCII are valid UTF-8 than are not."""
    text = data.decode(UTF_8, "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii - 2 * text.count("\ufffd")
