"""The cases file: what is asked, and which terms are looked for."""

from typing import Any, NamedTuple

from goldgate.core.document import Keys
from goldgate.core.loading import load_document
from goldgate.core.quoting import show
from goldgate.core.shape import Shape

_HINT = "A number needs quotes. The format is in goldgate's docs/report.md."


class Case(NamedTuple):
    id: str
    question: str
    ordinance_id: str | None
    evidence_terms: list[str]
    must_not_contain: list[str]


def load_cases(file: str, path: str) -> list[Case]:
    """Read a file that follows ``schemas/cases.schema.json``."""
    document = load_document(file, path)
    shape = Shape(document, _HINT)
    top = shape.fields(document.value, (), required=("cases",), optional=("version",))
    version = top.get("version", 1)
    if version != 1 or version is True:
        raise shape.error(("version",), "this goldgate reads version 1 only", hint="Upgrade goldgate.")

    cases: dict[str, Case] = {}
    listed = shape.typed(top["cases"], list, ("cases",))
    for index, fields in enumerate(listed):
        keys = ("cases", index)
        case = _case(shape, fields, keys)
        if case.id in cases:
            raise shape.error((*keys, "id"), f"the id {show(case.id)} is given twice")
        cases[case.id] = case
    if not cases:
        raise shape.error(("cases",), "there is no case")
    return list(cases.values())


def _case(shape: Shape, fields: Any, keys: Keys) -> Case:
    required = ("id", "question")
    optional = ("ordinance_id", "evidence_terms", "must_not_contain")
    shape.fields(fields, keys, required, optional)

    ordinance_id = None
    if "ordinance_id" in fields:
        ordinance_id = _text(shape, fields["ordinance_id"], (*keys, "ordinance_id"))
    question = _text(shape, fields["question"], (*keys, "question"))
    case_id = _text(shape, fields["id"], (*keys, "id"))
    terms = _texts(shape, fields.get("evidence_terms", []), (*keys, "evidence_terms"))
    phrases = _texts(shape, fields.get("must_not_contain", []), (*keys, "must_not_contain"))
    return Case(case_id, question, ordinance_id, terms, phrases)


def _text(shape: Shape, value: Any, keys: Keys) -> str:
    text: str = shape.typed(value, str, keys)
    if not text.strip():
        raise shape.error(keys, "this text is blank")
    return text


def _texts(shape: Shape, values: Any, keys: Keys) -> list[str]:
    shape.typed(values, list, keys)
    return [_text(shape, value, (*keys, index)) for index, value in enumerate(values)]
