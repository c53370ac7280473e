"""Goal trees, results and summaries, laid out for a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.tree import Tree

from gitm.game.names import counts
from gitm.records.plans import Goal
from gitm.records.results import Ablation, Learning, Result, Summary
from gitm.report.text import clock, goal_line, plain


def goal_tree(title: str, steps: Sequence[Goal], parents: Sequence[int | None], *, info: bool = False) -> Tree:
    """Numbered in the order of work."""

    def grow(branch: Tree, parent: int | None) -> Tree:
        for number in (number for number, above in enumerate(parents) if above == parent):
            goal = steps[number]
            label = plain(f"{number + 1}. {goal_line(goal)}", "bold green" if number == 0 and not info else "")
            if info and goal.info and goal.method not in ("craft", "smelt"):
                label += plain(f"\n{goal.info.partition('. ')[0].rstrip('.')}.", "dim")
            grow(branch.add(label), number)
        return branch

    return grow(Tree(plain(title, "bold"), guide_style="dim"), None)


def result_view(result: Result) -> RenderableType:
    verdict = f"Obtained {counts(result.goal)}" if result.success else f"Not obtained ({result.status})"
    times = f"after {clock(result.game_seconds)} of game time, in {result.wall_seconds:.1f} s. {result.reason}"
    return Group(
        plain(f"{verdict} {times}".strip(), "bold green" if result.success else "bold red"),
        plain(f"Inventory: {counts(result.inventory) or 'empty'}"),
        plain(
            f"World: {result.world}, seed {result.seed}. Preset: {result.preset}.{_difficulty(result)} "
            f"Planner: {result.planner}, {result.spending()}.{_plans(result)}"
        ),
    )


def summary_view(summary: Summary) -> RenderableType:
    speed = summary.game_seconds / max(summary.wall_seconds, 0.01)
    by_rules = summary.planner == "rules"
    effort = (
        f"{speed:.0f} game seconds a second on one core." if by_rules else f"{summary.spending()}.{_plans(summary)}"
    )
    return Group(
        _heading(summary),
        _milestones(summary) if summary.milestones else _coverage(summary),
        plain(f"{summary.episodes} episodes: {counts(summary.statuses)}. {effort}"),
    )


def _milestones(summary: Summary) -> RenderableType:
    table = Table("Milestone", box=box.SIMPLE_HEAD, pad_edge=False)
    for limit in next(iter(summary.milestones.values())).within:
        table.add_column(f"Within {clock(float(limit))}", justify="right")
    table.add_column("Median", justify="right")
    for item, milestone in summary.milestones.items():
        rates = (f"{r.rate:.0%} ({r.low * 100:.0f}-{r.high * 100:.0f})" for r in milestone.within.values())
        table.add_row(item, *rates, "-" if milestone.median_seconds is None else clock(milestone.median_seconds))
    return Group(table, plain("In brackets: the 95% confidence interval (Wilson). Times are game time.", "dim"))


def _coverage(summary: Summary) -> RenderableType:
    table = Table("Item", box=box.SIMPLE_HEAD, pad_edge=False)
    for column in ("Obtained", "Rate", "Paper"):
        table.add_column(column, justify="right")
    tasks = summary.tasks
    for name, one in tasks.items():
        paper = "-" if one.paper is None else f"{one.paper:g}%"
        table.add_row(name, f"{one.successes} of {one.episodes}", f"{one.successes / one.episodes:.0%}", paper)
    paper_mean = sum(one.paper or 0 for one in tasks.values()) / len(tasks)
    return Group(
        table,
        *(plain(f"No route to {name}: {one.reason}") for name, one in tasks.items() if one.reason),
        plain(
            f"Obtained at least once: {summary.coverage} of {len(tasks)}. "
            f"Mean success: {summary.mean_score:.1%}; the paper's is {paper_mean:.1f}%.",
            "bold",
        ),
        plain("The paper's are not like for like: a language model in the real game, with no time limit.", "dim"),
    )


def practice_line(result: Result) -> str:
    verdict = "met" if result.success else f"{result.status}: {result.reason.rstrip('.')}"
    verdict = "out of budget" if result.status == "budget" else verdict  # its reason names this episode's share
    return f"Practised {result.task} on seed {result.seed}: {verdict}; {result.model_calls} model calls"


def learning_view(learning: Learning) -> RenderableType:
    table = Table(
        "Sub-goal", "Episodes", "Successes", "Failures", "Proven plan by", box=box.SIMPLE_HEAD, pad_edge=False
    )
    for goal, one in learning.goals.items():
        table.add_row(goal, str(one.episodes), str(one.successes), str(one.failures), plain(one.proven_by or "-"))
    ending = " The budget ran out; run the same command again to go on." * (learning.status == "budget")
    if learning.status == "done" and not any(one.episodes for one in learning.goals.values()):
        ending = " Nothing was played: each sub-goal has as many successes as there are seeds. Give more --seeds."
    return Group(_heading(learning), table, plain(f"{learning.spending()}.{ending}"))


def ablation_view(ablation: Ablation) -> RenderableType:
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False, padding=0)
    for item in ablation.rows[0].paper:
        table.add_column(item.replace("_", "\n"), justify="right")
    table.add_column("calls", justify="right")
    for row in ablation.rows:
        ours = {item: list(milestone.within.values())[-1].rate for item, milestone in row.ours.milestones.items()}
        cells = (f"{ours[item] * 100:.3g} ({paper:g})" for item, paper in row.paper.items())
        table.add_row(row.name, *cells, f"{row.ours.model_calls / row.ours.episodes:.1f}")
    return Group(
        _heading(ablation),
        table,
        plain(
            f"Per cent of {ablation.rows[0].ours.episodes} episodes a row, and model calls an episode. In brackets: the"
            " paper's, which are not like for like: gpt-3.5-turbo in the real game, 40 games of 10 minutes.",
            "dim",
        ),
        plain(f"Learning ({ablation.learning.status}): {ablation.learning.spending()}. Rows: {ablation.spending()}."),
    )


def _heading(run: Summary | Learning) -> RenderableType:
    return plain(f"World: {run.world}. Preset: {run.preset}.{_difficulty(run)} Planner: {run.planner}.", "bold")


def _difficulty(run: Result | Summary | Learning) -> str:
    return "" if isinstance(run, Learning) or not run.difficulty else f" Difficulty: {run.difficulty}."


def _plans(run: Result | Summary) -> str:
    """Who planned, where that is not the planner alone."""
    if not run.plan_origins:
        return ""
    makers = ", ".join(f"{count} by {maker}" for maker, count in run.plans.items())
    origins = ", ".join(f"{origin} ({count})" for origin, count in run.plan_origins.items())
    return f"\nPlans: {makers}. Those reused or shown as reference were first made by {origins}."
