"""What is looked for, and what is found."""

from enum import Enum, auto
from typing import NamedTuple

from goldgate.leak.match.chunk import Position


class Guarded(NamedTuple):
    """The three lists run side by side, with one item for each question."""

    questions: list[str]
    answers: list[str | None]
    pools: list[str]

    def text(self, number: int) -> str:
        """A question or, numbered on from the questions, an answer."""
        if number < len(self.questions):
            return self.questions[number]
        return self.answers[number - len(self.questions)] or ""


class Kind(Enum):
    COPY = auto()
    REWORDING = auto()
    VARIANT = auto()
    """As similar as a copy, but different just where the pool's questions differ from each other."""
    PART = auto()
    ANSWER = auto()
    PARAPHRASE = auto()


class Match(NamedTuple):
    question: int
    """Its index among the guarded questions."""
    similarity: float
    position: Position
    kind: Kind

    @property
    def is_copy(self) -> bool:
        return self.kind is Kind.COPY
