"""One set of parameters against what the policy says of its model."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from goldgate.core.findings import Finding
from goldgate.core.quoting import count, show
from goldgate.params.drift import Subject
from goldgate.params.model import Param, ParamSet, common_name
from goldgate.params.model_entries import Models
from goldgate.params.redact import redact_text
from goldgate.params.rules import MODEL_CONFLICT, MODEL_RETIRED

if TYPE_CHECKING:
    from datetime import date

_DAYS_OF_WARNING = 60
_ONE_KEY_IN_EVERY_API = ("temperature", "top_p", "top_k")
"""A model that refuses one of these refuses it as ``topP`` or ``LLM_TEMPERATURE`` too."""


def model_findings(
    models: Models, subject: Subject, param_set: ParamSet, beside: Mapping[str, Param] | None = None
) -> Iterator[Finding]:
    """``beside`` holds the keys of the same request that are not in the set."""
    model = param_set.params.get("model")
    if model is None or model.unresolved or not isinstance(model.value, str):
        return
    every_key = {**(beside or {}), **param_set.params}
    sent = {name: param for name, param in every_key.items() if param.value is not None}
    shown = redact_text(model.value)

    for entry in models.entries_for(model.value):
        if entry.retired:
            yield from _retirement(subject, model, entry.retired)
        for key in entry.forbid:
            for param in _written_as(key, sent):
                yield _conflict(subject, shown, param, [key])
        for names in entry.not_together:
            params = [sent.get(name) or sent.get(common_name(name)) for name in names]
            if all(params) and params[-1]:
                yield _conflict(subject, shown, params[-1], names)


def _written_as(key: str, params: dict[str, Param]) -> Iterator[Param]:
    for name, param in params.items():
        if key == (param.key or name) or (key == name and name in _ONE_KEY_IN_EVERY_API):
            yield param


def _conflict(subject: Subject, model: str, param: Param, names: list[str]) -> Finding:
    parameters = " together with ".join(names)
    message = f"{subject.name}: the policy forbids {parameters} for the model {show(model)}"
    what = "it" if len(names) == 1 else "one of them"
    hint = f"Remove {what}, use another model, or change `models` in {subject.policy_path}."
    data = {"gate": subject.gate, "model": model, "parameters": names}
    return MODEL_CONFLICT.finding(param.place, message, hint, data)


def _retirement(subject: Subject, model: Param, day: "date") -> Iterator[Finding]:
    days_left = (day - day.today()).days
    if days_left > _DAYS_OF_WARNING:
        return
    shown = redact_text(model.value)
    when = f"will be retired on {day}, in {count(days_left, 'day')}" if days_left > 0 else f"was retired on {day}"
    message = f"{subject.name}: the model {show(shown)} {when}"
    hint = f"Use another model, or change the date in {subject.policy_path}."
    data = {"gate": subject.gate, "model": shown, "retired": day.isoformat()}
    yield MODEL_RETIRED.finding(model.place, message, hint, data, strict=days_left <= 0)
