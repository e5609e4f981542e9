"""Pools in Markdown: labelled questions and tables; failing those, numbered lists; failing those, whatever asks."""

from collections.abc import Callable, Sequence

from goldgate.core.quoting import show
from goldgate.pools import names
from goldgate.pools.formats.labels import EMPHASIS, Label, label_of
from goldgate.pools.formats.markdown_blocks import Block, Kind, parse_blocks
from goldgate.pools.formats.markdown_items import Found, question_at, without_trailing_note
from goldgate.pools.formats.table import Table, tables_tree
from goldgate.pools.question import Fields, NoQuestionError, Position, Reading
from goldgate.pools.records.read import read_tree
from goldgate.pools.sentences import ends_with_question_mark, has_words, question_share, read_as_questions

_NUMBERED_HEADING = tuple(f"{digit}{mark}" for digit in "0123456789" for mark in ".)")


def read_markdown_pool(text: str, path: str, fields: Fields) -> Reading:
    blocks = parse_blocks(text)
    tables, refusal = _read_tables(blocks, path, fields)
    if fields.questions and tables.questions:
        found = []
    else:
        found = _labelled(blocks, fields)
        if found and tables.fields.questions:
            tables = Reading(path)  # Beside labelled questions, a table without a usual column is about them.
        if not tables.questions or tables.fields.questions:
            found = _best_of(found, _numbered(blocks, fields), _asking(blocks, fields), tables)
    if not found and not tables.questions:
        raise refusal or _no_question(path)
    return _joined(blocks, found, tables, fields)


def _read_tables(blocks: list[Block], path: str, fields: Fields) -> tuple[Reading, NoQuestionError | None]:
    tables = []
    for block in blocks:
        if block.kind is Kind.TABLE:
            tables.append(Table(block.rows[0], list(block.rows), lambda line, _column: Position(line)))
    if not tables:
        return Reading(path), None
    try:
        return read_tree(tables_tree(tables, fields), path, fields), None
    except NoQuestionError as error:
        return Reading(path), error


def _labelled(blocks: list[Block], fields: Fields) -> list[Found]:
    """Those with a name such as ``Question:``, and those with an id, unless the id only heads one of the former."""
    by_name: dict[str, list[Found]] = {}
    with_id = []
    for index, block in enumerate(blocks):
        label = label_of(block.text) if block.kind in (Kind.HEADING, Kind.PARAGRAPH) else None
        if label is None:
            continue
        starts_something = block.starts_item or block.kind is Kind.HEADING
        if not label.is_id and label.marks_question(fields):
            by_name.setdefault(names.bare(label.name), []).append(question_at(blocks, index, label, fields))
        elif label.is_id and (label.marks_question(fields) or starts_something):
            with_id.append((label, question_at(blocks, index, label, fields)))

    named = {found.start: found for found in _best_named(by_name, fields)}
    has_question_ids = any(label.marks_question(fields) for label, _ in with_id)
    questions = []
    others = []
    for label, found in with_id:
        heads_named = found.end in named and not ends_with_question_mark(found.text)
        if heads_named and (blocks[found.start].kind is Kind.HEADING or _is_inside(blocks, found.end, found.start)):
            named[found.end] = named[found.end]._replace(id=found.id)
        elif label.marks_question(fields):
            questions.append(found)
        elif not (label.marks_answer and has_question_ids):
            others.append(found)
    questions += named.values()
    return sorted(questions + _other_ids(blocks, others, questions))


def _best_named(by_name: dict[str, list[Found]], fields: Fields) -> list[Found]:
    """Where each case has, say, a ``Question:`` and an ``Input:``, the better name is the question."""
    wanted = [names.bare(field) for field in fields.questions]
    if wanted:
        return [found for name in wanted for found in by_name.get(name, [])]
    sure = [found for name, group in by_name.items() if names.says_question(name) for found in group]
    return sure or max(by_name.values(), key=len, default=[])


def _is_inside(blocks: list[Block], index: int, item_start: int) -> bool:
    return all(item in blocks[index].items for item in blocks[item_start].items)


def _other_ids(blocks: list[Block], others: list[Found], questions: list[Found]) -> list[Found]:
    """An id such as ``TC-1`` may as well number sections or findings, so what it labels has to fit."""
    taken = _covered(questions)
    items = [found for found in others if blocks[found.start].kind is not Kind.HEADING and found.start not in taken]
    if questions and not read_as_questions(_texts(items)):
        items = []
    headings = [found for found in others if blocks[found.start].kind is Kind.HEADING]
    if questions or items or not read_as_questions(_texts(headings)):
        return items
    return headings


def _numbered(blocks: list[Block], fields: Fields) -> list[Found]:
    """The items of numbered lists. Beside one that asks, a list in which nothing does is a note or a how-to."""
    lists = _lists(blocks, fields, lambda block: block.items[-1].is_ordered)
    asking = [group for group in lists if read_as_questions(_texts(group))]
    if asking:
        lists = [group for group in lists if group in asking or _may_join(blocks, group)]
    return _outermost([found for group in lists for found in group])


def _may_join(blocks: list[Block], group: list[Found]) -> bool:
    if question_share(_texts(group)) > 0:
        return True
    before = (blocks[index] for index in reversed(range(group[0].start)))
    heading = next((block.text for block in before if block.kind is Kind.HEADING), "")
    return names.says_question(heading) or names.says_input(heading)


def _asking(blocks: list[Block], fields: Fields) -> list[Found]:
    """The items of bulleted lists that ask, or else the headings that do."""
    lists = _lists(blocks, fields, lambda block: not block.items[-1].is_ordered)
    bullets = _outermost([found for group in lists if read_as_questions(_texts(group)) for found in group])
    headings = []
    for index, block in enumerate(blocks):
        title = block.text.replace(EMPHASIS, "")
        if block.kind is Kind.HEADING and ends_with_question_mark(title):
            number, _, rest = title.partition(" ")
            label = Label(number.rstrip(".)"), rest, is_id=True) if number.endswith(_NUMBERED_HEADING) else None
            headings.append(question_at(blocks, index, label, fields))
    return max(bullets, headings, key=len)


def _lists(blocks: list[Block], fields: Fields, wanted: Callable[[Block], bool]) -> list[list[Found]]:
    lists: dict[int, list[Found]] = {}
    for index, block in enumerate(blocks):
        if block.starts_item and wanted(block):
            label = label_of(block.text)
            if not (label and label.marks_note and len(block.items) > 1):
                lists.setdefault(block.items[-1].list_number, []).append(question_at(blocks, index, None, fields))
    return list(lists.values())


def _outermost(candidates: list[Found]) -> list[Found]:
    """A list inside a question is a part of its notes; one inside a topic holds the questions."""
    ordered = sorted(candidates)
    kept: list[Found] = []
    for position, found in enumerate(ordered):
        if kept and found.start < kept[-1].end:
            continue
        has_list = position + 1 < len(ordered) and ordered[position + 1].start < found.end
        if not (has_list and question_share([ordered[position + 1].text]) > question_share([found.text])):
            kept.append(found)
    return kept


def _best_of(labelled: list[Found], numbered: list[Found], asking: list[Found], tables: Reading) -> list[Found]:
    """The surest form that does read as questions; failing that, the surest that there is."""
    if labelled and (question_share(_texts(labelled)) > 0 or len(labelled) >= len(numbered + asking)):
        return labelled
    if tables.questions:
        return []
    for found in (numbered, asking):
        if read_as_questions(_texts(found)) and 2 * len(found) >= len(asking):
            return found
    return labelled or numbered


def _texts(found: Sequence[Found]) -> list[str]:
    return [question.text for question in found]


def _covered(found: Sequence[Found]) -> set[int]:
    return {index for question in found for index in range(question.start, question.end)}


def _joined(blocks: list[Block], found: list[Found], tables: Reading, fields: Fields) -> Reading:
    """Number the questions of prose and tables together, and name what asks and was left out."""
    reading = Reading(tables.pool)
    reading.skipped = tables.skipped
    reading.found_under = tables.found_under
    reading.other_fields = tables.other_fields
    answer_fields = ("answer",) if any(question.answer for question in found) else ()
    all_answer_fields = fields.answers or tuple(dict.fromkeys(tables.fields.answers + answer_fields))
    reading.fields = Fields(fields.questions or tables.fields.questions, all_answer_fields)

    entries = [(blocks[question.start].line, question.id, question.text, question.answer) for question in found]
    for line, own_id, text, answer in ((q.line or 0, q.id, q.text, q.answer) for q in tables.questions):
        asked = without_trailing_note(text)
        asked = asked if ends_with_question_mark(asked) else text
        entries.append((line, own_id if isinstance(own_id, str) else None, asked, answer))
    for line, label, text, answer in sorted(entries, key=lambda entry: entry[0]):
        if has_words(text):
            reading.add(Position(line), label, text, answer)
        else:
            reading.skip(Position(line), "its question is blank")

    _skip_the_rest(reading, blocks, found)
    return reading


def _skip_the_rest(reading: Reading, blocks: list[Block], found: list[Found]) -> None:
    covered = _covered([question for question in found if blocks[question.start].starts_item])
    starts = {question.start for question in found}
    lists = {blocks[start].items[-1].list_number for start in starts if blocks[start].starts_item}
    taken = "\n".join(f"{question.text}\n{question.answer}" for question in found)
    for index, block in enumerate(blocks):
        text = without_trailing_note(block.text.replace(EMPHASIS, "").strip())
        if index in covered or index in starts or block.kind is Kind.TABLE or _is_remark(text):
            continue
        is_sibling = block.starts_item and block.items[-1].list_number in lists
        if (is_sibling or ends_with_question_mark(text)) and text not in taken:
            reading.skip(Position(block.line), f"{show(text, 40)} is not marked as the questions are")
    reading.skipped.sort(key=lambda skipped: skipped.line or 0)


def _is_remark(text: str) -> bool:
    label = label_of(text)
    if label is None:
        return False
    return label.marks_note or not (label.is_id or ends_with_question_mark(text))


def _no_question(path: str) -> NoQuestionError:
    hint = "In Markdown, give each question a list item with an id, such as `- **Q1.** ...`, or a row of a table."
    return NoQuestionError(path, "no question was found", hint)
