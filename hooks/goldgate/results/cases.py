"""The cases file: what is asked, and which terms are looked for."""

from typing import Any, NamedTuple

from goldgate.core.document import Keys
from goldgate.core.loading import load_document
from goldgate.core.quoting import show
from goldgate.core.shape import Shape


class Case(NamedTuple):
    id: str
    question: str
    ordinance_id: str | None
    evidence_terms: list[str]
    must_not_contain: list[str]


def load_cases(file: str, path: str) -> list[Case]:
    """Read a file that follows ``schemas/cases.schema.json``."""
    shape = Shape(load_document(file, path), "A number needs quotes. The format is in goldgate's docs/report.md.")
    top = shape.fields(shape.document.value, (), required=("cases",), optional=("version",))
    if top.get("version", 1) != 1 or top.get("version") is True:
        raise shape.error(("version",), "this goldgate reads version 1 only", hint="Upgrade goldgate.")
    cases: dict[str, Case] = {}
    for index, fields in enumerate(shape.typed(top["cases"], list, ("cases",))):
        case = _case(shape, fields, ("cases", index))
        if cases.setdefault(case.id, case) is not case:
            raise shape.error(("cases", index, "id"), f"the id {show(case.id)} is given twice")
    if not cases:
        raise shape.error(("cases",), "there is no case")
    return list(cases.values())


def _case(shape: Shape, fields: Any, keys: Keys) -> Case:
    shape.fields(fields, keys, required=Case._fields[:2], optional=Case._fields[2:])

    def text(value: Any, *at: str | int) -> str:
        if not shape.typed(value, str, (*keys, *at)).strip():
            raise shape.error((*keys, *at), "this text is blank")
        return str(value)

    def texts(name: str) -> list[str]:
        values = shape.typed(fields.get(name, []), list, (*keys, name))
        return [text(value, name, index) for index, value in enumerate(values)]

    ordinance = text(fields["ordinance_id"], "ordinance_id") if "ordinance_id" in fields else None
    question = text(fields["question"], "question")
    return Case(text(fields["id"], "id"), question, ordinance, texts("evidence_terms"), texts("must_not_contain"))
