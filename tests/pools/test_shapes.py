"""The shapes in which teams keep their sets, and what stands beside the questions without being one."""

import gzip
import json

import pytest

import documents
from goldgate.pools.question import Fields, NoQuestionError
from goldgate.pools.read import parse_pool

A = "When does the ferry to the island leave?"
B = "Who may moor at the north pier?"
C = "Cancel my booking for Friday"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(name, content, *fields, answers=()):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    data = content.encode() if isinstance(content, str) else content
    return parse_pool(data, name, Fields(fields, answers))


def texts(reading):
    return [question.text for question in reading.questions]


SHAPES = {
    "a guessed field.jsonl": lines({"_id": "1", "text": A}, {"_id": "2", "text": B}),
    "a field in Polish.json": [{"Pytanie": A, "Odpowiedź": "Rano."}, {"Pytanie": B, "Odpowiedź": "Każdy."}],
    "a field with the word in it.json": [{"eval_question": A, "question_type": "a b"}, {"eval_question": B}],
    "a stock prompt beside them.json": [{"prompt": "Answer briefly.", "user_message": text} for text in (A, B)],
    "instruction and input.jsonl": lines(*({"instruction": "Answer this.", "input": text} for text in (A, B))),
    "instruction without input.jsonl": lines(*({"instruction": text, "input": ""} for text in (A, B))),
    "SQL under a usual name.json": [
        {"query": f"SELECT {n} FROM piers", "nl_question": t} for n, t in enumerate((A, B))
    ],
    "expected tool calls.json": [{"input": text, "expected": {"args": {"query": "ferry times"}}} for text in (A, B)],
    "groups.json": {"easy": [{"question": A}], "hard": [{"question": B}]},
    "groups of strings.yaml": f"questions:\n  easy: [{A!r}]\n  hard: [{B!r}]\n",
    "questions as keys.json": {A: "At nine.", B: "Members."},
    "columns.json": {"question": [A, B], "ground_truth": ["At nine.", "Members."]},
    "pandas by column.json": {"question": {"0": A, "1": B}, "answer": {"0": "At nine.", "1": "Members."}},
    "pairs.json": [[A, "At nine."], [B, "Members."]],
    "queries beside a corpus.json": {"queries": {"q1": A, "q2": B}, "corpus": {"d1": "The ferry leaves at nine."}},
    "ShareGPT.json": [
        {"conversations": [{"from": "human", "value": text}, {"from": "gpt", "value": "Why?"}]} for text in (A, B)
    ],
    "an export.jsonl": lines(*({"inputs": {"question": text}, "outputs": {"answer": "No."}} for text in (A, B))),
    "promptfoo.yaml": f"prompts: ['Answer: {{{{q}}}}']\ntests:\n- vars: {{q: {A!r}}}\n- vars: {{q: {B!r}}}\n",
    "comments.jsonl": f"// ferries\n# piers\n{lines({'question': A}, {'question': B})}",
    "tables.toml": f'title = "Set"\n[[case]]\nquery = "{A}"\n[[case]]\nquery = """\n{B}"""\n',
    "JSON in cells.csv": "id,input\n" + "".join(f'{n},"{{""question"": ""{t}""}}"\n' for n, t in enumerate((A, B))),
    "a dict from pandas.csv": "inputs\n" + "".join(f"\"{{'question': '{text}'}}\"\n" for text in (A, B)),
    "no header.csv": f"{A},At nine.\n{B},Members.\n",
    "joined tables.csv": f"id,question\n1,{A}\nid,question\n2,{B}\n",
    "pairs.txt": f"Q: {A}\nA: At nine.\n\nQ: {B}\nA: Members.\n",
    "packed.csv.gz": gzip.compress(f"question\n{A}\n{B}\n".encode()),
    "nested.parquet": documents.parquet({"id": [1, 2], "input": [{"question": A}, {"question": B}]}),
    "dicts.py": f"CASES = [{{'question': {A!r}}}, dict(question=({B[:9]!r}\n {B[9:]!r}))]\n",
    "a class.py": f"@dataclass\nclass Case:\n  topic: str\n  query: str\nL = [Case('a', {A!r}), Case('b', {B!r})]\n",
    "tuples.py": f"def main():\n  for question, word in [({A!r}, 'nine'), ({B!r}, 'members')]:\n    ask(question)\n",
    "parametrize.py": f"@pytest.mark.parametrize('word,prompt', [('a', {A!r}), ('b', {B!r})])\ndef test(): ...\n",
    "appended.py": f"cases = []\ncases.append({{'question': {A!r}}})\ncases.append({{'question': {B!r}}})\n",
    "constants.py": f"FIRST = {A!r}\nQUESTIONS = [FIRST, {B!r}]\nMODELS = ['small model', 'large model']\n",
    "an argument.py": f"evaluate(Dataset.from_dict({{'question': [{A!r}, {B!r}], 'contexts': [['x y'], ['z w']]}}))\n",
    "a prompt.py": f"QUESTIONS = [{A!r}, {B!r}]\nask(messages=[{{'role': 'user', 'content': f'Rate {{x}}'}}])\n",
    "messages.py": f"CASES = [{{'messages': [SystemMessage('Why not?'), HumanMessage({A!r})]}}, {{'input': {B!r}}}]\n",
    "objects.ts": f"export const cases: Case[] = [{{ message: {A!r} }}, {{ message: `{B}` }}] as const;\n",
    "a callback.js": f"evalite('x', {{ data: async () => [{{ input: {A!r} }}, {{ input: {B!r} }}], task }});\n",
    "named labels.md": f"## Case 1\n\n**Question:** {A}\n\n**Expected:** Nine?\n\n## Case 2\n\n**Question:** {B}\n",
    "bullets.md": f"# Set\n\n## Questions\n\n- {A}\n- {B}\n",
    "headings.md": f"# FAQ\n\n## {A}\n\nAt nine.\n\n## {B}\n\nMembers.\n",
    "quoted, with notes.md": f'1. "{A}" → timetable\n2. **Piers:** {B} (see article 4)\n',
    "other spaces.md": f"-\u00a0**Q1.** {A}\n-\u3000**Q2.** {B}\n",
    "a note in HTML.md": f"<!--\n- **Q0.** Is this a draft?\n-->\n- **Q1.** {A}\n- **Q2.** {B}\n",
}


@pytest.mark.parametrize("name", SHAPES)
def test_just_the_questions_are_read_and_the_recorded_fields_give_them_again(name):
    reading = read(name, SHAPES[name])
    assert (texts(reading), reading.skipped) == ([A, B], [])
    again = read(name, SHAPES[name], *reading.fields.questions, answers=reading.fields.answers)
    assert again.questions == reading.questions


def test_a_statement_among_questions_is_one_of_them():
    assert texts(read("p.json", [{"message": text} for text in (A, C, B)])) == [A, C, B]
    assert texts(read("p.py", f"ANSWERABLE_QUERIES = [{A!r}, {B!r}]\nREFUSAL_QUERIES = [{C!r}]\n")) == [A, B, C]


@pytest.mark.parametrize(
    ("name", "content", "fields", "expected"),
    [
        ("p.json", [{"first": A, "next": B}], ["first", "next"], [A, B]),
        ("p.json", [{"next": B, "first": A}], ["first", "next"], [B, A]),
        ("p.json", [{"text": A, "source": {"text": B}}], [".text"], [A]),
        ("p.csv", f'input\n"{{""ask"": ""{A}"", ""question"": ""{B}""}}"\n', ["input.ask"], [A]),
        ("p.csv", f"a,{A},{B}\nb,{C},{A}\n", ["2"], [A, C]),
        ("p.py", f"DEV = [{A!r}]\nHELD_OUT = [{B!r}]\n", ["HELD_OUT"], [B]),
        ("p.py", f"DEV = [{{'question': {A!r}}}]\nHELD_OUT = [{{'question': {B!r}}}]\n", ["HELD_OUT"], [B]),
        ("p.ts", f"const all = [make({A!r}, {B!r}), make({B!r}, {C!r})]\n", ["2"], [B, C]),
        ("p.md", f"| Old | New |\n|-|-|\n| {A} | {B} |\n", ["New"], [B]),
    ],
)
def test_named_fields(name, content, fields, expected):
    assert texts(read(name, content, *fields)) == expected


@pytest.mark.parametrize(
    ("name", "content", "field", "answer"),
    [
        ("p.json", [{"question": A, "answer": "Perhaps.", "ground_truth": "At nine."}], "ground_truth", "At nine."),
        ("p.json", [{"inputs": {"question": A}, "outputs": {"answer": "At nine."}}], "outputs.answer", "At nine."),
        ("p.json", {"question": [A], "answer": ["At nine."]}, "answer", "At nine."),
        ("p.json", [{"question": A, "answers": ["Nine", "9"]}], "answers", "Nine\n9"),
        ("p.json", {"queries": {"q1": A}, "answers": {"q1": "At nine."}}, "answers", "At nine."),
        ("p.json", {A: "At nine."}, "answer", "At nine."),
        ("p.csv", f"質問,回答\n{A},九時\n", "回答", "九時"),
        ("p.md", f"- **Q1.** {A}\n  - A1: At nine.\n", "answer", "At nine."),
        ("p.py", f"CASES = [Case(input={A!r}, expected_output='At nine.')]\n", "expected_output", "At nine."),
    ],
)
def test_a_reference_answer_is_found_by_its_usual_name(name, content, field, answer):
    reading = read(name, content)
    assert (reading.fields.answers, [question.answer for question in reading.questions]) == ((field,), [answer])


def test_a_named_answer_field_wins():
    reading = read("p.json", [{"question": A, "answer": "Perhaps.", "svar": "At nine."}], answers=("svar",))
    assert reading.questions[0].answer == "At nine."


@pytest.mark.parametrize(
    ("name", "content", "line", "reason"),
    [
        ("p.jsonl", lines({"question": A}, {"weight": 2}), 2, 'its keys are ["weight"]'),
        ("p.jsonl", lines({"question": A}, {"question": 7}), 2, "is not text"),
        ("p.jsonl", lines({"question": A}, {"qestion": B}), 2, 'one under "qestion"'),
        ("p.csv", f"id,question\n1,{A}\n2,\n", 3, "is blank"),
        ("p.yaml", f"- question: {A}\n- question:\n", 2, "is blank"),
        ("p.py", f"CASES = [\n{{'question': {A!r}}},\n{{'question': load()}},\n]\n", 3, "only at run time"),
        ("p.ts", f"const questions = [\n{A!r},\n...more,\n]\n", 3, "only at run time"),
        ("p.md", f"- **Q1.** {A}\n- {B}\n", 2, "is not marked"),
    ],
)
def test_no_record_is_dropped_in_silence(name, content, line, reason):
    reading = read(name, content)
    [skipped] = reading.skipped
    assert (texts(reading), skipped.line) == ([A], line)
    assert reason in skipped.reason


def test_two_fields_that_read_as_questions_are_offered_and_not_chosen_between():
    with pytest.raises(NoQuestionError) as caught:
        read("p.json", [{"before": A, "after": B}, {"before": B, "after": A}])
    assert list(caught.value.details) == [f'--field before  such as "{A}"', f'--field after  such as "{B}"']


def test_a_second_field_that_asks_is_mentioned():
    assert read("p.json", [{"question": A, "follow_up": B}, {"question": B, "follow_up": A}]).other_fields == [
        "follow_up"
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("main.py", "import sys\nMODELS = ['small', 'large']\nprint('usage: run it on a folder', file=sys.stderr)\n"),
        ("main.go", f'package main\nvar questions = []string{{"{A}"}}\n'),
        ("config.yaml", "model: small\npaths: [a/b.txt, c/d.txt]\n"),
        ("page.html", f"<p>{A}</p>\n"),
        ("guide.pdf", documents.pdf([A])),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_is_no_pool_is_refused_and_not_read_line_by_line(name, content):
    with pytest.raises(NoQuestionError):
        read(name, content)


def test_a_workbook_as_people_make_it():
    cover = {"B2": "Evaluation set", "B4": "Author", "C4": "QA"}
    header = {"A1": "Ferry questions, 2026", "A3": "No", "B3": "Question", "C3": "Expected answer"}
    rows = {"A4": 1, "B4": A, "C4": "At nine.", "A5": 2, "A7": 30.0, "B7": B}
    more = {"A1": "質問", "A2": C}
    notes = {"A1": "Exported from the wiki", "A2": "Checked on Friday"}
    reading = read("p.xlsx", documents.xlsx(Cover=cover, Ferries=header | rows, 追加=more, Notes=notes))
    found = [(question.location, question.id, question.text, question.answer) for question in reading.questions]
    assert found == [("Ferries!B4", "1", A, "At nine."), ("Ferries!B7", "30", B, None), ("追加!A2", 3, C, None)]
    assert [(skipped.line, skipped.location) for skipped in reading.skipped] == [(None, "Ferries!A5")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.xls", documents.xls("Sheet1", {(0, 0): "question", (1, 0): A})),
        ("p.ods", documents.ods(documents.ods_row("question") + documents.ods_row(A))),
    ],
    ids=["xls", "ods"],
)
def test_other_workbooks(name, content):
    assert [(question.place, question.text) for question in read(name, content).questions] == [(f"{name}:Sheet1!A2", A)]


@pytest.mark.parametrize(
    ("encoding", "question"),
    [
        ("cp1252", documents.FRENCH),
        ("gbk", "如果渡轮因为天气原因停航，乘客可以得到什么补偿？"),
        ("euc_jp", documents.JAPANESE),
        ("cp932", documents.JAPANESE),
    ],
)
def test_a_pool_in_a_legacy_encoding(encoding, question):
    assert texts(read("p.csv", f"id,question\r\n1,{question}\r\n".encode(encoding))) == [question]
