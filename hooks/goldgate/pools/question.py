"""A Golden question, and the names under which pools keep them."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

FIELDS = (
    "question 質問 質問文 questiontext 設問 問題 問題文 問い 質問内容 query クエリ q userinput problem "
    "instruction prompt プロンプト input inputs 入力 questions queries turns messages"
).split()
"""Best first, spelt as `bare` leaves them."""

ID_FIELDS = "id qid questionid queryid caseid taskid 質問id 質問番号 番号 no #".split()


class Question(NamedTuple):
    pool: str
    line: int
    id: str | int
    """Its own id or, if it has none, its number in the pool."""
    text: str


class Found(NamedTuple):
    """What a reader finds, before it is numbered."""

    line: int
    id: str | int | None
    text: str


def bare(name: str) -> str:
    """A key or a column heading without its case, width and separators."""
    return "".join(each for each in unicodedata.normalize("NFKC", name).casefold() if each.isalnum() or each == "#")


def best_name(names: Iterable[str], wanted: Iterable[str]) -> str | None:
    by_bare = {bare(name): name for name in reversed(list(names))}
    return next((by_bare[each] for each in wanted if each in by_bare), None)


def question_column(headings: list[str], field: str | None) -> int | None:
    name = field if field in headings else best_name(headings, [bare(field)] if field else FIELDS)
    return None if name is None else headings.index(name)


def id_column(headings: list[str]) -> int | None:
    name = best_name(headings, ID_FIELDS)
    return None if name is None else headings.index(name)
