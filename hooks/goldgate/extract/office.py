"""The text of a .docx or a .pptx, and what a workbook holds beside its cells."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from goldgate.core.errors import InputError
from goldgate.extract import errors
from goldgate.extract.blocks import Section
from goldgate.extract.container import open_package
from goldgate.extract.ooxml import elements, links, paragraphs

_PRESENTATION = "ppt/presentation.xml"
_WORKBOOK = "xl/workbook.xml"

_BESIDE_THE_TEXT = {
    "header": "a header",
    "footer": "a footer",
    "footnotes": "a footnote",
    "endnotes": "an endnote",
    "comments": "a comment",
    "notesSlide": "a note",
    "drawing": "a text box",
    "diagramData": "a diagram",
    "chart": "a chart",
}
"""What to call a part, by the kind of link that leads to it."""
_EMBEDDED = ("package", "aFChunk")
_UNCOMPUTED_CELL = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
"""A formula that gave the empty string has the type ``str``."""


def word_sections(data: bytes, path: str) -> Iterator[Section]:
    with open_package(data, path) as package:
        body = _main_part(package, "word/document.xml", path)
        for number, text in enumerate(paragraphs(package, body), 1):
            yield Section(f"paragraph {number}", text)
        yield from _linked_sections(package, body, "")
        _name_embedded(package, [body], path)


def slide_sections(data: bytes, path: str) -> Iterator[Section]:
    with open_package(data, path) as package:
        slides = _slides(package, _main_part(package, _PRESENTATION, path), path)
        for number, slide in enumerate(slides, 1):
            for text in paragraphs(package, slide):
                yield Section(f"slide {number}", text)
            yield from _linked_sections(package, slide, f" on slide {number}")
        _name_embedded(package, slides, path)


def sheet_remarks(data: bytes, path: str) -> Iterator[Section]:
    """A workbook's comments and text boxes. Only .xlsx and .xlsm keep them in this way."""
    with open_package(data, path) as package:
        for name, part in _sheet_parts(package).items():
            yield from _linked_sections(package, part, f" on {name}")


def uncomputed_cells(data: bytes, path: str, sheet_name: str) -> list[tuple[int, int]]:
    """The rows, from 1, and columns, from 0, of formulas that a library wrote and no spreadsheet program has run."""
    with open_package(data, path) as package:
        part = _sheet_parts(package).get(sheet_name)
        xml = package.read(part) if part else b""
    cells = []
    for letters, row in _UNCOMPUTED_CELL.findall(xml):
        column = 0
        for letter in letters:
            column = 26 * column + letter - ord("A") + 1
        cells.append((int(row), column - 1))
    return cells


def _sheet_parts(package: ZipFile) -> dict[str, str]:
    parts = links(package, _WORKBOOK)
    sheets = elements(package, _WORKBOOK, "sheet")
    return {sheet.get("name", ""): parts[sheet[":id"]].part for sheet in sheets if sheet.get(":id") in parts}


def _main_part(package: ZipFile, usual_name: str, path: str) -> str:
    """Word for the web calls it document2.xml."""
    for link in links(package, "").values():
        if link.kind == "officeDocument" and link.part.startswith(usual_name.partition("/")[0]):
            return link.part
    if usual_name not in package.NameToInfo:
        raise errors.damaged(path, f"it has no {usual_name}")
    return usual_name


def _slides(package: ZipFile, presentation: str, path: str) -> list[str]:
    """In the order in which they are shown, which is not that of their names."""
    parts = links(package, presentation)
    slides: list[str] = []
    for slide in elements(package, presentation, "sldId"):
        if ":id" not in slide:  # The same slide again, in the list of sections.
            continue
        if slide[":id"] not in parts:
            raise errors.damaged(path, f"slide {len(slides) + 1} is missing")
        slides.append(parts[slide[":id"]].part)
    return slides


def _linked_sections(package: ZipFile, part: str, where: str) -> Iterator[Section]:
    for link in dict.fromkeys(links(package, part).values()):
        if link.kind in _BESIDE_THE_TEXT:
            for text in paragraphs(package, link.part):
                yield Section(_BESIDE_THE_TEXT[link.kind] + where, text)


def _name_embedded(package: ZipFile, parts: list[str], path: str) -> None:
    for part in parts:
        for link in links(package, part).values():
            if link.kind in _EMBEDDED:
                cause = f"has another document embedded in it ({link.part})"
                raise InputError(path, cause, hint="Commit that document as a file of its own.")
