"""Goal trees, results and summaries, laid out for a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.tree import Tree

from gitm.game.names import counts
from gitm.records.plans import Goal
from gitm.records.results import Result, Summary
from gitm.report.text import clock, goal_line, plain


def goal_tree(title: str, steps: Sequence[Goal], parents: Sequence[int | None], *, info: bool = False) -> Tree:
    """Numbered in the order of work."""

    def grow(branch: Tree, parent: int | None) -> Tree:
        for number in (number for number, above in enumerate(parents) if above == parent):
            goal = steps[number]
            label = plain(f"{number + 1}. {goal_line(goal)}", "bold green" if number == 0 and not info else "")
            if info and goal.method in ("gather", "hunt"):
                label += plain(f"\n{goal.info.partition('. ')[0]}.", "dim")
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
            f"World: {result.world}, seed {result.seed}. Preset: {result.preset}. Planner: {result.planner}, "
            f"{result.model_calls} model calls."
        ),
    )


def summary_view(summary: Summary) -> RenderableType:
    table = Table("Milestone", box=box.SIMPLE_HEAD, pad_edge=False)
    for limit in next(iter(summary.milestones.values())).within:
        table.add_column(f"Within {clock(float(limit))}", justify="right")
    table.add_column("Median", justify="right")
    for item, milestone in summary.milestones.items():
        rates = (f"{r.rate:.0%} ({r.low * 100:.0f}-{r.high * 100:.0f})" for r in milestone.within.values())
        table.add_row(item, *rates, "-" if milestone.median_seconds is None else clock(milestone.median_seconds))
    speed = summary.game_seconds / max(summary.wall_seconds, 0.01)
    return Group(
        plain(f"World: {summary.world}. Preset: {summary.preset}. Planner: {summary.planner}.", "bold"),
        table,
        plain("In brackets: the 95% confidence interval (Wilson). Times are game time.", "dim"),
        plain(
            f"{summary.episodes} episodes: {counts(summary.statuses)}. {speed:.0f} game seconds a second on one core."
        ),
    )
