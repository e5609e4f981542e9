"""YAML with positions and the scalars of YAML 1.2."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import yaml

from goldgate.core import limits
from goldgate.core.document import KeyPath, Keys
from goldgate.core.errors import InputError
from goldgate.core.findings import Place
from goldgate.core.lines import Lines
from goldgate.core.yamlcompose import CORRECT_IT, Composer, Node

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_FORBIDDEN_CHARACTER = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_ESCAPED_SURROGATE = r"\\u[dD][89a-fA-F]"
_FALSE_SPACE = "(?m)(?:^ *|:|^ *-)([\u00a0\u3000])"


class YamlSyntaxError(InputError):
    """The text is not YAML at all. Other errors, such as a key given twice, are in text that is."""


class _AnyAnchorLoader(yaml.BaseLoader):
    """PyYAML takes only ASCII letters in the name of an anchor, where YAML takes those of any language."""

    def scan_anchor(self, token_class: Any) -> Any:
        length = 1
        while re.fullmatch(r"[\w・-]", self.peek(length)):
            length += 1
        name = self.prefix(length)[1:]
        if name.isascii():
            return super().scan_anchor(token_class)  # type: ignore[no-untyped-call]
        start = self.get_mark()
        self.forward(length)
        return token_class(name, start, self.get_mark())


class YamlDocument:
    def __init__(self, path: str, root: Node, lines: Lines, repeated: list[KeyPath]) -> None:
        self.path = path
        self.value = root.value
        self.repeated = repeated
        """The key paths that were given two different values, where that was tolerated. The last one counts."""
        self._root = root
        self._lines = lines

    def place(self, keys: Keys = (), *, key: bool = False) -> Place:
        node = self._root
        key_offset = node.offset
        for step in keys:
            if node.members is None or step not in node.members:
                break
            key_offset, node = node.members[step]
        line, column = self._lines.locate(key_offset if key else node.offset)
        return Place(self.path, line, column)


def parse_yaml(text: str, path: str, first_line: int = 1, *, tolerate_repeats: bool = False) -> YamlDocument:
    """Parse one YAML document. Keys are always strings, as they were typed."""
    first, *others = parse_yaml_documents(text, path, first_line, tolerate_repeats=tolerate_repeats)
    if others:
        raise others[0].place().error("a second YAML document begins here, but the file may hold only one", CORRECT_IT)
    return first


def parse_yaml_documents(
    text: str, path: str, first_line: int = 1, *, tolerate_repeats: bool = False
) -> list[YamlDocument]:
    """Parse each document that is not empty. A text without any gives one, whose value is None."""
    lines = Lines(text, first_line)
    if forbidden := re.search(_FORBIDDEN_CHARACTER, text):
        cause = f"the character U+{ord(forbidden[0]):04X} is not allowed"
        raise _syntax_error(path, lines, forbidden.start(), cause)

    # The parser drops a BOM without counting it, which would shift every offset.
    without_bom = " " + text[1:] if text.startswith("\ufeff") else text
    composer = Composer(text, path, lines, tolerate_repeats)
    try:
        for event in _events(without_bom):
            composer.take(event)
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text, path, lines) from None
    except (yaml.YAMLError, ValueError) as error:
        raise _syntax_error(path, lines, 0, str(error)) from None
    roots = composer.roots or [Node(None, 0)]
    return [YamlDocument(path, root, lines, composer.repeated) for root in roots]


def _events(text: str) -> Iterator[yaml.Event]:
    """libyaml's events, as far as it gets. It is fast, but refuses two things that are YAML."""
    # JSON writers spell an emoji as the escapes of two surrogates.
    loader = _AnyAnchorLoader if re.search(_ESCAPED_SURROGATE, text) else LOADER
    given = 0
    try:
        for event in yaml.parse(text, loader):
            yield event
            given += 1
    except yaml.scanner.ScannerError as error:
        if error.context not in ("while scanning an anchor", "while scanning an alias"):
            raise
        yield from islice(yaml.parse(text, _AnyAnchorLoader), given, None)


def _syntax_error(path: str, lines: Lines, offset: int, cause: str) -> YamlSyntaxError:
    line, column = lines.locate(offset)
    return YamlSyntaxError(path, f"not valid YAML: {cause}", line, column, CORRECT_IT)


def _explain(error: yaml.MarkedYAMLError, text: str, path: str, lines: Lines) -> InputError:
    """Name the likely mistake, where the parser would only say what it expected."""
    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        line, column = lines.locate(conflict.start())
        return InputError(path, "has unresolved merge conflict markers", line, column, CORRECT_IT)

    offset = min(error.problem_mark.index, len(text)) if error.problem_mark else 0
    cause = str(error.problem)
    if text.startswith("\t", offset):
        cause = "a tab, where only spaces may indent"
    elif "nesting depth" in cause:  # libyaml looks ahead, and so may meet its own limit before we meet ours.
        line, column = lines.locate(offset)
        return InputError(path, limits.TOO_DEEP, line, column, CORRECT_IT)
    elif error.context and error.context_mark:
        context_line, _ = lines.locate(min(error.context_mark.index, len(text)))
        cause += f" ({error.context} from line {context_line})"

    # A no-break or full-width space looks right, and the parser stumbles only on its line or the next.
    last_two_lines = "\n".join(text[: offset + 1].rsplit("\n", 2)[-2:])
    if space := re.search(_FALSE_SPACE, last_two_lines):
        cause += f"; U+{ord(space[1]):04X} here or on the line before is not a space to YAML"
    return _syntax_error(path, lines, offset, cause)
