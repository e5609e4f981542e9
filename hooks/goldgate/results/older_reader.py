"""Reading a log in the older layout of gov-llm-e2e-testkit, which keeps most fields in labelled list items."""

import ast
import re

from goldgate.core.errors import InputError
from goldgate.core.shape import Shape
from goldgate.results.layout import ANSWER_HEADING, EVIDENCE_HEADING, RESTORE_HINT, parse_timestamp
from goldgate.results.log import Log

_LONGEST_TERM_LIST = 100_000


def parse_older_log(shape: Shape, body: str) -> Log:
    """``shape`` holds the front matter, and ``body`` is the text below it."""
    path = shape.document.path
    top = shape.document.value

    # These logs put any answer between three backticks, even one that has them, so its end is found from the bottom.
    above_answer, _, rest = body.partition(f"\n{ANSWER_HEADING}")
    answer_block, _, below_answer = rest.rpartition(f"\n{EVIDENCE_HEADING}")

    case_id = _item(above_answer, "Case ID")
    if not case_id:
        raise _missing(path, "case id")
    profile = top.get("profile") or _listed_profile(above_answer)
    if not profile:
        raise _missing(path, "profile")
    answer = re.fullmatch(r"```\w*+ *\n(.*?)\n?```", answer_block.strip(), re.DOTALL)
    if not answer:
        raise _missing(path, "answer")

    return Log(
        case_id=case_id,
        profile=str(profile),
        timestamp=parse_timestamp(shape, "generated_at", top.get("generated_at")),
        raw_answer=answer[1],
        evidence_terms=_terms(path, below_answer, "Evidence語リスト"),
        observed_hits=_terms(path, below_answer, "出現語"),
        hallucination_flags={},
        stability_notes={},
        execution_context=top.get("execution_context"),
        profile_source=top.get("profile_source"),
        question=_item(above_answer, "質問"),
        ordinance_id=_item(above_answer, "対象条例"),
    )


def _missing(path: str, what: str) -> InputError:
    return InputError(path, f"is not an F4 log: it has no {what}", hint=RESTORE_HINT)


def _listed_profile(text: str) -> str:
    """The oldest logs have it under another label, and in capitals."""
    if profile := _item(text, "profile"):
        return profile
    condition = _item(text, "実行条件") or ""
    return condition.lower()


def _item(text: str, label: str) -> str | None:
    """The value of the list item ``- label: value``. It runs up to a blank line, a heading or the next item."""
    match = re.search(rf"^[-*] {label}[:：](.*(?:\n(?![-*#]|\s*$).*)*)", text, re.MULTILINE)
    return match[1].strip() if match else None


def _terms(path: str, text: str, label: str) -> list[str]:
    """Read an item whose first line is a list of strings, as Python prints one."""
    item = _item(text, label) or ""
    first_line, _, _ = item.partition("\n")
    try:
        terms = ast.literal_eval(first_line[:_LONGEST_TERM_LIST])
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        terms = None
    if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
        raise InputError(path, f"{label} is not a list of quoted terms", hint=RESTORE_HINT)
    return terms
