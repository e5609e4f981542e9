"""f4-schema: run records and layer files are well formed."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from goldgate.core import progress
from goldgate.core.document import Document
from goldgate.core.errors import GoldgateError, InputError
from goldgate.core.filetypes import RECORDS
from goldgate.core.findings import Finding, Report, from_input_error
from goldgate.core.loading import load_document
from goldgate.core.parallel import in_processes
from goldgate.core.paths import files_below, relative
from goldgate.core.text import is_binary
from goldgate.runs.findings import run_findings, schema_findings
from goldgate.runs.records import SUFFIXES, records
from goldgate.runs.validator import built_in, layer_of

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
        # A name that ends in .json is taken at its word. Looking at thousands of them first would not be shared work.
        if not argument.lower().endswith(SUFFIXES) and os.path.isdir(argument):
            files += [each for each in files_below(os.path.abspath(argument), RECORDS) if each not in own]
        else:
            files.append(argument)
    if not files:
        raise GoldgateError(f"there is no .json or .jsonl file to check in {', '.join(arguments[:3])}")
    return list(dict.fromkeys(files))


def _exempt(file: str) -> bool:
    """A wide `files:` pattern also passes these. Whatever is named as JSON is checked."""
    if file.lower().endswith(SUFFIXES):
        return False
    return (os.path.basename(file) in ("golden.lock", ".gitkeep") and os.path.lexists(file)) or is_binary(file)


def _check_batch(settings: Settings, files: list[str]) -> list[Finding]:
    return [finding for file in files for finding in _check_file(settings, file)]


def _check_file(settings: Settings, file: str) -> Iterator[Finding]:
    own = _user_schema(settings) if settings.schema is not None else None
    path = ""  # Worked out only for a file that has a finding.
    for record in _yaml_record(file) if own and file.lower().endswith((".yaml", ".yml")) else records(file, file):
        for finding in _check_record(settings, own, record):
            if not path and not os.path.lexists(file):
                raise GoldgateError(f"{file} does not exist")
            path = path or relative(settings.root, file)
            yield finding._replace(place=finding.place._replace(path=path))


def _check_record(settings: Settings, own: "UserSchema | None", record: Document | InputError) -> Iterable[Finding]:
    if isinstance(record, InputError):
        return [from_input_error(record, "parse-error" if own else "S-01", pointer="")]
    if own:
        return schema_findings(own.schema, own.path, record)
    if layer := layer_of(record.value):
        return schema_findings(built_in(layer, settings.formats), f"the {layer} layer", record)
    return run_findings(record)


def _yaml_record(file: str) -> Iterator[Document | InputError]:
    from goldgate.runs.user_schema import refuse_non_json

    try:
        document = load_document(file, file)
        refuse_non_json(document)
    except InputError as fault:
        yield fault
    else:
        yield document
