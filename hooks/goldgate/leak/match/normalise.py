"""One spelling for all the ways in which a question can be written down.

Questions and scanned text go through the same steps, so whatever a step misreads (the ``\\t`` of ``\\times``) is
misread alike on both sides.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache

MARGIN = 48
"""No escape of one character is longer."""

_HEX = "[0-9a-fA-F]"
_PERCENT = "%(?:25)*"
_TAIL = f"{_PERCENT}[89abAB]{_HEX}"
# Each escape, as a whole character. More backslashes, &amp; and %25 come from text that was escaped again.
_UNIT = rf"u{_HEX}{{4}}"
_CODED = rf"{_UNIT}(?:\\++{_UNIT})*|x{_HEX}{{2}}(?:\\++x{_HEX}{{2}})*|U00{_HEX}{{6}}|u\{{{_HEX}{{1,6}}\}}"
_ENTITY = rf"&(?:amp;)*(?:#[0-9]{{1,7}}|#[xX]{_HEX}{{1,6}}|[A-Za-z][A-Za-z0-9]{{1,30}});"
_URL = rf"(?:25)*(?:[0-7]{_HEX}|[cdCD]{_HEX}{_TAIL}|[eE]{_HEX}(?:{_TAIL}){{2}}|[fF][0-4](?:{_TAIL}){{3}})"
_TAG = r"</?(?:(br|p|li|td|th|tr|div)|b|i|u|em|strong|span|mark|code|wbr) ?/?>"

_BACKSLASH_RUN = re.compile(rf"\\(?:{_CODED})")
_LINE_BREAKS = re.compile(r"\\[nrt]")
_ENTITIES = re.compile(_ENTITY)
_URL_RUN = re.compile(rf"%{_URL}(?:%{_URL})*")
_TAGS = re.compile(_TAG)
_SEPARATORS = re.compile(r"[\W_]+")

_ASCII_LOWER = bytes(range(256)).lower()
_ASCII, _NOT_ASCII = bytes(range(128)), bytes(range(128, 256))
_ASCII_OTHER = bytes(code for code in range(128) if not chr(code).isalnum())


def unescape(text: str) -> str:
    """Undo JSON, Python, HTML and URL escapes."""
    if "\\" in text:
        text = _BACKSLASH_RUN.sub(lambda match: _coded(match[0]), text)
        text = _LINE_BREAKS.sub("\n", text)
    if "%" in text:
        text = _URL_RUN.sub(_percent, text)
    if "&" in text:
        text = _ENTITIES.sub(lambda match: _entity(match[0]), text)
    if "<" in text:
        text = _TAGS.sub(lambda match: "\n" if match[1] else "", text)
    return text


@lru_cache(maxsize=1024)
def _coded(run: str) -> str:
    digits = run.replace("\\", "")
    if digits[0] == "x":
        data = bytes.fromhex(digits.replace("x", ""))
        try:
            return data.decode()
        except UnicodeDecodeError:
            return data.decode("latin-1")
    if digits[0] == "U" or digits[1] == "{":
        return chr(min(int(digits[1:].strip("{}"), 16), 0x10FFFF))
    return bytes.fromhex(digits.replace("u", "")).decode("utf-16-be", "replace")


def _percent(match: re.Match[str]) -> str:
    digits = re.sub(f"{_PERCENT}(?={_HEX}{{2}})", "", match[0])
    return bytes.fromhex(digits).decode("utf-8", "replace")


@lru_cache(maxsize=4096)
def _entity(entity: str) -> str:
    import html

    return html.unescape(re.sub("^&(?:amp;)*(?=.)", "&", entity))


def fold(text: str) -> str:
    """Drop the differences of case, width and Unicode form."""
    if text.isascii():
        return text.lower()
    # A line that is normal already passes at once, and most Japanese lines are, but for these few marks.
    for wide, narrow in zip("？！（）：　", "?!(): ", strict=True):
        text = text.replace(wide, narrow)
    return "\n".join([unicodedata.normalize("NFKC", line) for line in text.split("\n")]).casefold()


def letters(text: str) -> str:
    """The normalised text: nothing but folded letters and digits."""
    return _SEPARATORS.sub("", fold(unescape(text)))


def letter_bytes(text: str) -> bytes:
    """``letters(text)`` in UTF-8. Text that is nearly all ASCII, as most large files are, takes a much faster way."""
    text = unescape(text)
    if text.isascii():
        return text.encode().translate(_ASCII_LOWER, _ASCII_OTHER)
    data = text.encode("utf-8", "replace")
    if len(data) - len(text) > len(text) // 25:
        return _SEPARATORS.sub("", fold(text)).encode()
    # With a few typographic marks and no foreign letter, dropping all that is not ASCII comes to the same.
    if all(map(_is_mere_mark, set(data.translate(None, _ASCII).decode()))):
        return data.translate(_ASCII_LOWER, _ASCII_OTHER + _NOT_ASCII)
    lines = (line if line.isascii() else _SEPARATORS.sub("", fold(line)) for line in text.split("\n"))
    return "".join(lines).encode().translate(_ASCII_LOWER, _ASCII_OTHER)


@lru_cache(maxsize=4096)
def _is_mere_mark(character: str) -> bool:
    return unicodedata.category(character)[0] != "M" and not any(map(str.isalnum, fold(character)))


def _characters(text: str) -> list[int]:
    """The offsets at which a character, or the escape of one, begins."""
    pair = rf"\\++u[dD][89abAB]{_HEX}{{2}}\\++{_UNIT}"
    byte = rf"\\++x{_HEX}{{2}}(?:\\++x[89abAB]{_HEX})*"
    one = rf"{pair}|{byte}|\\++(?:{_UNIT}|[nrt]|{_CODED})?|{_ENTITY}|%{_URL}|{_TAG}|."
    return [match.start() for match in re.finditer(one, text, re.DOTALL)]


def offset_of_letter(text: str, number: int) -> int:
    """Where in ``text`` the letter with this number in ``letters(text)`` is written, or its escape begins."""
    starts = _characters(text) or [0]
    return starts[bisect_right(starts, number, key=lambda start: len(letters(text[:start]))) - 1]


def safe_cut(text: str, at: int) -> int:
    """An offset at or a little before ``at`` where a cut tears no escape, and no letter from its mark."""
    if at >= len(text):
        return len(text)
    floor = max(0, at - 2 * MARGIN)
    if (end := text.rfind("\n", floor, at)) >= 0:
        return end + 1
    near = text[floor : at + MARGIN]
    if near.isascii() and (space := near.rfind(" ", 0, at - floor)) > 0 and near[space + 1 : space + 2] not in "/>":
        return floor + space
    for start in reversed(_characters(near)):
        if 0 < start <= at - floor:
            following = unicodedata.normalize("NFKD", unescape(near[start : start + MARGIN])[:1] or " ")[0]
            if unicodedata.category(following)[0] != "M" and not "\u1160" <= following <= "\u11ff":
                return floor + start
    return at
