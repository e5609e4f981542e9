"""Which of today's questions is the one that version 1 knew by an id or a number."""

from collections.abc import Sequence

from goldgate.pools.question import Question


def digests_by_id(old: Sequence[Question], new: Sequence[Question]) -> dict[str, list[str]]:
    """Several questions may have one id, and an allowance for that id covered them all."""
    today = _Today(new)
    digests: dict[str, dict[str, None]] = {}
    for position, question in enumerate(old):
        following = old[position + 1].line if position + 1 < len(old) else None
        for same in today.same_as(question, following):
            digests.setdefault(str(question.id), {})[same.sha256] = None
    return {question_id: list(found) for question_id, found in digests.items()}


class _Today:
    def __init__(self, questions: Sequence[Question]) -> None:
        self._by_digest = {question.sha256: question for question in questions}
        self._by_line: dict[int, list[Question]] = {}
        for question in questions:
            self._by_line.setdefault(question.line or 0, []).append(question)
        self._last_line = max(self._by_line, default=0)

    def same_as(self, old: Question, following_line: int | None) -> list[Question]:
        """The one with its text; else, in its lines, those that today's reader cuts or joins differently."""
        if old.sha256 in self._by_digest:
            return [self._by_digest[old.sha256]]
        first = old.line or 0
        end = self._last_line + 1 if following_line is None else max(following_line, first + 1)
        nearby = [question for line in range(first, end) for question in self._by_line.get(line, ())]
        return [question for question in nearby if _share_their_text(old, question)]


def _share_their_text(old: Question, new: Question) -> bool:
    """Whether the letters of one stand in the other, in order: a label, a link's target or a note may lie between."""
    shorter, longer = sorted((_letters(old.text), _letters(new.text)), key=len)
    rest = iter(longer)
    return all(letter in rest for letter in shorter)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
