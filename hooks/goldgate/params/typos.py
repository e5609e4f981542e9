"""Rules whose parameter is probably misspelt. Such a rule is met by its absence, or judges nothing."""

from collections.abc import Iterator

from goldgate.core.document import KeyPath
from goldgate.core.findings import Finding
from goldgate.core.quoting import nearest, show
from goldgate.params.model import COMMON, common_name
from goldgate.params.policy import Policy
from goldgate.params.rules import POLICY_TYPO

_NAMES = (*COMMON, "max_completion_tokens", "max_output_tokens", "max_new_tokens")
_REAL_NEAR_MISSES = ("min_tokens", "min_new_tokens", "mode", "models", "speed", "top_a", "top_n")


def typo_findings(policy: Policy) -> Iterator[Finding]:
    for name, keys in _named_parameters(policy):
        if common_name(name) in COMMON or name in _REAL_NEAR_MISSES:
            continue
        if meant := nearest(name, _NAMES):
            message = f"the policy has a rule for {show(name)}. Is that meant to be {meant}?"
            yield POLICY_TYPO.finding(policy.place(*keys), message, POLICY_TYPO.remedy, {"parameter": name})


def _named_parameters(policy: Policy) -> Iterator[tuple[str, KeyPath]]:
    for rule in policy.defaults:
        yield rule.parameter, ("defaults", rule.parameter)
    for section, entries in (("gates", policy.gates), ("files", policy.files), ("sites", policy.sites)):
        for entry, rules in entries.items():
            for rule in rules:
                yield rule.parameter, (section, entry, rule.parameter)

    for model in policy.models.entries if policy.models else ():
        for index, name in enumerate(model.forbid):
            yield name, ("models", model.pattern, "forbid", index)
        for number, names in enumerate(model.not_together):
            for index, name in enumerate(names):
                yield name, ("models", model.pattern, "not_together", number, index)
