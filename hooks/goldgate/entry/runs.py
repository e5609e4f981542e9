"""Reading the runs that are given to the gate: run files, and folders of layer files."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from goldgate.core import filetypes
from goldgate.core.document import Document, KeyPath, value_at
from goldgate.core.errors import InputError, unreadable
from goldgate.core.findings import Place
from goldgate.core.paths import files_below, relative
from goldgate.runs.records import read_records, record_suffixes
from goldgate.runs.validator import layer_of

LAYER_FOLDERS = {"raw": "raw_evidence", "context": "execution_context", "summary": "derived_summary"}


class Layer(NamedTuple):
    document: Document
    keys: KeyPath = ()
    """Where the layer is in a whole run. Empty for a layer file."""

    @property
    def value(self) -> Any:
        return value_at(self.document.value, self.keys)

    @property
    def place(self) -> Place:
        return self.document.place(self.keys)


class Run(NamedTuple):
    place: Place
    layers: dict[str, list[Layer]]
    """By the name of the layer. A folder may have several files of each."""
    document: Document | None = None
    """None for a folder."""


def read_runs(root: str, arguments: Sequence[str], ignored_files: Collection[str]) -> Iterator[Run | InputError]:
    """Yield at least one run or error for each argument."""
    for argument in arguments:
        path = relative(root, argument)
        if os.path.isdir(argument):
            yield from _read_folder(root, argument, path, ignored_files)
        elif os.path.lexists(argument):
            yield from _read_file(argument, path)
        else:
            yield InputError(path, "does not exist")


def _read_file(file: str, path: str) -> Iterator[Run | InputError]:
    for record in read_records(file, path):
        if isinstance(record, InputError):
            yield record
        else:
            yield _whole_run(record)


def _read_folder(root: str, folder: str, path: str, ignored_files: Collection[str]) -> Iterator[Run | InputError]:
    try:
        files = files_below(os.path.abspath(folder), filetypes.RECORDS)
    except OSError as error:
        yield unreadable(path, error)
        return
    files = [file for file in files if file not in ignored_files]
    if not files:
        yield InputError(path, f"holds no run: it has no {record_suffixes('or')} file")
    yield from _runs_in_folder(root, folder, path, files)


def _runs_in_folder(root: str, folder: str, path: str, files: list[str]) -> Iterator[Run | InputError]:
    """The layer files are one run. A whole run that lies among them is a run of its own."""
    layers = _no_layers()
    has_whole_run = False
    for file in files:
        layer_by_folder = _layer_by_folder(file, folder)
        for record in read_records(file, relative(root, file)):
            if isinstance(record, InputError):
                yield record
                continue
            name = layer_of(record.value) or layer_by_folder
            if name:
                layers[name].append(Layer(record))
            elif _has_layer(record, "raw_evidence"):
                has_whole_run = True
                yield _whole_run(record)

    if any(layers.values()) or not has_whole_run:
        yield Run(Place(path), layers)


def _layer_by_folder(file: str, run_folder: str) -> str | None:
    """The layer that the innermost raw/, context/ or summary/ around a file stands for."""
    *folders, _ = os.path.relpath(file, run_folder).lower().split(os.sep)
    for folder in reversed(folders):
        if folder in LAYER_FOLDERS:
            return LAYER_FOLDERS[folder]
    return None


def _whole_run(document: Document) -> Run:
    layers = _no_layers()
    for name in layers:
        if _has_layer(document, name):
            layers[name].append(Layer(document, (name,)))
    return Run(document.place(), layers, document)


def _no_layers() -> dict[str, list[Layer]]:
    return {name: [] for name in LAYER_FOLDERS.values()}


def _has_layer(document: Document, name: str) -> bool:
    return isinstance(document.value, dict) and name in document.value
