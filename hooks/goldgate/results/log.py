"""One answer, as it was recorded."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True)
class Log:
    case_id: str
    profile: str
    timestamp: datetime
    raw_answer: str
    evidence_terms: list[str]
    observed_hits: list[str]
    hallucination_flags: dict[Any, Any]
    stability_notes: dict[Any, Any]
    execution_context: dict[Any, Any] | None = None
    profile_source: str | None = None
    question: str | None = None
    ordinance_id: str | None = None
    run: int | None = None
    title: str | None = None

    @property
    def inconclusive(self) -> bool:
        return not self.raw_answer.strip()
