"""A small retriever that answers by quoting: BM25 over character pairs, with no model and no network.

HTML is cut into blocks and table rows, and Markdown into sections, as simple loaders do. That is the difference
which the report shows.
"""

import math
import random
import re
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

DOCUMENTS = Path(__file__).resolve().parent.parent / "golden" / "documents"


class _Blocks(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.passages: list[tuple[str, str]] = []
        self._heading = ""
        self._texts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("h2", "p", "tr"):
            self._texts = []

    def handle_data(self, data: str) -> None:
        self._texts += data.split()

    def handle_endtag(self, tag: str) -> None:
        if tag == "h2":
            self._heading = " ".join(self._texts)
        elif tag in ("p", "tr"):
            self.passages.append((self._heading, " ".join(self._texts)))


def passages(profile: str) -> list[tuple[str, str]]:
    """Each passage with its heading."""
    found = []
    for file in sorted((DOCUMENTS / profile).iterdir()):
        text = file.read_text(encoding="utf-8")
        if profile == "html":
            parser = _Blocks()
            parser.feed(text)
            found += parser.passages
        else:
            found += re.findall(r"^## (.+)\n+((?:(?!#).*\n)+)", text, re.MULTILINE)
    return found


def _pairs(text: str) -> Counter[str]:
    return Counter(word[at : at + 2] for word in re.findall(r"\w+", text) for at in range(len(word) - 1))


def answer(question: str, profile: str, seed: int) -> str:
    """Quote the best passages. The seed varies their number, as sampling varies the length of a model's answer."""
    found = passages(profile)
    counts = [_pairs(" ".join(passage)) for passage in found]
    average = sum(each.total() for each in counts) / len(counts)

    def score(index: int) -> float:
        total = 0.0
        for pair in _pairs(question):
            holders = sum(pair in each for each in counts)
            rarity = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
            often = counts[index][pair]
            total += rarity * often * 2.2 / (often + 1.2 * (0.25 + 0.75 * counts[index].total() / average))
        return total

    best = sorted(range(len(found)), key=score, reverse=True)[: random.Random(seed * 3).randint(1, 3)]
    return "\n\n".join(f"## {found[index][0]}\n{found[index][1].strip()}" for index in best)
