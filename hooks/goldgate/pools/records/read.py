"""From a tree to its questions, each with its place, id and answer."""

from collections.abc import Sequence

from goldgate.core.document import KeyPath
from goldgate.core.quoting import shell_path, shell_word, show
from goldgate.pools import names
from goldgate.pools.question import Fields, NoQuestionError, Reading
from goldgate.pools.records.answers import Answers
from goldgate.pools.records.choose import choose_sections
from goldgate.pools.records.guess import Column
from goldgate.pools.records.ids import Ids
from goldgate.pools.records.named import in_file_order, texts_under
from goldgate.pools.records.sections import Section, read_sections
from goldgate.pools.records.skipped import questions_left_out, records_without_question
from goldgate.pools.records.surroundings import surroundings
from goldgate.pools.records.texts import Text
from goldgate.pools.records.tree import Tree, is_name, prepared
from goldgate.pools.sentences import are_phrases

_MOST_CANDIDATES = 8


def read_tree(tree: Tree, path: str, fields: Fields) -> Reading:
    tree = tree._replace(value=prepared(tree.value))
    sections = read_sections(tree)
    reading = Reading(path)
    if fields.questions:
        texts = _named_texts(tree, path, fields.questions, sections)
        question_fields = fields.questions
    else:
        chosen = choose_sections(tree, sections)
        if not chosen:
            raise _no_question(path, "no question was found", sections)
        texts = [text for section in chosen for text in section.texts]
        question_fields = _guessed_fields(tree, chosen, texts)

    answers = Answers(tree.value, fields.answers)
    written = _as_written(tree, texts, answers)
    answer_fields = _add_questions(reading, tree, written, answers)
    reading.fields = Fields(question_fields, fields.answers or answer_fields)
    reading.found_under = list(question_fields or dict.fromkeys(text.field for text in written if text.field))
    reading.other_fields = _other_fields(sections, texts)
    reading.lists, reading.keys = surroundings(tree, written)

    skipped = dict(questions_left_out(sections, texts)) | dict(records_without_question(tree.value, texts))
    for keys in _skipped_in_order(tree, list(skipped), texts):
        reading.skip(tree.position(keys), skipped[keys])
    return reading


def _as_written(tree: Tree, texts: list[Text], answers: Answers) -> list[Text]:
    """In source code, a list that several variables hold counts once: where it has its answers."""
    origin = tree.origin
    if origin is None:
        return texts
    variables: dict[tuple[int, int], str | int] = {}
    for text in sorted(texts, key=lambda text: answers.of(text) is None):
        variables.setdefault(origin(text.keys), text.keys[0])
    once = [text for text in texts if variables[origin(text.keys)] == text.keys[0]]
    return sorted(once, key=lambda text: origin(text.keys))


def _skipped_in_order(tree: Tree, skipped: list[KeyPath], taken: list[Text]) -> list[KeyPath]:
    if tree.origin is None:
        return [text.keys for text in in_file_order(tree.value, [Text(keys, "", "") for keys in skipped])]
    by_origin = {tree.origin(keys): keys for keys in reversed(skipped)}
    for text in taken:
        by_origin.pop(tree.origin(text.keys), None)
    return [by_origin[origin] for origin in sorted(by_origin)]


def _named_texts(tree: Tree, path: str, fields: Sequence[str], sections: list[Section]) -> list[Text]:
    texts = []
    for field in fields:
        under_field = texts_under(tree.value, field)
        if not under_field:
            raise _no_question(path, f"no question was found under {show(field)}", sections)
        texts += under_field
    return in_file_order(tree.value, texts) if len(fields) > 1 else texts


def _add_questions(reading: Reading, tree: Tree, texts: list[Text], answers: Answers) -> tuple[str, ...]:
    """Returns the fields in which answers were found."""
    ids = Ids(tree.value)
    found_fields: dict[str, None] = {}
    for text in texts:
        answer = answers.of(text)
        reading.add(tree.position(text.keys), ids.of(text.keys), text.text, answer.text if answer else None)
        if answer and answer.field:
            found_fields[answer.field] = None
    return tuple(found_fields)


def _guessed_fields(tree: Tree, chosen: list[Section], texts: list[Text]) -> tuple[str, ...]:
    """The plainest names that give exactly these questions again. None where usual names or shapes find them."""
    if len(chosen) == 1 and chosen[0].is_plain and not tree.is_source:
        name = chosen[0].name
        short = [name] if name and names.question_rank(name) is None else []
    elif all(section.guessed for section in chosen):
        short = [section.guessed or "" for section in chosen]
    else:
        short = []
    if not short:
        return ()

    full = [".".join(str(key) for key in text.keys if is_name(key)) for text in texts]
    wanted = {text.keys for text in texts}
    for spelling in (short, [f".{field}" for field in short], full):
        fields = tuple(dict.fromkeys(spelling))
        if len(fields) > _MOST_CANDIDATES or not all(fields):
            continue
        if {text.keys for field in fields for text in texts_under(tree.value, field)} == wanted:
            return fields
    return ()


def _other_fields(sections: list[Section], texts: list[Text]) -> list[str]:
    taken = {text.keys for text in texts}
    fields = []
    for section in sections:
        columns = [Column(section.guessed or "", section.texts), *section.rivals]
        is_taken = [any(text.keys in taken for text in column.texts) for column in columns]
        if any(is_taken):
            fields += [column.field for column, used in zip(columns, is_taken, strict=True) if not used]
    return [field for field in dict.fromkeys(fields) if field]


def _no_question(path: str, cause: str, sections: list[Section]) -> NoQuestionError:
    candidates = _candidates(sections)
    if not candidates:
        return NoQuestionError(path, cause, "A pool holds a list of questions, or of records with a question in each.")
    if any(len(section.rivals) > 1 and not section.texts for section in sections):
        cause += ": several fields read as questions"
    hint = f"Name one or more of these: goldgate freeze --questions --field NAME {shell_path(path)}"
    lines = [f"--field {shell_word(field)}  such as {show(sample, 60)}" for field, sample in candidates.items()]
    return NoQuestionError(path, cause, hint, lines[:_MOST_CANDIDATES])


def _candidates(sections: list[Section]) -> dict[str, str]:
    """Map fields to a sample of each, the likeliest first."""
    likely = []
    others: list[Column] = []
    for section in sections:
        if section.texts:
            likely.append(Column(section.guessed or section.texts[0].field, section.texts))
        likely += section.rivals
        others += section.columns
    phrases = [column for column in others if are_phrases(column.strings)]

    samples: dict[str, str] = {}
    for column in likely + phrases or others:
        if column.field:
            samples.setdefault(column.field, column.texts[0].text)
    return samples
