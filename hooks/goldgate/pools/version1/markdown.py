"""Pools in Markdown and in plain text."""

import re
from collections.abc import Iterator

from goldgate.pools.version1.fields import id_column, question_column
from goldgate.pools.version1.found import Found

_ID = r"(?:[A-Za-zＡ-Ｚａ-ｚ]{1,12}(?:[-_][A-Za-z]{1,12}){0,3}[-_ ]?|質問|設問|問)\d{1,9}(?:[-_.]\d{1,9}){0,3}[a-z]?"
_END = r"[.:)．：）、]"
_LABEL = re.compile(
    rf"(?:(?:\*\*|__|`|[\[【(（])+({_ID}|\d+){_END}?(?:\*\*|__|`|[\]】)）])+{_END}?"  # **Q1.**  [Q1]
    rf"|(?:\*\*)?({_ID}){_END}(?!\d)"  # Q1:
    rf"|([QＱ問]\d+)(?!\S))\s*"  # Q1
)
_ITEM = re.compile(r"[\s>]*+(?:([-*+])\s++(?:\[[ xX]\]\s)?|(\d{1,9})[.)]\s++|(#{1,6})\s++|(・))?")
_ASKS = re.compile(r"(?i:[qｑ])|質問|設問|問")
_NOT_ASKED = re.compile(r"(?i:a|ans|answer)[-_ ]?\d")
_ANSWER = re.compile(r"\W*(?:A\d*|Answer|Expected|回答|答え|正解|期待)\w{0,4}\W{0,2}[.:：]")


def markdown_questions(text: str, field: str | None) -> list[Found]:
    """List items with an id, headings and paragraphs with a Q id, and tables. Failing all that, a numbered list."""
    lines = _prose_lines(text)
    labelled, numbered = [], []
    for index, line in enumerate(lines):
        item = _ITEM.match(line)
        assert item
        label = _LABEL.match(line, item.end())
        name = label and (label[1] or label[2] or label[3])
        if label and name and not re.match(r"[vV]\d", name) and (item[1] or item[2] or item[4] or _ASKS.match(name)):
            labelled.append(Found(index + 1, name, _continued(lines, index, label.end(), heading=bool(item[3]))))
        elif item[2]:
            numbered.append(Found(index + 1, None, _continued(lines, index, item.end(), heading=False)))
    if any(_ASKS.match(str(each.id)) for each in labelled):
        labelled = [each for each in labelled if not _NOT_ASKED.match(str(each.id))]
    tabled = list(_table_questions(lines, field))
    return tabled if field and tabled else sorted(labelled + tabled, key=lambda each: each.line) or numbered


def _prose_lines(text: str) -> list[str]:
    """The lines, with those of front matter, comments and code blocks left blank."""
    hidden = r"\A---[ \t]*\n.*?^---[ \t]*$|<!--.*?(?:-->|\Z)|^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)"
    return re.sub(hidden, lambda match: "\n" * match[0].count("\n"), text, flags=re.DOTALL | re.MULTILINE).split("\n")


def _continued(lines: list[str], index: int, start: int, heading: bool) -> str:
    """An item's text, with the lines that it is wrapped over. After a bare id it is the next paragraph."""
    parts = [lines[index][start:].strip()]
    for following in range(index + 1, len(lines)):
        line = lines[following]
        if not line.strip() and not any(parts):
            continue
        item = _ITEM.match(line)
        other = item and (any(item.groups()) or _LABEL.match(line, item.end()))
        if other or (heading and parts[0]) or not line.strip(" \t-=*_") or line.startswith("|") or _ANSWER.match(line):
            break
        parts.append(line.strip())
    return "\n".join(part for part in parts if part)


def _table_questions(lines: list[str], field: str | None) -> Iterator[Found]:
    asks = names = None
    for index, line in enumerate(lines):
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))]
        if "|" not in line:
            asks = None
        elif index and "-" in line and not line.strip("|-: \t"):
            headings = [cell.strip() for cell in lines[index - 1].strip().removeprefix("|").split("|")]
            asks, names = question_column(headings, field), id_column(headings)
        elif asks is not None and asks < len(cells):
            name = cells[names].strip("*` ") if names is not None and names < len(cells) else None
            yield Found(index + 1, name or None, cells[asks])


def text_questions(text: str) -> Iterator[Found]:
    """One on each line, after an id or a list marker if there is one. A line that starts with ``# `` is a comment."""
    for number, line in enumerate(text.split("\n"), 1):
        item = _ITEM.match(line)
        if item and not item[3]:
            label = _LABEL.match(line, item.end())
            yield Found(number, label and (label[1] or label[2] or label[3]), line[(label or item).end() :].strip())
