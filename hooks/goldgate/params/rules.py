"""The rules of llm-params."""

from goldgate.core.findings import Rule

_MANUAL = "llm-params.md#rules"

PARAM_DRIFT = Rule(
    id="param-drift",
    severity="error",
    summary="A sampling parameter is outside what the policy allows.",
    remedy="Correct the value, or change the policy.",
    manual=_MANUAL,
)
FALLBACK_DRIFT = Rule(
    id="fallback-drift",
    severity="error",
    summary="A fallback in code differs from its gate.",
    remedy="Make the fallback agree with the gate.",
    manual=_MANUAL,
)
PARSE_ERROR = Rule(
    id="parse-error",
    severity="error",
    summary="A file that the policy covers cannot be read, is in no known format, or has a broken reference.",
    remedy="Correct the file, or narrow the policy's glob.",
    manual=_MANUAL,
)
UNKNOWN_GATE = Rule(
    id="unknown-gate",
    severity="warning",
    summary="The policy does not name a gate, or code loads a gate that does not exist.",
    remedy="Add the gate, or correct its name.",
    manual=_MANUAL,
)
UNUSED_RULE = Rule(
    id="unused-rule",
    severity="warning",
    summary="An entry of the policy matches nothing.",
    remedy="Correct it, or remove it.",
    manual=_MANUAL,
)
PARAM_UNRESOLVED = Rule(
    id="param-unresolved",
    severity="warning",
    summary="A value is a template or is computed, so it is known only at run time.",
    remedy="Write the value itself, so that it can be checked.",
    manual=_MANUAL,
)
PARAM_IGNORED = Rule(
    id="param-ignored",
    severity="warning",
    summary="The format's own loader ignores a key, so it satisfies no rule.",
    remedy="Write it as the loader expects it, or remove it.",
    manual=_MANUAL,
)
UNKNOWN_SITE = Rule(
    id="unknown-site",
    severity="warning",
    summary="No entry of the policy covers a site, or a prompt file, that its scan finds.",
    remedy="Add an entry for it, or exclude the file from the scan.",
    manual=_MANUAL,
)
MODEL_CONFLICT = Rule(
    id="model-conflict",
    severity="error",
    summary="A model is given a parameter, or a pair of them, that the policy forbids for it.",
    remedy="Remove the parameter, or use another model.",
    manual=_MANUAL,
)
MODEL_RETIRED = Rule(
    id="model-retired",
    severity="warning",
    summary="A model is retired, or will be within 60 days.",
    remedy="Use another model.",
    manual=_MANUAL,
)
POLICY_TYPO = Rule(
    id="policy-typo",
    severity="warning",
    summary="A rule of the policy names a near miss of a common parameter.",
    remedy="Correct the name, or the rule checks nothing.",
    manual=_MANUAL,
)
AUDIT_SKIPPED = Rule(
    id="audit-skipped",
    severity="warning",
    summary="The bypass flag in a commit message waived errors.",
    remedy="The next commit is audited again. Correct the values, or the policy, before then.",
    manual=_MANUAL,
)
