"""What a source file with questions is. Freezing code costs more, so it takes more to be a set."""

from goldgate.core.filetypes import FileType, file_type
from goldgate.init.candidates import Candidate
from goldgate.init.verdict import FEWEST_QUESTIONS, Role, Verdict, asks, has_expectations, set_by_its_path
from goldgate.init.words import path_says, says


def judge_code(candidate: Candidate) -> Verdict:
    own, folders = path_says(candidate.name)
    if _is_named_as_a_corpus(candidate) and not own.evaluation:
        return Verdict(Role.CORPUS)
    if own.stand_in or folders.stand_in or len(candidate.questions) < 2:
        return Verdict(Role.OTHER)
    if verdict := _as_a_set(candidate):
        return verdict
    if len(candidate.questions) < FEWEST_QUESTIONS or not asks(candidate):
        return Verdict(Role.OTHER)
    return _by_weaker_signs(candidate)


def _is_named_as_a_corpus(candidate: Candidate) -> bool:
    if path_says(candidate.name).name.corpus:
        return True
    return bool(candidate.lists) and all(says(variable).corpus for variable in candidate.lists)


def _expects(candidate: Candidate) -> bool:
    return has_expectations(candidate) or candidate.has_answers


def _as_a_set(candidate: Candidate) -> Verdict | None:
    """A script with a list in it is a set only if that list has reference answers."""
    own, _ = path_says(candidate.name)
    if not _is_evaluation_code(candidate):
        return None
    if not own.a_set:
        if _expects(candidate) and len(candidate.questions) >= FEWEST_QUESTIONS:
            return Verdict(Role.SET, "an evaluation script with what the answers should be")
    elif not own.script and (asks(candidate) or _expects(candidate)):
        return set_by_its_path(candidate)
    return None


def _is_evaluation_code(candidate: Candidate) -> bool:
    """``tests/test_eval_metrics.py`` tests the evaluation's code; ``evals/test_rag.py`` is an evaluation."""
    own, folders = path_says(candidate.name)
    if file_type(candidate.name) is FileType.NOTEBOOK:
        return False
    if folders.evaluation:
        return True
    is_unit_test = own.test and folders.test and not own.questions
    return own.evaluation and not is_unit_test


def _by_weaker_signs(candidate: Candidate) -> Verdict:
    own, folders = path_says(candidate.name)
    is_named = any(says(variable).evaluation for variable in candidate.lists)
    if own.evaluation or folders.evaluation:
        return Verdict(Role.LIKELY, "they stand in an evaluation script")
    if own.a_set and candidate.evaluates:
        return Verdict(Role.LIKELY, "its name and its code speak of a dataset")
    if _expects(candidate) and (is_named or candidate.evaluates):
        return Verdict(Role.LIKELY, "they stand in code, with what the answers should be")
    if not is_named:
        return Verdict(Role.OTHER)
    if own.test or folders.test:
        return Verdict(Role.LIKELY, "they stand in a test")
    return Verdict(Role.UNSURE, "they stand in the application's code")
