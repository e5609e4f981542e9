"""What the name of a file, a folder, a variable or a key says about its content."""

import posixpath
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from goldgate.core.filetypes import unpacked_name
from goldgate.pools.names import says_question

_GOLDEN = (
    r"gold(?:ens?)?(?! (?:prices?|rates?|coins?|mines?|medals?|cards?|visas?|retrievers?|gate|ratio|age|hour|week))"
)
_EVALUATION = re.compile(
    rf"\b(?:(?:deep|rag|llm)?evals?|[eé]valua\w+|avalia\w+|ewaluac\w+|{_GOLDEN}|ground ?truths?|gt|bench\w*|"
    r"h[oe]ld ?out|test ?sets?|test ?cases?|test (?:data|dataset|questions?|quer(?:y|ies)|prompts?|suite|qa)|"
    r"regression|promptfoo\w*|ragas|red ?team\w*)\b|"
    r"評価|评估|评测|評測|测试集|テスト(?:ケース|データ|質問)|평가|ゴールデン"
)
_TEST = re.compile(r"\b(?:tests?|testing|validat(?:e|ion)|valid|val|dev|pruebas?|testes?)\b|テスト|测试|테스트")
_SET = re.compile(
    rf"\b(?:qa|qas|qna|\w*sets?|\w*cases|data|pairs|samples?|scenarios|prompts|suite|{_GOLDEN}|ground ?truths?)\b|"
    r"ケース|データ|セット|用例|数据集|测试集"
)
_RESULTS = re.compile(
    r"\b(?:results?|outputs?|reports?|scores?|scored|runs|logs?|predictions?|preds|responses|calc|metrics|summary|"
    r"traces|transcripts|artifacts|r[eé]sultats?|resultados?|ergebnisse?|wyniki|hasil)\b|結果|结果|결과|ログ|результат"
)
_ABOUT_RESULTS = re.compile(r"(?:score|output|log|report|summary) (?:\w+ )?(?:questions|queries|cases|scenarios)$")
"""In ``credit_score_questions``, that word is only the subject."""
_TRAINING = re.compile(r"\b(?:few ?shots?|exemplars?|train(?:ing)?|fine ?tun\w+|sft|dpo|seeds?)\b|学習|训练")
_CORPUS = re.compile(
    r"\b(?:faqs?|knowledge\w*|kb|corpus|corpora|documents|chunks|intents|quiz\w*|surveys?|interviews?|flashcards)\b|"
    r"よくある|ナレッジ|知识库"
)
_PROMPTS = re.compile(r"\b(?:prompts?|personas?)\b|プロンプト")
_RULES = re.compile(r"\b(?:rubrics?|criteria|constraints|rules|guidelines|checklists?)$")
_BACKUP = re.compile(r"\b(?:backups?|bak|old|archived?|archives|copy|legacy|deprecated|orig|tmp)\b|コピー|旧|备份|副本")
_STAND_IN = re.compile(r"\b(?:mocks?|stubs?|snapshots?|cassettes?|templates?|schemas?)\b")
_SCRIPT = re.compile(r"\b(?:generat\w+|gen|create|build|make|run|runner|upload|load|loader|prepare|convert)\b")
_ABOUT = re.compile(
    r"\b(?:readme|changelog|plans?|design|guide\w*|notes|todo|docs?|manual|overview|methodology|strategy|analysis)\b"
)

_SCORE = re.compile(
    r"\b(?:scores?|faithfulness|relevanc[ey]|groundedness|coherence|correctness|similarity|precision|recall|mrr|ndcg|"
    r"hit|f 1|bleu|rouge|accuracy|passed|pass|verdict|judge\w*|rating|latency|elapsed|duration|tokens|cost|ms)\b|"
    r"^(?:is )?correct$|スコア|判定|得点|得分"
)
_GIVEN_ANSWER = re.compile(
    r"\b(?:actual|predicted|predictions?|pred|retrieved|got)\b|"
    r"\b(?:generated|model|llm|rag|bot|chatbot|system|agent|ai) (?:answer|response|output|reply|sql)\b|"
    r"\b(?:answer|response) (?:llm|generated|model)\b|実際|生成"
)
_EXPECTATION = re.compile(
    r"\b(?:expect\w*|must|should|truths?|gold(?:en)?|reference|ideal|relevant|asserts?|rubric|criteria|required|"
    r"forbidden|answerable|min|max|minimum|threshold|esperad\w+|attendu\w*)\b|期待|正解|想定|模範|期望|标准答案"
)
_MOST_WORDS = 4


class Says(NamedTuple):
    evaluation: bool
    test: bool
    questions: bool
    a_set: bool
    """It names a collection, such as questions, cases or a dataset, and not a script or a page."""
    results: bool
    corpus: bool
    training: bool
    """It names what a model learns from, which is a corpus too."""
    prompts: bool
    rules: bool
    """It names what an answer is judged by, which is often put as questions."""
    backup: bool
    stand_in: bool
    script: bool
    about: bool
    """It names a page about something. A long name does, whatever its words."""


class PathSays(NamedTuple):
    name: Says
    folders: Says


@lru_cache(maxsize=4096)
def says(name: str) -> Says:
    words = _words(name)
    names_questions = any(map(says_question, words.split()))
    return Says(
        evaluation=bool(_EVALUATION.search(words)),
        test=bool(_TEST.search(words)),
        questions=names_questions,
        a_set=names_questions or bool(_SET.search(words)),
        results=bool(_RESULTS.search(_ABOUT_RESULTS.sub("", words))),
        corpus=bool(_CORPUS.search(words) or _TRAINING.search(words)),
        training=bool(_TRAINING.search(words)),
        prompts=bool(_PROMPTS.search(words)),
        rules=bool(_RULES.search(words)),
        backup=bool(_BACKUP.search(words)),
        stand_in=bool(_STAND_IN.search(words)),
        script=bool(_SCRIPT.search(words)),
        about=bool(_ABOUT.search(words)) or len(re.findall("[a-z]{3,}", words)) > _MOST_WORDS,
    )


def path_says(path: str) -> PathSays:
    folder, name = posixpath.split(unpacked_name(path))
    return PathSays(says(posixpath.splitext(name)[0]), says(folder))


def is_expectation(key: str) -> bool:
    """Whether it holds what a right answer has to be like."""
    return bool(_EXPECTATION.search(_words(key)))


def is_score(key: str) -> bool:
    return bool(_SCORE.search(_words(key))) and not is_expectation(key)


def is_given_answer(key: str) -> bool:
    """Whether it holds what a model answered or retrieved."""
    return bool(_GIVEN_ANSWER.search(_words(key)))


def results_word(name: str) -> str | None:
    """The word that says so, as the name spells it."""
    for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W\d_]+", name):
        if says(word).results:
            return str(word)
    return None


def _words(name: str) -> str:
    """``rag eval 2`` for ``ragEval2`` and ``RAG_eval-2``. A slash parts words, and stays."""
    name = unicodedata.normalize("NFKC", name[:400])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])|[-_. ]+", " ", name)
    return spaced.replace("/", " / ").casefold().strip()
