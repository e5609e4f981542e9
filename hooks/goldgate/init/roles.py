"""What one file with questions is, by its content, its name and its place together."""

from goldgate.core import filetypes
from goldgate.core.filetypes import file_type, unpacked_name
from goldgate.init.candidates import CODE, Candidate
from goldgate.init.code_roles import judge_code
from goldgate.init.loaders import Loaders
from goldgate.init.results import feeds_a_model
from goldgate.init.verdict import (
    FEWEST_QUESTIONS,
    Role,
    Verdict,
    asks,
    has_a_scored_answer,
    has_expectations,
    has_two_answers,
    may_hold_a_run,
    set_by_its_path,
)
from goldgate.init.words import is_given_answer, is_score, path_says, says

_NO_SIGN = Verdict(Role.UNSURE, "nothing says that they are for evaluation")


def judge(candidate: Candidate, loaders: Loaders) -> Verdict:
    if file_type(candidate.name) in CODE:
        return judge_code(candidate)
    if _has_scores(candidate) or _is_named_as_results(candidate):
        is_input = feeds_a_model(candidate.name) and not may_hold_a_run(candidate)
        return Verdict(Role.CORPUS if is_input else Role.RESULTS)
    if _is_corpus(candidate, loaders):
        return Verdict(Role.CORPUS)
    if any(part.stand_in for part in path_says(candidate.name)):
        return Verdict(Role.OTHER)

    if file_type(unpacked_name(candidate.name)) in filetypes.PROSE:
        verdict = _judge_prose(candidate, loaders)
    else:
        verdict = _in_an_evaluation(candidate) or _elsewhere(candidate, loaders)
    if verdict.role is not Role.SET:
        return verdict
    return _doubt_of_its_content(candidate) or _doubt_of_its_name(candidate, loaders) or verdict


def _has_scores(candidate: Candidate) -> bool:
    scores = sum(map(is_score, candidate.keys))
    if scores > 1 or (scores and any(map(is_given_answer, candidate.keys))):
        return True
    own, _ = path_says(candidate.name)
    return has_a_scored_answer(candidate) and (has_two_answers(candidate) or not own.a_set)


def _is_named_as_results(candidate: Candidate) -> bool:
    own, folders = path_says(candidate.name)
    if own.results or any(says(name).results for name in candidate.lists):
        return True
    has_given_answers = any(map(is_given_answer, candidate.keys))
    if not folders.results:
        return has_given_answers and not own.a_set
    # A generator may write a set into a folder of outputs.
    is_named_as_a_set = own.a_set and (own.evaluation or own.questions)
    return has_given_answers or any(map(is_score, candidate.keys)) or not is_named_as_a_set


def _is_corpus(candidate: Candidate, loaders: Loaders) -> bool:
    own, folders = path_says(candidate.name)
    if own.evaluation or own.test:
        return False
    if folders.evaluation:
        return own.corpus and not (own.a_set or has_expectations(candidate))
    if own.corpus or folders.corpus:
        return True
    return _only_the_application_wants_it(candidate, loaders)


def _only_the_application_wants_it(candidate: Candidate, loaders: Loaders) -> bool:
    _, folders = path_says(candidate.name)
    if folders.evaluation or folders.test or has_expectations(candidate):
        return False
    return loaders.application(candidate.name) is not None


def _in_an_evaluation(candidate: Candidate) -> Verdict | None:
    own, folders = path_says(candidate.name)
    expects = has_expectations(candidate)
    if not (own.evaluation or folders.evaluation) or not (asks(candidate) or expects or own.a_set):
        return None
    if len(candidate.questions) > 1:
        return set_by_its_path(candidate)
    if folders.evaluation and (expects or candidate.has_answers):
        return Verdict(Role.CASE)
    return None


def _elsewhere(candidate: Candidate, loaders: Loaders) -> Verdict:
    if len(candidate.questions) < FEWEST_QUESTIONS:
        return Verdict(Role.OTHER)
    expects = has_expectations(candidate)
    script = loaders.evaluation(candidate.name)
    if script and (asks(candidate) or expects):
        return Verdict(Role.SET, f"{script} loads it")
    if asks(candidate) and expects:
        return Verdict(Role.SET, "it says what the answers should be")
    if verdict := _among_the_tests(candidate):
        return verdict
    return _NO_SIGN if asks(candidate) else Verdict(Role.OTHER)


def _among_the_tests(candidate: Candidate) -> Verdict | None:
    own, folders = path_says(candidate.name)
    if not (own.test or folders.test):
        return None
    if asks(candidate) and own.test:
        return Verdict(Role.SET, "its name says test")
    if asks(candidate) and (own.a_set or candidate.has_answers):
        return Verdict(Role.SET, "it lies among the tests")
    if asks(candidate) or (has_expectations(candidate) and own.a_set):
        return Verdict(Role.LIKELY, "it may be a unit test's data")
    return None


def _judge_prose(candidate: Candidate, loaders: Loaders) -> Verdict:
    own, folders = path_says(candidate.name)
    is_in_place = any(part.evaluation or part.test for part in (own, folders))
    has_questions = asks(candidate) or (own.questions and is_in_place)
    if len(candidate.questions) < FEWEST_QUESTIONS or not has_questions:
        return Verdict(Role.OTHER)
    if own.a_set and is_in_place:
        return Verdict(Role.SET, "its name says evaluation" if own.evaluation else "its name and its place say so")
    if script := loaders.evaluation(candidate.name):
        return Verdict(Role.SET, f"{script} loads it")
    if own.evaluation:
        return Verdict(Role.LIKELY, "it may be a page about the evaluation")
    return _NO_SIGN


def _doubt_of_its_content(candidate: Candidate) -> Verdict | None:
    own, _ = path_says(candidate.name)
    if own.rules or (candidate.lists and all(says(name).rules for name in candidate.lists)):
        return Verdict(Role.UNSURE, "they may be a judge's criteria, or a prompt's rules")
    if has_a_scored_answer(candidate):
        return Verdict(Role.UNSURE, "it may hold the scores of a run")
    if has_two_answers(candidate) and not own.a_set:
        return Verdict(Role.LIKELY, "it may hold a model's answers too")
    return None


def _doubt_of_its_name(candidate: Candidate, loaders: Loaders) -> Verdict | None:
    own, _ = path_says(candidate.name)
    if own.evaluation:
        return None
    if own.training:
        return Verdict(Role.UNSURE, "its name says training")
    if _only_the_application_wants_it(candidate, loaders):
        return Verdict(Role.LIKELY, "the application loads it")
    if own.test:
        return None
    if own.corpus and not has_expectations(candidate):
        return Verdict(Role.LIKELY, "its name says corpus")
    if own.prompts and not (candidate.has_answers or candidate.keys):
        return Verdict(Role.LIKELY, "they may be the application's prompts")
    return None
