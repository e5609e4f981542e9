"""The words by which a model's parameters are told from a retriever's, a random generator's and the weather's."""

import re
from functools import lru_cache


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MODEL_FAMILIES = (
    r"gpt|claude|gemini|llama|mistral|mixtral|deepseek|qwen|gemma|grok|command-[ra]|phi-?\d|(?<![a-z0-9])o[134](?:-|$)"
    r"|sonnet|haiku|nova-(?:pro|lite|micro)|glm-|kimi|granite|falcon|flan-|instruct(?![a-z])"
)
_MODEL_NAME = re.compile(rf"(?=.*(?:{_MODEL_FAMILIES}))[\w@./:+-]{{2,120}}")
_PROVIDER = re.compile(
    r"(?<![a-z])llm|llm(?![a-z])|open_?ai|anthropic|gpt|claude|gemini|llama|mistral|groq|bedrock|cohere(?!n)|deepseek"
    r"|qwen|gemma|vertex_?ai|gen_?ai|open_?router|langchain|hugging_?face|watsonx|ai-sdk|dspy"
)

GENERATION = _set("chat completion completions converse decoding generation generative inference judge sampling")
"""In the name of a call, a key or a class, these show a model as surely as a provider's name does."""

NEAR_GENERATION = _set(
    "agent ai answer ask assistant bot complete gen generate generator grader invoke lm model models pipeline prompt "
    "rag reply response responses rewrite summarize summary synthesis"
)
"""These are common around a model, and elsewhere too."""

OTHER_TEMPERATURES = _set(
    "air ambient anneal annealing avg battery body boiling calibration celsius city climate color colour conditions "
    "contrastive cooling cpu degrees dew distill distillation fahrenheit forecast fridge gpu gumbel heart heating "
    "humidity indoor infonce kelvin latitude logit logits loss moisture outdoor outside oven patient precipitation "
    "pressure pulse rain rainfall room sensor sensors softmax soil thermal thermostat unit units vitals voltage "
    "water weather wind"
)

RETRIEVAL = _set(
    "alpha bm candidates chunk chunks collection dense doc docs documents embed embedding embeddings filter filters "
    "hits hybrid index knn namespace neighbors query question rag rerank reranker reranking results retrieval retrieve "
    "retriever score search similarity sparse threshold vector vectors"
)

OTHER_TOKEN_LIMITS = _set(
    "batch bucket budget buffer chunk chunker chunking chunks context cost doc document embed embedding embeddings "
    "encode history input memory overlap passage price pricing rate split splitter table tokenizer total trim truncate "
    "window"
)

OTHER_MODELS = _set(
    "audio clip embed embedder embedding embeddings encoder image moderation ocr rerank reranker reranking sentence "
    "spacy speech stt tokenizer transcription tts whisper"
)

OTHER_SEEDS = _set("data dataset epochs faker learning lr random rng shuffle split steps train training")

BOUNDS = _set(
    "cap ceiling decay delta floor increment limit limits lower max maximum min minimum range step threshold "
    "tolerance upper"
)

NOT_VALUES = _set(
    "col column count description dir enabled error file folder has help id idx index is key label name path "
    "placeholder set support supported supports text title tooltip type use var width"
)
"""A name with one of these is about a parameter, as in ``supports_temperature``, and does not hold it."""

GENERIC = _set("app default llm model next public react vite")
"""These do not tell one model of a file from another."""

_OTHER_SUBJECT = re.compile(r"humidity|celsius|fahrenheit|kelvin|weather|sensor|softmax|logits|anneal|thermo|°")
_MODEL_SUBJECT = re.compile(
    r"model|prompt|token|chat|completion|generat|agent|assistant|retriev|(?<![a-z])(?:rag|ai)\b"
)


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """The words of a name in any style, in lower case."""
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", name[:200]))


def names_a_provider(text: str) -> bool:
    """Whether the text mentions language models, or a maker or a family of them."""
    return _PROVIDER.search(text.lower()) is not None


def is_model_name(value: object) -> bool:
    """Whether the value looks like the name of a language model."""
    return isinstance(value, str) and len(value) <= 120 and _MODEL_NAME.fullmatch(value.lower()) is not None


def is_about_other_temperatures(text: str) -> bool:
    return _OTHER_SUBJECT.search(text.lower()) is not None


def may_be_about_models(text: str) -> bool:
    return _MODEL_SUBJECT.search(text.lower()) is not None
