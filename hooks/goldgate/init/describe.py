"""The plan in words."""

from goldgate.core.hookconfig import CONFIG
from goldgate.core.quoting import count
from goldgate.init.plan import Plan

_MOST_SHOWN = 40


def describe(plan: Plan) -> list[str]:
    lines = _section("Freeze:", _with_reasons(plan.assets.to_freeze))
    title = "Mark as question pools, and allow today's uses of their questions:"
    lines += _section(title, _with_reasons(plan.assets.pools))

    hook_ids = [hook["id"] for hook in plan.new_hooks]
    if "f4-schema" in hook_ids:
        title = f"Check {count(len(plan.runs.names), 'file')} whose content is a run or a layer, and their successors:"
        lines += _section(title, [plan.runs.pattern])
        advice = "fails today: see why with f4-schema, then take it out of `exclude`"
        lines += _section("But leave out:", _with_reasons(dict.fromkeys(plan.runs.failing, advice)))

    if plan.prompts.policy:
        title = f"Draft {plan.prompts.policy_path} from today's values in:"
        lines += _section(title, _with_reasons(plan.prompts.found))
        errors = list(dict.fromkeys(plan.prompts.unreadable.values()))
        lines += _section("But leave out, until they are repaired and added to it:", errors)

    if hook_ids:
        lines.append(f"Add to {CONFIG}: {', '.join(hook_ids)}")
    if plan.fixers:
        lines.append(f"Keep these hooks off the frozen files: {', '.join(plan.fixers)}")
    return lines


def _with_reasons(reasons: dict[str, str]) -> list[str]:
    return [f"{name}  ({reason})" for name, reason in reasons.items()]


def _section(title: str, items: list[str]) -> list[str]:
    if not items:
        return []
    lines = [title, *(f"  {item}" for item in items[:_MOST_SHOWN])]
    if len(items) > _MOST_SHOWN:
        lines.append(f"  and {len(items) - _MOST_SHOWN:,} more")
    return lines
