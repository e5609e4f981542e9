"""f4-schema: run records and layer files are well formed."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from goldgate.core import progress
from goldgate.core.document import Document, load
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.findings import Finding, Report, from_input_error
from goldgate.core.parallel import in_processes
from goldgate.core.paths import files_below, relative
from goldgate.core.text import is_binary
from goldgate.runs.records import SUFFIXES, records
from goldgate.runs.validator import built_in, layer_of
from goldgate.runs.wording import run_findings, schema_findings

if TYPE_CHECKING:
    from goldgate.runs.user_schema import UserSchema

_BATCH = 500
"""Files per task. With fewer than three such, starting workers costs more than it saves."""


class Settings(NamedTuple):
    root: str
    schema: str | None = None
    formats: bool = True


def check_runs(arguments: Sequence[str], settings: Settings) -> Report:
    findings = []
    if settings.schema is not None:
        from goldgate.runs.typos import typos

        findings += [each for document in _user_schema(settings).documents.values() for each in typos(document)]
    files = [file for file in _files(arguments, settings) if not _exempt(file)]
    batches = [files[at : at + _BATCH] for at in range(0, len(files), _BATCH)]
    work = partial(_check_batch, settings)
    for done, found in enumerate(in_processes(work, batches) if len(batches) > 2 else map(work, batches), 1):
        progress.announce("checking records", done, len(batches))
        findings += found
    return Report(len(files), findings)


@cache
def _user_schema(settings: Settings) -> "UserSchema":
    from goldgate.runs.user_schema import UserSchema

    return UserSchema(settings.schema or "", settings.root, formats=settings.formats)


def _files(arguments: Sequence[str], settings: Settings) -> list[str]:
    own = _user_schema(settings).documents if settings.schema is not None else {}
    files = []
    for argument in arguments:
        file = os.path.abspath(argument)
        if os.path.isdir(file):
            files += [each for each in files_below(file, SUFFIXES) if each not in own]
        elif os.path.lexists(file):
            files.append(file)
        else:
            raise GoldgateError(f"{argument} does not exist")
    if not files:
        raise GoldgateError(f"there is no .json or .jsonl file to check in {', '.join(arguments[:3])}")
    return list(dict.fromkeys(files))


def _exempt(file: str) -> bool:
    """A wide `files:` pattern also passes these. Whatever is named as JSON is checked."""
    if file.lower().endswith(SUFFIXES):
        return False
    return os.path.basename(file) in ("golden.lock", ".gitkeep") or is_binary(file)


def _check_batch(settings: Settings, files: list[str]) -> list[Finding]:
    return [finding for file in files for finding in _check_file(settings, file, relative(settings.root, file))]


def _check_file(settings: Settings, file: str, path: str) -> Iterator[Finding]:
    own = _user_schema(settings) if settings.schema is not None else None
    for record in _yaml_record(file, path) if own and path.lower().endswith((".yaml", ".yml")) else records(file, path):
        if isinstance(record, InputError):
            yield from_input_error(record, "parse-error" if own else "S-01", pointer="")
        elif own:
            yield from schema_findings(own.schema, own.path, record)
        elif layer := layer_of(record.value):
            yield from schema_findings(built_in(layer, settings.formats), f"the {layer} layer", record)
        else:
            yield from run_findings(record)


def _yaml_record(file: str, path: str) -> Iterator[Document | InputError]:
    from goldgate.runs.user_schema import refuse_non_json

    try:
        document = load(file, path)
        refuse_non_json(document)
    except InputError as fault:
        yield fault
    else:
        yield document
