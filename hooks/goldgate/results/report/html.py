"""The report as one HTML page, from ``page.html.j2``."""

import os
import re

from goldgate.core.errors import InputError
from goldgate.core.lines import unix_lines
from goldgate.core.quoting import printable
from goldgate.results.report.differences import differences
from goldgate.results.report.labels import (
    hit_label,
    measure_label,
    rate_label,
    span_label,
    stability_label,
    structure_label,
)
from goldgate.results.report.metrics import Group, by_case
from goldgate.results.report.notes import notes_on
from goldgate.results.report.structure import MEASURES
from goldgate.results.terms import highlighted
from goldgate.results.values import labelled

_TEMPLATE_FUNCTIONS = {
    "differences": differences,
    "highlighted": highlighted,
    "hit_label": hit_label,
    "labelled": labelled,
    "measure_label": measure_label,
    "notes_on": notes_on,
    "rate_label": rate_label,
    "span_label": span_label,
    "stability_label": stability_label,
    "structure_label": structure_label,
}


def as_html(groups: list[Group], unread: list[InputError]) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(_TEMPLATE_FUNCTIONS)
    page = environment.get_template("page.html.j2")
    text = page.render(
        groups=groups,
        comparisons=by_case(groups),
        profiles=sorted({group.profile for group in groups}),
        measures=MEASURES,
        unread=unread,
    )
    return _without_control_characters(text)


def _without_control_characters(page: str) -> str:
    """Write them as escapes, except line breaks and tabs. The page may be printed to a terminal, too."""
    return re.sub("[^\t\n]+", lambda stretch: printable(stretch[0]), unix_lines(page))
