"""Whatever the questions are, each format gives back what was written into it."""

import csv
import io
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from goldgate.core.errors import InputError
from goldgate.pools.question import Fields
from goldgate.pools.read import parse_pool
from goldgate.pools.version1.read import version_1_questions
from mutations import mutated

WORDS = [
    "ferry",
    "pier,",
    "a;b",
    '"north"',
    "it's",
    "港",
    "é",
    "x|y",
    "12",
    "#1",
    "{n}",
    "a:",
    "\\d",
    "😀",
    "line\nbreak",
]
QUESTIONS = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(lambda words: f"Which {' '.join(words)} now?"),
    min_size=1,
    max_size=6,
)


def records(questions):
    return [{"id": f"q{number}", "question": text, "truth": f"No {number}."} for number, text in enumerate(questions)]


def as_table(questions, delimiter):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, ["id", "question", "truth"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(records(questions))
    return stream.getvalue()


def as_toml(questions):
    text = ""
    for record in records(questions):
        text += "[[cases]]\n"
        text += "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in record.items())
    return text


WRITERS = {
    "p.json": lambda questions: json.dumps({"cases": records(questions)}, indent=1),
    "p.jsonl": lambda questions: "\n".join(map(json.dumps, records(questions))),
    "p.yaml": lambda questions: yaml.safe_dump(records(questions), allow_unicode=True),
    "p.csv": lambda questions: as_table(questions, ","),
    "semicolons.csv": lambda questions: as_table(questions, ";"),
    "p.tsv": lambda questions: as_table(questions, "\t"),
    "p.toml": as_toml,
    "p.py": lambda questions: f"CASES = {records(questions)!r}",
    "p.ts": lambda questions: f"export default {json.dumps(records(questions), indent=2)};",
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=40)
@given(questions=QUESTIONS)
def test_what_was_written_is_read(name, questions):
    reading = parse_pool(WRITERS[name](questions).encode(), name)
    found = [{"id": question.id, "question": question.text, "truth": question.answer} for question in reading.questions]
    assert (found, reading.skipped) == (records(questions), [])


@pytest.mark.parametrize("name", ["p.json", "p.jsonl", "p.yaml", "p.csv", "p.tsv"])
@settings(max_examples=25)
@given(questions=QUESTIONS)
def test_a_plain_pool_is_read_as_the_first_release_read_it(name, questions):
    data = WRITERS[name](questions).encode()
    today = [question._replace(answer=None) for question in parse_pool(data, name).questions]
    assert today == version_1_questions(data, name, None)


@settings(max_examples=300)
@given(st.data())
def test_any_json_is_read_or_refused_and_the_recorded_fields_give_the_same_questions(data):
    chat = {"messages": [{"role": "user", "content": "Who goes there?"}], "text": "Is the pier open?"}
    value = {"name": "set", "cases": [*records(["Which way?", "Which pier?"]), chat], "more": ["Is it far?"]}
    text = json.dumps(data.draw(mutated(value))).encode()
    try:
        reading = parse_pool(text, "p.json")
    except InputError as error:
        assert error.path == "p.json" and error.hint
        return
    again = parse_pool(text, "p.json", Fields(reading.fields.questions))
    assert [question.text for question in again.questions] == [question.text for question in reading.questions]
