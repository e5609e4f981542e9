"""A Markdown file as the run of blocks that a CommonMark parser sees, without their markup."""

import re
from enum import Enum, auto
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from goldgate.core.frontmatter import front_matter
from goldgate.pools.formats.labels import EMPHASIS, label_of
from goldgate.pools.formats.table import Row

_CHECKBOX = re.compile(r"\[[ xX]\]\s+")
_MARKER_BEFORE_WIDE_SPACE = re.compile(r"(?m)^( *(?:[-*+]|\d+[.)]|#+))[\u00a0\u3000]")
"""Pasted or typed in Japanese, it looks like any other item or heading."""
_OWN_BULLET = "・"


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    CODE = auto()
    TABLE = auto()
    RULE = auto()


class Item(NamedTuple):
    """One item of a list."""

    list_number: int
    number: int
    """Both count through the whole file."""
    is_ordered: bool


class Block(NamedTuple):
    kind: Kind
    line: int
    text: str
    items: tuple[Item, ...]
    """The list items in which it stands, outermost first."""
    starts_item: bool = False
    rows: tuple[Row, ...] = ()
    level: int = 0
    """Of a heading, from 1."""


def parse_blocks(text: str) -> list[Block]:
    if text.startswith("---") and (block := front_matter(text)):
        text = "\n" * (text.count("\n") - block.body.count("\n")) + block.body
    text = _MARKER_BEFORE_WIDE_SPACE.sub(r"\1 ", text)
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    builder = _Builder()
    for token in parser.parse(text.replace(EMPHASIS, " ")):
        builder.take(token)
    return builder.blocks


class _Builder:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._lists: list[Item] = []
        self._items: list[Item] = []
        self._counter = 0
        self._at_item_start = False
        self._previous = Token("", "", 0)
        self._rows: list[Row] = []

    def take(self, token: Token) -> None:
        line = token.map[0] + 1 if token.map else 0
        if token.type in ("bullet_list_open", "ordered_list_open", "list_item_open"):
            self._open(token)
        elif token.type in ("bullet_list_close", "ordered_list_close"):
            self._lists.pop()
        elif token.type == "list_item_close":
            self._items.pop()
        elif token.type == "inline":
            self._take_inline(_render(token), line)
        elif token.type in ("fence", "code_block"):
            self._add(Kind.CODE, line, token.content.rstrip("\n"))
        elif token.type == "hr":
            self._add(Kind.RULE, line, "")
        elif token.type == "html_block":
            self._take_paragraph(_without_tags(token.content), line)
        elif token.type == "tr_open":
            self._rows.append(Row(line, []))
        elif token.type == "table_close":
            self.blocks.append(Block(Kind.TABLE, self._rows[0].number, "", tuple(self._items), rows=tuple(self._rows)))
            self._rows = []
        self._previous = token

    def _open(self, token: Token) -> None:
        self._counter += 1
        if token.type == "list_item_open":
            self._items.append(self._lists[-1]._replace(number=self._counter))
            self._at_item_start = True
        else:
            self._lists.append(Item(self._counter, 0, is_ordered=token.type == "ordered_list_open"))

    def _take_inline(self, text: str, line: int) -> None:
        if self._previous.type in ("th_open", "td_open"):
            self._rows[-1].cells.append(text.replace(EMPHASIS, "").strip())
        elif self._previous.type == "heading_open":
            self._add(Kind.HEADING, line, text)
            self.blocks[-1] = self.blocks[-1]._replace(level=int(self._previous.tag[1]))
        else:
            self._take_paragraph(text, line)

    def _take_paragraph(self, text: str, line: int) -> None:
        """A line with a label of its own starts a block, as it does for a reader, though not for CommonMark."""
        if self._at_item_start:
            text = _CHECKBOX.sub("", text, count=1) if _CHECKBOX.match(text) else text
        can_continue = False
        for offset, part in enumerate(text.split("\n")):
            label = label_of(part)
            if part.startswith(_OWN_BULLET):
                self._add_own_item(line + offset, part.removeprefix(_OWN_BULLET).strip())
            elif can_continue and not (label and (label.is_id or label.marks_note or _is_named(part))):
                self.blocks[-1] = self.blocks[-1]._replace(text=f"{self.blocks[-1].text}\n{part}")
            elif part.strip():
                self._add(Kind.PARAGRAPH, line + offset, part)
            can_continue = bool(part.strip())

    def _add_own_item(self, line: int, text: str) -> None:
        self._counter += 1
        items = (*self._items, Item(0, self._counter, is_ordered=False))
        self.blocks.append(Block(Kind.PARAGRAPH, line, text, items, starts_item=True))

    def _add(self, kind: Kind, line: int, text: str) -> None:
        self.blocks.append(Block(kind, line, text, tuple(self._items), self._at_item_start and bool(self._items)))
        self._at_item_start = False


def _is_named(line: str) -> bool:
    """Whether its label is in bold, or is a single word: ``**Checks:**``, ``Q:``."""
    label = label_of(line)
    return label is not None and (line.startswith((EMPHASIS, "*")) or " " not in label.name)


def _render(inline: Token) -> str:
    """The text that a reader sees. Link targets, pictures and comments are none of it."""
    parts = []
    for token in inline.children or ():
        if token.type == "text":
            parts.append(token.content)
        elif token.type == "code_inline":
            parts.append(f"{token.markup}{token.content}{token.markup}")
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type in ("em_open", "em_close", "strong_open", "strong_close"):
            parts.append(EMPHASIS)
        elif token.type == "html_inline":
            parts.append(_without_tags(token.content))
    return "".join(parts)


def _without_tags(html: str) -> str:
    """Only the tags that format text go: ``<name>`` in a question is a part of it."""
    html = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), html)
    html = re.sub(r"(?i)<br ?/?>", " ", html)
    return re.sub(r"(?i)</?(?:a|b|i|u|p|em|strong|span|div|details|summary|ul|ol|li|img)\b[^<>]{0,500}>", "", html)
