"""Keys that look as if they set a parameter, and that their format's loader passes over."""

from collections.abc import Iterator

from goldgate.core.findings import Finding
from goldgate.core.quoting import show
from goldgate.params.model import ParamSet, common_name
from goldgate.params.redact import redact_text
from goldgate.params.rules import PARAM_IGNORED


def ignored_findings(gate: str, param_set: ParamSet) -> Iterator[Finding]:
    for ignored in param_set.ignored:
        key = redact_text(ignored.key)
        message = f"{show(key)} has no effect: {ignored.reason}"
        data = {"gate": gate, "parameter": common_name(key), "key": key}
        yield PARAM_IGNORED.finding(ignored.place, message, PARAM_IGNORED.remedy, data)
