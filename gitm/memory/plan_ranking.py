"""Chooses the reference plan among one goal's plans, and updates their records after each outcome."""

from collections.abc import Callable, Sequence

from gitm.memory.fitting import generalise
from gitm.records.plans import Action, Reference

GoalPlans = tuple[Reference, ...]

SUMMARY_AFTER = 5  # successes


def owned_by(stored: Sequence[Reference], owner: str | None) -> GoalPlans:
    return tuple(plan for plan in stored if plan.owner == owner)


def among(stored: GoalPlans, owner: str | None, change: Callable[[GoalPlans], GoalPlans]) -> GoalPlans:
    """Change the records of one owner, and leave the others as they are."""
    changed = (plan.model_copy(update={"unassisted": bool(owner)}) for plan in change(owned_by(stored, owner)))
    return (*(plan for plan in stored if plan.owner != owner), *changed)


def reference_plan(stored: GoalPlans) -> Reference | None:
    """The reference plan: the summary; or the first success, until it fails and the best record takes over."""
    plans = [plan for plan in stored if plan.role != "dropped"]
    if summary := next((plan for plan in plans if plan.role == "summary"), None):
        return summary
    if not plans or not plans[0].failures:
        return next(iter(plans), None)
    return max(plans, key=lambda plan: (plan.successes + 1) / (plan.successes + plan.failures + 2))


def proven(stored: GoalPlans) -> Reference | None:
    """The reference plan, if it has worked more often than not. A new summary is on trial."""
    plan = reference_plan(stored)
    return plan if plan and (plan.successes > plan.failures or not plan.failures) else None


def succeeded(stored: GoalPlans, success: Reference) -> GoalPlans:
    if (old := _find(stored, success.actions)) is None:
        return (*stored, success)
    successes = old.successes + 1
    mean = round((old.game_seconds * old.successes + success.game_seconds) / successes, 2)
    return _changed(stored, old, successes=successes, game_seconds=mean)


def failed(stored: GoalPlans, actions: Sequence[Action]) -> GoalPlans:
    """Count a failure. A summary is dropped once its rate of success is below that of the other plans together."""
    if (old := _find(stored, actions)) is None:
        return stored
    others = [plan for plan in stored if plan is not old and plan.role == "plan"]
    wins, tries = sum(plan.successes for plan in others), sum(plan.successes + plan.failures for plan in others)
    worse = old.role == "summary" and old.successes * tries < wins * (old.successes + old.failures + 1)
    # One that had worked as a plan, before it was chosen as the summary, is a plan again.
    role = old.role if not worse else "plan" if old.summarised else "dropped"
    return _changed(stored, old, failures=old.failures + 1, role=role)


def summary_is_due(stored: GoalPlans) -> bool:
    """Whether to summarise: after every five successes, if a new plan is among them."""
    new_plan = any(plan.role == "plan" and plan.successes and not plan.summarised for plan in stored)
    return new_plan and sum(plan.successes - plan.summarised for plan in stored) >= SUMMARY_AFTER


def summarised(stored: GoalPlans, summary: Reference | None) -> GoalPlans:
    """Record a summary. Without a usable one, the next is due after five more successes and a new plan."""
    stored = tuple(plan.model_copy(update={"summarised": plan.successes}) for plan in stored)
    old = summary and _find(stored, summary.actions)
    if summary is None or (old and old.role != "plan"):
        return stored
    stored = _without_summary(stored)
    return _changed(stored, old, role="summary") if old else (*stored, summary)


def merged(stored: GoalPlans, other: Reference) -> GoalPlans:
    """Add an imported plan. Of two records of one plan the longer stays, so importing twice changes nothing."""
    if old := _find(stored, other.actions):
        longer = other.successes + other.failures > old.successes + old.failures
        record = other.model_dump(include={"successes", "failures", "game_seconds", "summarised"})
        return _changed(stored, old, **record) if longer else stored
    has_summary = any(plan.role == "summary" for plan in stored)
    return (*stored, other.model_copy(update={"role": "plan"}) if has_summary and other.role == "summary" else other)


def _without_summary(stored: GoalPlans) -> GoalPlans:
    return tuple(plan.model_copy(update={"role": "plan"}) if plan.role == "summary" else plan for plan in stored)


def _find(stored: GoalPlans, actions: Sequence[Action]) -> Reference | None:
    """Find the plan with those actions, whatever its counts, which plans of schema 1 still hold."""
    return next(
        (plan for plan in stored if generalise(plan.actions, plan.goal) == generalise(actions, plan.goal)), None
    )


def _changed(stored: GoalPlans, old: Reference, **changes: object) -> GoalPlans:
    return tuple(plan.model_copy(update=changes) if plan is old else plan for plan in stored)
