"""Which encoding a text is in, when it is not valid UTF-8 and has no byte-order mark."""

import re

UTF_8 = "utf-8"

_SHIFT_JIS = "cp932"
_CANDIDATES = (
    _SHIFT_JIS,
    "euc_jis_2004",  # EUC-JP with ① and the like.
    "gb18030",
    "big5hkscs",
    "cp949",
    "cp1250",
    "cp1251",
    "cp1252",
)
_LEAST_CONFIDENCE = 0.003
_SAMPLE_BYTES = 4096
_PHRASE = re.compile(rb"[A-Za-z ]{0,24}+[\x80-\xff][ 0-9?-\xff]*")
"""It ends at a byte that is the second half of no letter."""


def tell_encoding(data: bytes) -> str:
    """The codec for these bytes. It is `UTF_8` for UTF-8 with some damage."""
    if is_mostly_utf8(data):
        return UTF_8

    import chardet

    # chardet knows no half-width kana, so what it cannot place is taken for Shift_JIS.
    answer = chardet.detect(
        _sample(data),
        include_encodings=_CANDIDATES,
        no_match_encoding=_SHIFT_JIS,
        compat_names=False,
    )
    if answer["encoding"] is None or answer["confidence"] < _LEAST_CONFIDENCE:
        return _SHIFT_JIS
    return answer["encoding"]


def is_mostly_utf8(data: bytes) -> bool:
    """Whether more letters beyond ASCII decode than fail to. chardet rules UTF-8 out at the first bad byte."""
    text = data.decode(UTF_8, "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    damaged = text.count("\ufffd")
    return beyond_ascii - damaged > damaged


def _sample(data: bytes) -> bytes:
    """The phrases that are not ASCII. Among keys, numbers and English, a few such words would count for nothing."""
    sample = b""
    for phrase in _PHRASE.finditer(data):
        sample += phrase[0] + b"\n"
        if len(sample) >= _SAMPLE_BYTES:
            break
    return sample
