"""Counts results."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence

from gitm.records.results import Milestone, Rate, Result, Summary, Tally
from gitm.records.usage import total
from gitm.tasks.task import Task

Z = statistics.NormalDist().inv_cdf(0.975)
CHECKPOINTS = (600, 1200)  # game seconds


def rate(count: int, out_of: int) -> Rate:
    centre = (count + Z * Z / 2) / (out_of + Z * Z)
    margin = Z * math.sqrt(count * (out_of - count) / out_of + Z * Z / 4) / (out_of + Z * Z)
    low, high = round(max(0, centre - margin), 4), round(min(1, centre + margin), 4)
    return Rate(count=count, rate=count / out_of, low=low, high=high)


def summarise(results: Sequence[Result], tasks: Sequence[Task]) -> Summary:
    paper, milestones = {task.id: task.paper for task in tasks}, [item for task in tasks for item in task.milestones]
    refusals = {result.task: result.reason for result in results if result.status == "infeasible"}
    played = {result.task for result in results if result.status != "infeasible"}
    first, successes = results[0], Counter(result.task for result in results if result.success)
    limits = [*(seconds for seconds in CHECKPOINTS if seconds < first.time_limit), first.time_limit]
    return Summary(
        world=first.world,
        preset=first.preset,
        difficulty=first.difficulty,
        planner=first.planner,
        episodes=len(results),
        successes=successes.total(),
        coverage=len(successes),
        mean_score=successes.total() / len(results),
        statuses=dict(sorted(Counter[str](result.status for result in results).items())),
        game_seconds=round(math.fsum(result.game_seconds for result in results), 2),
        wall_seconds=round(math.fsum(result.wall_seconds for result in results), 2),
        plans=_added(result.plans for result in results),
        plan_origins=_added(result.plan_origins for result in results),
        deaths=sum(result.deaths for result in results),
        tasks={
            task: Tally(
                episodes=count,
                successes=successes[task],
                paper=paper.get(task),
                reason=None if task in played else refusals[task],
            )
            for task, count in sorted(Counter(result.task for result in results).items())
        },
        milestones={
            item: _milestone([r.milestones.get(item, math.inf) for r in results], limits) for item in milestones
        },
        **dict(total(results)),
    )


def _added(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    return dict(sorted(sum(map(Counter, counts), Counter[str]()).items()))


def _milestone(times: list[float], limits: Sequence[float]) -> Milestone:
    median = statistics.median(times)
    return Milestone(
        within={f"{limit:g}": rate(sum(time <= limit for time in times), len(times)) for limit in limits},
        median_seconds=round(median, 2) if median < math.inf else None,
    )
