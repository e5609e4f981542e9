"""What one file with questions is, by its content, its name and its place together."""

from enum import Enum, auto
from typing import NamedTuple

from goldgate.core import filetypes
from goldgate.core.filetypes import FileType, file_type, unpacked_name
from goldgate.init.candidates import CODE, Candidate
from goldgate.init.loaders import Loaders
from goldgate.init.results import feeds_a_model
from goldgate.init.words import is_expectation, is_given_answer, is_score, path_says, says
from goldgate.pools.names import answer_rank, says_answer

_FEWEST = 3
_ASKING = 0.4


class Role(Enum):
    SET = auto()
    LIKELY = auto()
    """Frozen only where the repository has no surer set."""
    UNSURE = auto()
    CASE = auto()
    """One question. Several such files in a folder are a set."""
    RESULTS = auto()
    CORPUS = auto()
    OTHER = auto()


class Verdict(NamedTuple):
    role: Role
    reason: str = ""


def judge(candidate: Candidate, loaders: Loaders) -> Verdict:
    if file_type(candidate.name) in CODE:
        return _judge_code(candidate)
    if _is_results(candidate):
        is_input = feeds_a_model(candidate.name) and not may_hold_a_run(candidate)
        return Verdict(Role.CORPUS if is_input else Role.RESULTS)
    if _is_corpus(candidate, loaders):
        return Verdict(Role.CORPUS)
    own, folders = path_says(candidate.name)
    if own.stand_in or folders.stand_in:
        return Verdict(Role.OTHER)
    if file_type(unpacked_name(candidate.name)) in filetypes.PROSE:
        verdict = _judge_prose(candidate, loaders)
    else:
        verdict = _judge_records(candidate, loaders)
    return (_doubt(candidate, loaders) if verdict.role is Role.SET else None) or verdict


def _doubt(candidate: Candidate, loaders: Loaders) -> Verdict | None:
    """What speaks against a file that is otherwise like a set."""
    own, folders = path_says(candidate.name)
    if own.rules or (candidate.lists and all(says(name).rules for name in candidate.lists)):
        return Verdict(Role.UNSURE, "they may be a judge's criteria, or a prompt's rules")
    if _is_scored(candidate):
        return Verdict(Role.UNSURE, "it may hold the scores of a run")
    if _has_two_answers(candidate) and not own.a_set:
        return Verdict(Role.LIKELY, "it may hold a model's answers too")
    if own.evaluation:
        return None
    if own.training:
        return Verdict(Role.UNSURE, "its name says training")
    if own.corpus and not (own.test or has_expectations(candidate)):
        return Verdict(Role.LIKELY if own.a_set else Role.UNSURE, "its name says corpus")
    if own.prompts and not (own.test or candidate.has_answers or candidate.keys):
        return Verdict(Role.LIKELY, "they may be the application's prompts")
    if not (folders.evaluation or folders.test or has_expectations(candidate)) and loaders.application(candidate.name):
        return Verdict(Role.LIKELY, "the application loads it")
    return None


def _is_scored(candidate: Candidate) -> bool:
    """Its one score beside a plain answer may as well be the question's weight."""
    has_an_answer = any(says_answer(key) and not is_expectation(key) for key in candidate.keys)
    return has_an_answer and any(map(is_score, candidate.keys))


def has_expectations(candidate: Candidate) -> bool:
    return any(map(is_expectation, candidate.keys))


def may_hold_a_run(candidate: Candidate) -> bool:
    return _has_two_answers(candidate) or any(is_given_answer(key) or is_score(key) for key in candidate.keys)


def _is_results(candidate: Candidate) -> bool:
    own, folders = path_says(candidate.name)
    scores = sum(map(is_score, candidate.keys))
    has_given_answers = any(map(is_given_answer, candidate.keys))
    if scores > 1 or (scores and has_given_answers):
        return True
    if _is_scored(candidate) and (_has_two_answers(candidate) or not own.a_set):
        return True
    if own.results or any(says(name).results for name in candidate.lists):
        return True
    # A generator may write a set into a folder of outputs.
    if folders.results:
        return scores > 0 or has_given_answers or not (own.a_set and (own.evaluation or own.questions))
    return has_given_answers and not own.a_set


def _is_corpus(candidate: Candidate, loaders: Loaders) -> bool:
    own, folders = path_says(candidate.name)
    if own.evaluation or own.test:
        return False
    if own.corpus or (folders.corpus and not folders.evaluation):
        return not (folders.evaluation and (own.a_set or has_expectations(candidate)))
    is_in_place = folders.evaluation or folders.test or has_expectations(candidate)
    return not is_in_place and loaders.application(candidate.name) is not None


def _judge_records(candidate: Candidate, loaders: Loaders) -> Verdict:
    own, folders = path_says(candidate.name)
    size = len(candidate.questions)
    asks = candidate.asking >= _ASKING
    expects = has_expectations(candidate)

    if (own.evaluation or folders.evaluation) and (asks or expects or own.a_set):
        if size > 1:
            return Verdict(Role.SET, "its name says evaluation" if own.evaluation else "its folder says evaluation")
        if folders.evaluation and (expects or candidate.has_answers):
            return Verdict(Role.CASE)
    if size < _FEWEST:
        return Verdict(Role.OTHER)
    script = loaders.evaluation(candidate.name)
    if script and (asks or expects):
        return Verdict(Role.SET, f"{script} loads it")
    if asks and expects:
        return Verdict(Role.SET, "it says what the answers should be")
    if own.test or folders.test:
        if asks and (own.a_set or own.test or candidate.has_answers):
            return Verdict(Role.SET, "its name says test" if own.test else "it lies among the tests")
        if asks or (expects and own.a_set):
            return Verdict(Role.LIKELY, "it may be a unit test's data")
    if asks:
        return Verdict(Role.UNSURE, "nothing says that they are for evaluation")
    return Verdict(Role.OTHER)


def _has_two_answers(candidate: Candidate) -> bool:
    """Beside a ground truth, a plain ``answer`` is usually a model's."""
    answers = [key for key in candidate.keys if answer_rank(key) is not None or key.lower() == "response"]
    return len({is_expectation(key) for key in answers}) == 2


def _judge_prose(candidate: Candidate, loaders: Loaders) -> Verdict:
    own, folders = path_says(candidate.name)
    is_in_place = own.evaluation or own.test or folders.evaluation or folders.test
    if len(candidate.questions) < _FEWEST or (candidate.asking < _ASKING and not (own.questions and is_in_place)):
        return Verdict(Role.OTHER)
    if own.a_set and is_in_place:
        return Verdict(Role.SET, "its name says evaluation" if own.evaluation else "its name and its place say so")
    if script := loaders.evaluation(candidate.name):
        return Verdict(Role.SET, f"{script} loads it")
    if own.evaluation:
        return Verdict(Role.LIKELY, "it may be a page about the evaluation")
    return Verdict(Role.UNSURE, "nothing says that they are for evaluation")


def _judge_code(candidate: Candidate) -> Verdict:
    """Freezing code costs more, so a script with a list in it is a set only if that list has reference answers."""
    own, folders = path_says(candidate.name)
    variables = [says(name) for name in candidate.lists]
    is_in_place = own.evaluation or folders.evaluation
    asks = candidate.asking >= _ASKING
    expects = has_expectations(candidate) or candidate.has_answers
    is_large_enough = len(candidate.questions) >= _FEWEST
    is_named_as_a_corpus = own.corpus or (variables and all(variable.corpus for variable in variables))
    if is_named_as_a_corpus and not own.evaluation:
        return Verdict(Role.CORPUS)
    if own.stand_in or folders.stand_in or len(candidate.questions) < 2 or not (asks or expects):
        return Verdict(Role.OTHER)

    is_notebook = file_type(candidate.name) is FileType.NOTEBOOK
    is_named = any(variable.evaluation for variable in variables)
    if is_in_place and not is_notebook and not _is_unit_test(candidate):
        if own.a_set and not own.script:
            return Verdict(Role.SET, "its name says evaluation" if own.evaluation else "its folder says evaluation")
        if expects and is_large_enough and not (own.script and own.a_set):
            return Verdict(Role.SET, "an evaluation script with what the answers should be")
    if not is_large_enough or not asks:
        return Verdict(Role.OTHER)
    if is_in_place:
        return Verdict(Role.LIKELY, "they stand in an evaluation script")
    if own.a_set and candidate.evaluates:
        return Verdict(Role.LIKELY, "its name and its code speak of a dataset")
    if expects and (is_named or candidate.evaluates):
        return Verdict(Role.LIKELY, "they stand in code, with what the answers should be")
    if is_named and (own.test or folders.test):
        return Verdict(Role.LIKELY, "they stand in a test")
    return Verdict(Role.UNSURE, "they stand in the application's code") if is_named else Verdict(Role.OTHER)


def _is_unit_test(candidate: Candidate) -> bool:
    """``tests/test_eval_metrics.py`` tests the evaluation's code; ``evals/test_rag.py`` is an evaluation."""
    own, folders = path_says(candidate.name)
    is_named_as_a_set = own.questions or (own.evaluation and own.a_set and not own.test)
    return own.test and folders.test and not folders.evaluation and not is_named_as_a_set
