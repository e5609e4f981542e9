"""Which sections of a pool hold its questions. The others are settings, answers, examples or the test's own code."""

from goldgate.pools import names
from goldgate.pools.records.guess import only_sentences
from goldgate.pools.records.sections import Section
from goldgate.pools.records.tree import Tree
from goldgate.pools.sentences import (
    are_phrases,
    are_sentences,
    end_with_question_marks,
    question_share,
    read_as_questions,
)


def choose_sections(tree: Tree, sections: list[Section]) -> list[Section]:
    """Empty if there is no question, or if it cannot be told which of several fields holds them."""
    possible = [section for section in sections if _is_possible(tree, section)]
    possible = [section for section in possible if not _is_aside(section)] or possible
    if tree.tables:
        # A table without the column is a cover, a corpus or a list of notes.
        by_name = [section for section in possible if not section.guessed]
        if by_name:
            return by_name
    chosen = _with_their_kind(tree, possible) or _only_sentences(sections, possible)
    chosen += _same_guess(sections, chosen)

    undecided = [section for section in sections if section.rivals and not section.texts and not _is_aside(section)]
    if any(len(section.rivals[0].texts) > _size(chosen) for section in undecided):
        return []
    order = {section.keys: number for number, section in enumerate(sections)}
    return sorted(chosen, key=lambda section: order[section.keys])


def _with_their_kind(tree: Tree, possible: list[Section]) -> list[Section]:
    """The sections that convince by themselves, and those that are like them."""
    if not possible:
        return []
    leading = [section for section in possible if _is_convincing(section)]
    largest = max(possible, key=lambda section: len(section.texts))
    if not leading or (not largest.is_plain and not largest.guessed and len(largest.texts) > 1):
        leading.append(largest)
    if tree.is_source:
        # Beside a list, a record by itself is a call that the code makes, such as one to warm up.
        leading = [section for section in leading if not _is_single_record(section)] or leading
    return [section for section in possible if any(_belongs_with(tree, section, leader) for leader in leading)]


def _only_sentences(sections: list[Section], possible: list[Section]) -> list[Section]:
    """Where nothing asks in a wording that is known here, the sentences are all that can be meant."""
    chosen = [section for section in possible if section.name and _is_list_of_sentences(section)]
    for section in sections:
        if section.texts or _is_aside(section) or names.says_no_question(section.name):
            continue
        if column := only_sentences(section.columns):
            chosen.append(Section(section.keys, column.texts, column.field))
    return chosen if all(section.is_plain for section in chosen) or len(chosen) == 1 else []


def _is_single_record(section: Section) -> bool:
    return not section.is_plain and len(section.texts) == 1 and len(section.texts[0].keys) == len(section.keys) + 1


def _size(sections: list[Section]) -> int:
    return sum(len(section.texts) for section in sections)


def _is_aside(section: Section) -> bool:
    return any(isinstance(key, str) and names.is_aside(key) for key in section.keys)


def _is_possible(tree: Tree, section: Section) -> bool:
    if not section.texts:
        return False
    if not section.is_plain:
        return True
    has_usual_name = names.question_rank(section.name) is not None
    if not tree.is_source and (has_usual_name or not section.keys):
        return True
    if names.says_no_question(section.name) and not names.says_kind_of_test(section.name):
        # A group of questions may have any name, such as `multi_document` or `no_answer`.
        return len(section.texts) > 1 and end_with_question_marks(section.strings)
    return are_phrases(section.strings)


def _is_convincing(section: Section) -> bool:
    """Whether it would be taken for questions even beside other sections."""
    if not are_phrases(section.strings):
        return False
    if any(names.says_question(text.field) for text in (section.texts[0], section.texts[-1])):
        return True
    return len(section.texts) > 1 and read_as_questions(section.strings)


def _belongs_with(tree: Tree, section: Section, leader: Section) -> bool:
    """Whether it is the leader or one more of its kind, such as statements to refuse beside questions to answer."""
    if section is leader:
        return _may_stand_alone(section)
    if tree.is_source and section.is_plain and len(section.keys) == 1:
        return _may_stand_alone(leader) and _is_more_messages(section, leader)
    if section.is_plain != leader.is_plain:
        return False
    if not section.is_plain:
        return not section.fields.isdisjoint(leader.fields) and not _is_single_record(section)
    return _may_stand_alone(leader) and section.keys[:-1] == leader.keys[:-1]


def _is_more_messages(section: Section, leader: Section) -> bool:
    """A variable with sentences may as well hold a corpus, so its name or one of its texts has to tell."""
    if names.says_kind_of_test(section.name):
        return True
    return leader.is_plain and (names.says_input(section.name) or _partly_asks(section))


def _partly_asks(section: Section) -> bool:
    return len(section.texts) > 1 and question_share(section.strings) >= 0.2


def _is_list_of_sentences(section: Section) -> bool:
    return section.is_plain and len(section.texts) > 1 and are_sentences(section.strings)


def _may_stand_alone(section: Section) -> bool:
    if not section.is_plain or not section.keys or section.is_named_as_questions:
        return True
    has_usual_name = names.question_rank(section.name) is not None
    return has_usual_name or names.says_input(section.name) or _is_convincing(section)


def _same_guess(sections: list[Section], chosen: list[Section]) -> list[Section]:
    """The sections that have a guessed field too, but too few questions in it to be told by themselves."""
    guessed = {section.guessed for section in chosen}
    known = {section.keys for section in chosen}
    more = []
    for section in sections:
        if section.texts or section.keys in known or _is_aside(section):
            continue
        for column in section.columns:
            if column.field in guessed and are_phrases(column.strings):
                more.append(Section(section.keys, column.texts, column.field))
                break
    return more
