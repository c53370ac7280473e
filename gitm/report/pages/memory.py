"""What a page shows of remembered plans."""

from collections.abc import Container, Iterable

from gitm.memory.memory import plans_by_goal
from gitm.memory.plan_ranking import GoalPlans, proven, reference_plan
from gitm.records.plans import Reference
from gitm.report.pages.page import HtmlPage, Json


def memory_data(title: str, plans: Iterable[Reference], only: Container[str] | None = None) -> Json:
    held = plans_by_goal(plan for plan in plans if only is None or plan.goal in only)
    return {"title": title, "goals": [_goal(goal, stored) for goal, stored in held.items()]}


def memory_page(title: str, plans: Iterable[Reference]) -> HtmlPage:
    return HtmlPage("Memory", {"memories": [memory_data(title, plans)]})


def _goal(goal: str, stored: GoalPlans) -> Json:
    reference = reference_plan(stored)
    plans = [
        plan.model_dump(include={"planner", "successes", "failures", "game_seconds", "role", "unassisted"})
        | {"actions": list(map(str, plan.actions)), "reference": plan is reference}
        for plan in sorted(stored, key=lambda plan: plan is not reference)
    ]
    return {"goal": goal, "proven": proven(stored) is not None, "plans": plans}
