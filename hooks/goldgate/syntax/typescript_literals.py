"""The values of JavaScript's strings, numbers and keys."""

import re

from tree_sitter import Node

from goldgate.syntax.typescript_nodes import text

_ESCAPE = re.compile(r"\\(u\{[0-9a-fA-F]+\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[0-3][0-7]{0,2}|[4-7][0-7]?|.)", re.DOTALL)
_SINGLE_ESCAPES = {
    "b": "\b",
    "f": "\f",
    "n": "\n",
    "r": "\r",
    "t": "\t",
    "v": "\v",
    "\n": "",
    "\u2028": "",
    "\u2029": "",
}
_LAST_CODE_POINT = 0x10FFFF


def unescape(written: str) -> str:
    if "\\" not in written:
        return written
    units = _ESCAPE.sub(_character, written)
    # Two escapes may be the halves of one character.
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _character(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) == 1:
        return _SINGLE_ESCAPES.get(code, code)
    code_point = int(code[1:].strip("{}"), 16)
    if code_point > _LAST_CODE_POINT:
        return escape[0]
    return chr(code_point)


def number_value(node: Node) -> int | float | None:
    digits = text(node).replace("_", "").removesuffix("n")
    try:
        if re.fullmatch(r"0[0-7]+", digits):
            return int(digits, 8)
        if re.fullmatch(r"0[xXoObB]\w+|0|[1-9][0-9]*", digits):
            return int(digits, 0)
        return float(digits)
    except ValueError:
        return None


def key_name(key: Node | None) -> str | None:
    """The name of a property, a method or a field. None if it is computed."""
    if key is None or key.type == "computed_property_name":
        return None
    if key.type == "string":
        return unescape(text(key)[1:-1])
    return text(key)
