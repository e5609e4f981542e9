"""What was left out of a Markdown pool, though it could be a question."""

from collections.abc import Iterator

from goldgate.core.quoting import count, show
from goldgate.pools.formats.labels import EMPHASIS, label_of
from goldgate.pools.formats.markdown_blocks import Block, Kind
from goldgate.pools.formats.markdown_items import Found, covered_blocks, without_trailing_note
from goldgate.pools.sentences import ends_with_question_mark, is_phrase


def left_out(blocks: list[Block], found: list[Found]) -> Iterator[tuple[int, str]]:
    """Yield lines with reasons: for whatever asks, for a question's siblings, and once for any other list."""
    starts = {question.start for question in found}
    in_items = covered_blocks([question for question in found if blocks[question.start].starts_item])
    in_questions = covered_blocks(found)
    siblings = {_siblings(blocks[start]) for start in starts} - {None}
    taken = "\n".join(f"{question.text}\n{question.answer}" for question in found)
    topics = {item for start in starts for item in blocks[start].items}

    other_lists: dict[int, list[Block]] = {}
    for index, block in enumerate(blocks):
        text = _plain(block)
        if index in in_items or index in starts or block.kind is Kind.TABLE or _is_remark(text) or text in taken:
            continue
        if ends_with_question_mark(text) or (_siblings(block) in siblings and _may_be_question(blocks, index)):
            yield block.line, f"{show(text, 40)} is not marked as the questions are"
        elif block.starts_item and index not in in_questions and block.items[-1] not in topics:
            other_lists.setdefault(block.items[0].list_number, []).append(block)

    for items in other_lists.values():
        reason = f"a list of {count(len(items), 'item')}, from {show(_plain(items[0]), 40)}, was taken for notes"
        yield items[0].line, reason


def _plain(block: Block) -> str:
    return without_trailing_note(block.text.replace(EMPHASIS, "").strip())


def _siblings(block: Block) -> tuple[Kind, int] | None:
    """What a block has in common with the other items of its list, or the other headings of its level."""
    if block.starts_item:
        return Kind.PARAGRAPH, block.items[-1].list_number
    return (Kind.HEADING, block.level) if block.kind is Kind.HEADING else None


def _may_be_question(blocks: list[Block], index: int) -> bool:
    """The file's title is none, nor is a heading of one word."""
    return blocks[index].starts_item or (index > 0 and is_phrase(blocks[index].text))


def _is_remark(text: str) -> bool:
    label = label_of(text)
    if label is None:
        return False
    return label.marks_note and not (ends_with_question_mark(text) and not label.marks_answer)
