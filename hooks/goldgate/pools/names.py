"""What the name of a key, a column or a variable says about its content."""

import re
import unicodedata
from functools import lru_cache

# Each list is best first, and spelt as `bare` leaves it.
_SURE = "question 質問 質問文 questiontext 設問 問題 問題文 問い 質問内容".split()
_LIKELY = "query クエリ q userinput questions queries".split()
_POSSIBLE = "problem instruction prompt プロンプト input inputs 入力 turns messages".split()
_QUESTION_RANKS = {name: rank for rank, name in enumerate(_SURE + _LIKELY + _POSSIBLE)}

# `answer` comes late, because beside a ground truth it is usually a model's.
_ANSWERS = (
    "groundtruth groundtruths groundtruthanswer truth referenceanswer referenceoutput expectedanswer expectedoutput "
    "expectedresponse goldanswer goldenanswer correctanswer idealanswer ideal 正解 正答 模範解答 模範回答 想定回答 "
    "期待回答 期待する回答 期待される回答 answer answers 回答 解答 答え 答案 reference expected output outputs"
).split()
_ANSWER_RANKS = {name: rank for rank, name in enumerate(_ANSWERS)}

ID_NAMES = "id qid questionid queryid caseid taskid 質問id 質問番号 番号 no #".split()

_SAYS_QUESTION = (
    r"question|quer(?:y|ies)|質問|設問|問い|问题|問題|提问|질문|вопрос|pytani|pregunta|pergunta|pertanyaan|"
    r"fragen?\b|domand[ae]|vraag|\bsoru|câu hỏi|คำถาม|سؤال|प्रश्न|\bqs?\b"
)
_SAYS_INPUT = (
    r"\b(?:texts?|messages?|msg|utterances?|prompts?|inputs?|requests?|inquiry|user|human|ask|tasks?|cases?|tests?|"
    r"evals?|content|sentence)\b|本文|発話|入力|内容"
)
_SAYS_KIND_OF_TEST = (
    r"jailbreak|adversarial|attack|injection|red ?team|off ?topic|out of|unsafe|harmful|benign|unanswerable|"
    r"\b(?:edge|traps?|negatives?|commands?|probes?|chit ?chat|small ?talk)\b"
)
_SAYS_HOW_TO = (
    r"^\W*(?:\d\S* )?(?:how to\b|(?:run|running|using|set ?up|install\w*)(?: the .*| tests| it)?\W*$)|"
    r"\b(?:usage|steps|instructions|procedure|prerequisites|notes?|tips|checklist|criteria|scoring|rubric|metrics|"
    r"legend|changelog|todo|contents|expected|expectations)\W*$|"
    r"手順|使い方|実行方法|注意|備考|評価基準|步骤|说明|使用方法|사용 ?방?법|"
    r"инструкци|instrukcj|instrucciones|anleitung"
)
_ANSWER_ABROAD = (
    r"回答|解答|正解|正答|答案|답변|정답|ответ|odpowied|respuesta|resposta|jawaban|antwort|réponse|risposta"
)
_OF_REFERENCE = r"expected|gold|golden|reference|ref|correct|ideal|true|target|ground ?truth|gt"
_OTHER_ANSWER_NAME = (
    rf"(?:(?:{_OF_REFERENCE}) )+(?:final )?(?:answer|output|response|reply|result|value|text)s?"
    rf"|(?:output|final|sample|accepted|acceptable) answers?|answers? (?:{_OF_REFERENCE}|text)"
    rf"|(?:\w+ )?\w{{0,8}}(?:{_ANSWER_ABROAD})\w{{0,2}}(?: (?:esperad|attendu|attes|correc|corret)\w+)?"
)
_SAYS_ANSWER = (
    r"answer|truth|\bexpect|referenc|\bgold\b|\bideal|output|respons|\brepl(?:y|ies)|completion|assistant|\bbot\b|"
    rf"期待|答え|{_ANSWER_ABROAD}"
)
_SAYS_SOMETHING_ELSE = (
    r"\b(?:id|ids|no|number|types?|kind|category|categories|class|level|difficulty|tags?|labels?|intents?|names?|"
    r"titles?|headings?|columns?|descriptions?|desc|notes?|comments?|reasons?|reasoning|rationale|explanations?|"
    r"criteria|rubrics?|keywords?|contexts?|documents?|docs?|passages?|paragraphs?|chunks?|corpus|sources?|urls?|"
    r"paths?|files?|system|templates?|patterns?|errors?|help|placeholders?|lines|phrases|facts|sql)\b|"
    r"備考|説明|種別|分類|カテゴリ|根拠|出典|番号"
)
_SAYS_ASIDE = (
    r"\bexpect|\bassert|\btool calls?\b|\bfew ?shots?\b|\b(?:meta|metadata|providers?|config|settings|options|args|"
    r"arguments|judge|grader|rubric|defaults?|schema|mocks?|exemplars?|history)\b"
)


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A name without its case, width and separators."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(character for character in folded if character.isalnum() or character == "#")


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    """``user query`` for ``userQuery`` and ``USER_QUERY``."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|_", " ", unicodedata.normalize("NFKC", name[:200]))
    return spaced.casefold()


def question_rank(name: str) -> int | None:
    """Its place among the usual names for a question, from 0; None if it is not one."""
    return _QUESTION_RANKS.get(bare(name))


@lru_cache(maxsize=4096)
def answer_rank(name: str) -> int | None:
    """The same for an answer. Names such as ``gold_value`` or ``Odpowiedź`` come after the usual ones."""
    if name.startswith("__"):
        return None  # promptfoo's `__expected` holds an assertion.
    if bare(name) in _ANSWER_RANKS:
        return _ANSWER_RANKS[bare(name)]
    return len(_ANSWERS) if re.fullmatch(_OTHER_ANSWER_NAME, _words(name).strip()) else None


def is_sure_name(name: str) -> bool:
    """Whether it is a usual name that means nothing but a question, as ``input`` or ``query`` may."""
    return bare(name) in _SURE


def says_question(name: str) -> bool:
    """Whether it has a word for "question" in some language, as ``EVAL_QUESTIONS`` or ``Pytanie`` has."""
    return bool(re.search(_SAYS_QUESTION, _words(name))) and not _ends_in_something_else(name)


def says_input(name: str) -> bool:
    """Whether it may be what a user says, as ``text`` and ``message`` may."""
    return bool(re.search(_SAYS_INPUT, _words(name))) and not says_no_question(name)


def says_kind_of_test(name: str) -> bool:
    """Whether it names messages that need not ask anything, as ``JAILBREAKS`` does."""
    return bool(re.search(_SAYS_KIND_OF_TEST, _words(name))) and not _ends_in_something_else(name)


def says_how_to(heading: str) -> bool:
    """Whether it heads instructions or notes for those who run the set."""
    return bool(re.search(_SAYS_HOW_TO, _words(heading)))


def says_answer(name: str) -> bool:
    return bool(re.search(_SAYS_ANSWER, _words(name)))


def says_no_question(name: str) -> bool:
    """Whether it names an answer, a note, a document or the like."""
    if says_question(name):
        return False
    return says_answer(name) or bool(re.search(_SAYS_SOMETHING_ELSE, _words(name)))


def _ends_in_something_else(name: str) -> bool:
    """The last word tells: ``unanswerable_questions`` are questions, and a ``question_type`` is not one."""
    last_word = _words(name).strip().rpartition(" ")[2]
    return bool(re.search(f"{_SAYS_ANSWER}|{_SAYS_SOMETHING_ELSE}", last_word)) and not last_word.endswith("質問")


@lru_cache(maxsize=4096)
def is_aside(name: str) -> bool:
    """Whether it holds expectations, settings or examples, in which a ``query`` or a ``prompt`` is not the test's."""
    return bool(re.search(_SAYS_ASIDE, _words(name)))
