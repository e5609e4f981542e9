"""Questions in Markdown that have no label: the items of its lists, or its headings.

Users' messages are often statements or commands, so a list counts unless something shows it to be a how-to or notes.
"""

import re
from typing import NamedTuple

from goldgate.pools import names
from goldgate.pools.formats.labels import EMPHASIS, label_of
from goldgate.pools.formats.markdown_blocks import Block, Kind
from goldgate.pools.formats.markdown_items import Found, heading_question, question_at, texts_of
from goldgate.pools.question import Fields
from goldgate.pools.sentences import (
    are_phrases,
    ends_with_question_mark,
    is_phrase,
    read_as_questions,
    reads_as_question,
)

_QUOTED = re.compile(rf"""{EMPHASIS}*["“„«「『]""")
_NUMBERED = re.compile(r"\d+[.)]\s")
_TERM_AND_MEANING = re.compile(rf"{EMPHASIS}[^{EMPHASIS}]+{EMPHASIS}\W*\w|[^\s:：]+(?: [^\s:：]+)?(?:: |：)")
_CODE_OR_ADDRESS = re.compile(r"`|https?://")


class _List(NamedTuple):
    items: list[Found]
    is_ordered: bool
    asks: bool


def unlabelled_questions(blocks: list[Block], fields: Fields) -> list[Found]:
    items = _list_items(blocks, fields)
    headings = _headings(blocks, fields)
    # Under headings that ask, the lists belong to the answers.
    asking_items = sum(map(reads_as_question, texts_of(items)))
    return headings if len(headings) > asking_items else items


def _list_items(blocks: list[Block], fields: Fields) -> list[Found]:
    how_to = _under_how_to(blocks)
    lists = [found for found in _lists(blocks, fields) if found.asks or not _is_about_the_set(blocks, found, how_to)]
    if not lists:
        return []
    quoted = sum(_quoted_items(blocks, found) for found in lists)
    if 2 * quoted > sum(len(found.items) for found in lists):
        # Where the messages stand in quotes, what has none is said to the tester.
        lists = [found for found in lists if found.asks or _quoted_items(blocks, found)]
    # Bullets right beside numbered questions are remarks on them, and so the other way round.
    model = max(lists, key=lambda found: (found.asks, found.is_ordered))
    kept = []
    for found in lists:
        if found.asks or found.is_ordered == model.is_ordered or _stands_by_itself(blocks, found):
            kept += found.items
    return _outermost(blocks, kept)


def _lists(blocks: list[Block], fields: Fields) -> list[_List]:
    by_number: dict[int, list[Found]] = {}
    for index, block in enumerate(blocks):
        if not block.starts_item:
            continue
        label = label_of(block.text)
        if not (label and label.marks_note and len(block.items) > 1):
            by_number.setdefault(block.items[-1].list_number, []).append(question_at(blocks, index, None, fields))

    lists = []
    for items in by_number.values():
        is_ordered = blocks[items[0].start].items[-1].is_ordered
        lists.append(_List(items, is_ordered, read_as_questions(texts_of(items))))
    return lists


def _is_about_the_set(blocks: list[Block], found: _List, how_to: set[int]) -> bool:
    """Whether a list that does not ask is a how-to, or notes such as ``Owner: QA``."""
    if _most_match(_QUOTED, blocks, found):
        return False
    if found.items[0].start in how_to:
        return True
    texts = texts_of(found.items)
    if 2 * sum(bool(_CODE_OR_ADDRESS.search(text)) for text in texts) > len(texts):
        return True
    if found.is_ordered:
        return False
    return not are_phrases(texts) or _most_match(_TERM_AND_MEANING, blocks, found)


def _quoted_items(blocks: list[Block], found: _List) -> int:
    return sum(bool(_QUOTED.match(blocks[item.start].text)) for item in found.items)


def _most_match(pattern: re.Pattern[str], blocks: list[Block], found: _List) -> bool:
    matching = [item for item in found.items if pattern.match(blocks[item.start].text)]
    return 2 * len(matching) > len(found.items)


def _under_how_to(blocks: list[Block]) -> set[int]:
    """The blocks in sections whose heading says so. The file's title is about all of it, and so tells nothing."""
    under = set()
    level = 0
    for index, block in enumerate(blocks):
        if block.kind is Kind.HEADING and (not level or block.level <= level):
            is_title = index == 0 and block.level == 1
            is_how_to = names.says_how_to(block.text.replace(EMPHASIS, ""))
            level = block.level if is_how_to and not is_title else 0
        if level:
            under.add(index)
    return under


def _stands_by_itself(blocks: list[Block], found: _List) -> bool:
    """Whether it is quoted, or is the first list of a section."""
    if _most_match(_QUOTED, blocks, found):
        return True
    for above in range(found.items[0].start - 1, 0, -1):
        if blocks[above].items or blocks[above].kind is Kind.HEADING:
            return blocks[above].kind is Kind.HEADING
    return False


def _outermost(blocks: list[Block], candidates: list[Found]) -> list[Found]:
    """A list inside a question is a part of its notes; one inside a topic holds the questions."""
    ordered = sorted(candidates)
    kept: list[Found] = []
    for position, found in enumerate(ordered):
        if kept and found.start < kept[-1].end:
            continue
        inner = [item for item in ordered[position + 1 : position + 3] if item.start < found.end]
        if not (inner and _is_topic(blocks, found, inner)):
            kept.append(found)
    return kept


def _is_topic(blocks: list[Block], outer: Found, inner: list[Found]) -> bool:
    """``inner`` is the first item or two inside it."""
    if reads_as_question(outer.text) or _QUOTED.match(blocks[outer.start].text):
        return False
    if reads_as_question(inner[0].text) or _QUOTED.match(blocks[inner[0].start].text):
        return True
    return len(inner) > 1 and not is_phrase(outer.text)


def _headings(blocks: list[Block], fields: Fields) -> list[Found]:
    """Those that ask and, on their level, those that are numbered like them or that request something."""
    titles = {}
    for index, block in enumerate(blocks):
        if block.kind is Kind.HEADING:
            titles[index] = block.text.replace(EMPHASIS, "")
    asking = {index for index, title in titles.items() if ends_with_question_mark(title)}
    kinds = {(blocks[index].level, bool(_NUMBERED.match(titles[index]))) for index in asking}

    questions = []
    for index, title in titles.items():
        is_numbered = bool(_NUMBERED.match(title))
        requests = reads_as_question(title) and not names.says_how_to(title)
        if index in asking or ((blocks[index].level, is_numbered) in kinds and (is_numbered or requests)):
            questions.append(heading_question(blocks, index, fields))
    return questions
