"""The parts of an Office Open XML package: their paragraphs, and how they refer to each other."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

_READ_BYTES = 1 << 16

_PARAGRAPHS = ("p", "text")
_TEXTS = ("t", "text")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEFT_OUT = (
    *("rt", "rPh"),  # Ruby.
    *("del", "moveFrom"),  # What tracked changes have taken out.
    "Fallback",  # The same text box again, for older programs.
    "pPr",  # Its tabs are tab stops.
)


class Link(NamedTuple):
    kind: str
    """The last word of the relationship's type, such as ``notesSlide``."""
    part: str


def paragraphs(package: zipfile.ZipFile, part: str) -> Iterator[str]:
    """The paragraphs that are not blank, each joined from its runs. Word, PowerPoint and Excel name them alike."""
    collector = _Paragraphs()
    parser = _parser()
    parser.StartElementHandler = collector.start
    parser.EndElementHandler = collector.end
    parser.CharacterDataHandler = collector.characters
    try:
        with package.open(part) as stream:
            while data := stream.read(_READ_BYTES):
                parser.Parse(data, False)
                yield from collector.finished
                collector.finished.clear()
        parser.Parse(b"", True)
    except expat.ExpatError:
        yield from collector.finished
        raise
    yield from collector.finished


def elements(package: zipfile.ZipFile, part: str, name: str) -> list[dict[str, str]]:
    """The attributes of the elements with this name. An attribute's prefix, whichever it is, is written as ``:``."""
    found = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if _local(tag) == name:
            found.append({key[max(0, key.find(":")) :]: value for key, value in attributes.items()})

    if part in package.NameToInfo:
        parser = _parser()
        parser.StartElementHandler = start
        with package.open(part) as stream:
            parser.ParseFile(stream)
    return found


def links(package: zipfile.ZipFile, part: str) -> dict[str, Link]:
    """The parts of the package that this one refers to, by the id that it uses."""
    folder, name = posixpath.split(part)
    found = {}
    for link in elements(package, posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if target in package.NameToInfo:
            found[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target)
    return found


def _parser() -> expat.XMLParserType:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    return parser


def _refuse_doctype(*_: object) -> None:
    raise expat.ExpatError("its XML has a DOCTYPE, which Office does not allow")


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]


class _Paragraphs:
    def __init__(self) -> None:
        self.finished: list[str] = []
        self._open: list[list[str]] = []
        """A text box has paragraphs inside a paragraph."""
        self._depth_left_out = 0
        self._in_text = False

    def start(self, tag: str, _attributes: object) -> None:
        name = _local(tag)
        if self._depth_left_out or name in _LEFT_OUT:
            self._depth_left_out += 1
            return
        if name in _PARAGRAPHS:
            self._open.append([])
        if name in _CHARACTERS and self._open:
            self._open[-1].append(_CHARACTERS[name])
        self._in_text = name in _TEXTS

    def end(self, tag: str) -> None:
        self._in_text = False
        if self._depth_left_out:
            self._depth_left_out -= 1
        elif _local(tag) in _PARAGRAPHS:
            text = "".join(self._open.pop())
            if text.strip():
                self.finished.append(text)

    def characters(self, text: str) -> None:
        if self._in_text and self._open and not self._depth_left_out:
            self._open[-1].append(text)
