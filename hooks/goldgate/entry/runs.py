"""The runs that are asking to enter: run files, and folders of layer files."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from goldgate.core.document import Document, value_at
from goldgate.core.errors import InputError, unreadable
from goldgate.core.filetypes import RECORDS
from goldgate.core.findings import Place
from goldgate.core.paths import files_below, relative
from goldgate.runs.records import records
from goldgate.runs.validator import layer_of

LAYER_FOLDERS = {"raw": "raw_evidence", "context": "execution_context", "summary": "derived_summary"}


class Layer(NamedTuple):
    document: Document
    keys: tuple[str, ...] = ()

    @property
    def value(self) -> Any:
        return value_at(self.document.value, self.keys)


class Run(NamedTuple):
    place: Place
    layers: dict[str, list[Layer]]
    document: Document | None = None
    """None for a folder."""


def read_runs(root: str, arguments: Sequence[str], ignore: Collection[str]) -> Iterator[Run | InputError]:
    for argument in arguments:
        path = relative(root, argument)
        if os.path.isdir(argument):
            yield from _folder(root, argument, path, ignore)
        elif os.path.lexists(argument):
            yield from (each if isinstance(each, InputError) else _whole(each) for each in records(argument, path))
        else:
            yield InputError(path, "does not exist")


def _whole(document: Document) -> Run:
    present = document.value if isinstance(document.value, dict) else {}
    layers = {name: [Layer(document, (name,))] if name in present else [] for name in LAYER_FOLDERS.values()}
    return Run(document.place(), layers, document)


def _folder(root: str, folder: str, path: str, ignore: Collection[str]) -> Iterator[Run | InputError]:
    """Its layer files are one run. A whole run that lies among them is a run of its own."""
    try:
        files = [file for file in files_below(os.path.abspath(folder), RECORDS) if file not in ignore]
    except OSError as fault:
        yield unreadable(path, fault)
        return
    layers: dict[str, list[Layer]] = {name: [] for name in LAYER_FOLDERS.values()}
    whole = False
    for file in files:
        names = os.path.relpath(file, folder).lower().split(os.sep)[:-1]
        by_folder = next((LAYER_FOLDERS[name] for name in reversed(names) if name in LAYER_FOLDERS), None)
        for record in records(file, relative(root, file)):
            if isinstance(record, InputError):
                yield record
            elif layer := layer_of(record.value) or by_folder:
                layers[layer].append(Layer(record))
            elif isinstance(record.value, dict) and ("raw_evidence" in record.value):
                whole = True
                yield _whole(record)
    if not files:
        yield InputError(path, "holds no run: it has no .json or .jsonl file")
    if any(layers.values()) or not whole:
        yield Run(Place(path), layers)
