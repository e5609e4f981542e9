"""The keys and column headings under which pools keep their questions and ids."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

QUESTION_FIELDS = (
    "question 質問 質問文 questiontext 設問 問題 問題文 問い 質問内容 query クエリ q userinput problem "
    "instruction prompt プロンプト input inputs 入力 questions queries turns messages"
).split()
"""Best first, and spelt as `bare` leaves them."""

ID_FIELDS = "id qid questionid queryid caseid taskid 質問id 質問番号 番号 no #".split()


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A key or a column heading without its case, width and separators."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(character for character in folded if character.isalnum() or character == "#")


def question_column(headings: list[str], field: str | None) -> int | None:
    if field in headings:
        return headings.index(field)
    return _best_column(headings, [bare(field)] if field else QUESTION_FIELDS)


def id_column(headings: list[str]) -> int | None:
    return _best_column(headings, ID_FIELDS)


def _best_column(headings: list[str], wanted: Iterable[str]) -> int | None:
    bare_headings = [bare(heading) for heading in headings]
    for name in wanted:
        if name in bare_headings:
            return bare_headings.index(name)
    return None
