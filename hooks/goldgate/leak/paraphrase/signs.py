"""What two texts say beyond their words: whether they ask, and which numbers they name."""

import re

_ENGLISH_OPENING = (
    r"(?:what|which|who|how m[au]\w+|(?:when|where|why|how) (?:is|are|was|were|do|does|did|can|should|to)|"
    r"please|explain|describe|tell|give|show|list|summari[sz]e|compare|find|identify|determine|calculate|compute) "
)
_JAPANESE_ENDING = (
    r"(?:[すうのるたいん何誰つこ]か|ください|下さい|なさい|[せべえげめ]よ|ほしい|欲しい|たい(?:です)?|お願い(?:します)?)(?!\w)|"
    r"(?<!と)[えしせめべげ]て(?:[。!」\"'\n]|$)"
)
_ASKS = re.compile(rf"\?(?![\\a-z])|(?:^\W*|[.,:!\n\r\"] *){_ENGLISH_OPENING}|{_JAPANESE_ENDING}|[请吗嗎]")
_CODE = re.compile(r"[a-z]_[a-z]|[a-z]{2}\.[a-z]+[(/]")

_UNITS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
# "One" is left out: it is a pronoun as often as a number.
_NUMBER_WORDS = {
    **{word: str(value) for value, word in enumerate([*_UNITS.split(), "eighteen", "nineteen"], 2)},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), 2)},
    "twice": "2",
    "double": "2",
    "thrice": "3",
    "triple": "3",
    "dozen": "12",
    "half": "1/2",
}
_NUMBER_OR_WORD = re.compile(r"1/2|\d+(?:,\d{3})*(?:\.\d+)?|[a-z]+")


def asks(folded: str) -> bool:
    """Whether it has a question mark, or the form of a question or a request."""
    return _ASKS.search(folded) is not None


def has_code(folded: str) -> bool:
    """Whether it has a name from a program, or an address."""
    return _CODE.search(folded) is not None


def numbers_in(folded: str) -> set[str]:
    numbers = set()
    for token in _NUMBER_OR_WORD.findall(folded):
        if token[0].isdigit():
            numbers.add(token.replace(",", "").removesuffix(".00"))
        elif token in _NUMBER_WORDS:
            numbers.add(_NUMBER_WORDS[token])
    return numbers


def agreement_of_numbers(question: set[str], passage: set[str]) -> float:
    """From -1 to 1, and nearer to 0 the fewer they are. A question without numbers has nothing to agree on."""
    if not question:
        return 0
    return (len(question & passage) - len(question ^ passage)) / (len(question | passage) + 1)
