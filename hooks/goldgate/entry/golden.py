"""The Golden assets are protected: no frozen file has changed, and no run has asked a Golden question."""

from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.findings import Finding, Place, Rule
from goldgate.core.git import Repo
from goldgate.entry.evidence import texts_without_answers
from goldgate.entry.rules import FROZEN_FILE_CHANGED, POOL_CHANGED, QUESTION_CONSUMED
from goldgate.entry.runs import Run
from goldgate.leak.match.guarded import Guarded
from goldgate.leak.match.matcher import Matcher
from goldgate.leak.uses import golden_questions
from goldgate.lock.check import check_lock
from goldgate.lock.lockfile import LOCK
from goldgate.lock.reader import load_lock

_BOTH_LOCK_RULES = (POOL_CHANGED, FROZEN_FILE_CHANGED)


def check_frozen_files(repo: Repo) -> list[Finding]:
    """Run golden-lock, and report its errors under the gate's rules."""
    try:
        report = check_lock(repo, use_cache=False)
    except GoldgateError as error:
        return [_error_finding(rule, error) for rule in _BOTH_LOCK_RULES]

    findings = []
    for lock_finding in report.findings:
        if not lock_finding.is_error:
            continue
        message = f"{lock_finding.rule.id}: {lock_finding.message}. {lock_finding.full_hint}"
        for rule in _rules_broken_by(lock_finding):
            findings.append(rule.finding(lock_finding.place, message))
    return findings


def _rules_broken_by(lock_finding: Finding) -> tuple[Rule, ...]:
    if lock_finding.place.path == LOCK:
        return _BOTH_LOCK_RULES
    if lock_finding.data.get("pool"):
        return (POOL_CHANGED,)
    return (FROZEN_FILE_CHANGED,)


def check_questions(repo: Repo, runs: list[Run]) -> list[Finding]:
    try:
        questions = golden_questions(repo, load_lock(repo.root))
    except GoldgateError as error:
        prefix = "it cannot be shown that no question was consumed: "
        return [_error_finding(QUESTION_CONSUMED, error, prefix)]

    matcher = Matcher(Guarded.of(questions).without_answers())
    findings = []
    for run in runs:
        for evidence in run.layers["raw_evidence"]:
            for text in texts_without_answers(evidence):
                for number in _copied_questions(matcher, text.value):
                    question = questions[number]
                    place = evidence.document.place(text.keys, key=text.is_key)
                    message = f"the Golden question {question.id} ({question.place}) was consumed"
                    findings.append(QUESTION_CONSUMED.finding(place, message))
    return findings


def _copied_questions(matcher: Matcher, text: str) -> list[int]:
    """The numbers of the questions that a text holds a copy of."""
    numbers = {match.question for match in matcher.search([text]) if match.is_copy}
    return sorted(numbers)


def _error_finding(rule: Rule, error: GoldgateError, prefix: str = "") -> Finding:
    """An error that keeps a rule from being checked fails that rule."""
    if isinstance(error, InputError):
        place = Place(error.path, error.line, error.column)
        cause = error.cause
    else:
        place = Place(LOCK)
        cause = f"{error.message}. {error.hint or ''}".strip()
    return rule.finding(place, prefix + cause)
