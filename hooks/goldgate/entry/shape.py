"""Each run has its three layers, as f4-schema's run schema asks."""

import json
from collections.abc import Mapping

from goldgate.core.errors import InputError
from goldgate.core.findings import Finding, Place
from goldgate.core.jsondoc import parse_json
from goldgate.entry.inputs import REQUIRED_INPUTS
from goldgate.entry.rules import NO_PLACE
from goldgate.entry.runs import LAYER_FOLDERS, Run
from goldgate.runs.findings import layer_findings, run_findings
from goldgate.runs.rules import LAYER_MISSING, NOT_A_RUN


def check_shapes(runs: list[Run | InputError], inputs: Mapping[str, str]) -> list[Finding]:
    if not runs:
        return [NOT_A_RUN.finding(NO_PLACE, "no run was given")]

    findings = []
    for run in runs:
        if isinstance(run, InputError):
            place = Place(run.path, run.line, run.column)
            findings.append(NOT_A_RUN.finding(place, run.cause))
        elif run.document:
            findings += run_findings(run.document)
        else:
            findings += _check_layer_files(run)
            findings += _check_inputs_as_context(run, inputs)
    return findings


def _check_layer_files(run: Run) -> list[Finding]:
    findings = []
    for folder, name in LAYER_FOLDERS.items():
        layers = run.layers[name]
        if not layers:
            message = f"no file is the {name} layer, by schema_version or by lying in {folder}/"
            findings.append(LAYER_MISSING[name].finding(run.place, message))
        if name == "execution_context":
            continue  # The inputs are checked in its stead.
        for layer in layers:
            findings += layer_findings(layer.document, name)
    return findings


def _check_inputs_as_context(run: Run, inputs: Mapping[str, str]) -> list[Finding]:
    context = {name.lower(): value for name, value in inputs.items() if name in REQUIRED_INPUTS}
    document = parse_json(json.dumps(context), "")
    findings = []
    for finding in layer_findings(document, "execution_context"):
        message = f"{finding.message} (for a folder, the inputs stand for it)"
        findings.append(finding.rule.finding(run.place, message))
    return findings
