"""Prompt files that no entry of ``files`` selects. Only an unmistakable one is read in its format."""

import posixpath

from goldgate.core import filetypes
from goldgate.core.filetypes import file_type
from goldgate.params.formats import hugging_face
from goldgate.params.formats.detect import UnknownFormatError, read_prompt_file
from goldgate.params.formats.files import PromptFiles
from goldgate.params.formats.llm_params import KEY
from goldgate.params.sites.site import ScannedFile, Site
from goldgate.params.sources import GATE_FILES, Source


def read_as_prompt_file(path: str, files: PromptFiles) -> ScannedFile | None:
    """None if it is in no format after all."""
    try:
        sets = read_prompt_file(path, files)
    except UnknownFormatError:
        return None

    folder, name = posixpath.split(path)
    is_gate = bool(folder) and name in GATE_FILES and sets[0].format == KEY
    if file_type(path) in filetypes.DOCUMENTS and not is_gate and _may_be_plain(path, sets[0].format):
        return None

    source = Source(path, None, sets, frozenset(files.reached))
    gate = posixpath.basename(folder) if is_gate else None
    sites = [Site(source.name(param_set), param_set, gate=gate) for param_set in sets]
    return ScannedFile(path, sites, is_prompt_file=True, refers_to=source.depends_on - {path})


def _may_be_plain(path: str, format_name: str) -> bool:
    """These two are recognised by keys that any application's settings may have."""
    if format_name == hugging_face.NAME:
        return "generation_config" not in posixpath.basename(path)
    return format_name == KEY
