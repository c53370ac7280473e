"""Remembered plans, laid out for a terminal."""

from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from gitm.memory import plan_ranking
from gitm.memory.plan_ranking import GoalPlans
from gitm.records.plans import Reference
from gitm.report.text import plain

KINDS = {"plan": "", "summary": ", a summary", "dropped": ", a summary that was dropped"}


def goal_rows(plans_by_goal: Mapping[str, GoalPlans]) -> list[dict[str, object]]:
    return [
        {
            "goal": goal,
            "plans": len(plans),
            "successes": sum(plan.successes for plan in plans),
            "failures": sum(plan.failures for plan in plans),
            "proven": plan_ranking.proven(plans) is not None,
            "planner": (plan_ranking.reference_plan(plans) or plans[0]).planner,
        }
        for goal, plans in plans_by_goal.items()
    ]


def goals_view(rows: Sequence[Mapping[str, object]]) -> Table:
    table = Table("Goal", "Plans", "Successes", "Failures", "Proven", "Reference plan by", box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(plain(("no", "yes")[v] if isinstance(v, bool) else str(v)) for v in row.values()))
    return table


def plan_view(plan: Reference) -> Text:
    record = f"successes: {plan.successes}, failures: {plan.failures}, {plan.game_seconds:g} game seconds on average"
    heading = f"{plan.goal}, by {plan.planner}{' (unassisted)' * plan.unassisted}{KINDS[plan.role]}; {record}"
    return plain(heading, "bold") + plain("".join(f"\n  {action}" for action in plan.actions))
