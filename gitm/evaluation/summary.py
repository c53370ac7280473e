"""Counts results."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence

from gitm.records.results import Milestone, Rate, Result, Summary, Tally

Z = statistics.NormalDist().inv_cdf(0.975)
CHECKPOINTS = (600, 1200)  # game seconds


def rate(count: int, total: int) -> Rate:
    centre = (count + Z * Z / 2) / (total + Z * Z)
    margin = Z * math.sqrt(count * (total - count) / total + Z * Z / 4) / (total + Z * Z)
    low, high = round(max(0, centre - margin), 4), round(min(1, centre + margin), 4)
    return Rate(count=count, rate=count / total, low=low, high=high)


def summarise(results: Sequence[Result], milestones: Sequence[str]) -> Summary:
    first, successes = results[0], Counter(result.task for result in results if result.success)
    limits = [*(seconds for seconds in CHECKPOINTS if seconds < first.time_limit), first.time_limit]
    return Summary(
        world=first.world,
        preset=first.preset,
        planner=first.planner,
        episodes=len(results),
        successes=successes.total(),
        mean_score=successes.total() / len(results),
        statuses=dict(sorted(Counter[str](result.status for result in results).items())),
        game_seconds=round(math.fsum(result.game_seconds for result in results), 2),
        wall_seconds=round(math.fsum(result.wall_seconds for result in results), 2),
        model_calls=sum(result.model_calls for result in results),
        deaths=sum(result.deaths for result in results),
        tasks={
            task: Tally(episodes=count, successes=successes[task])
            for task, count in sorted(Counter(result.task for result in results).items())
        },
        milestones={
            item: _milestone([r.milestones.get(item, math.inf) for r in results], limits) for item in milestones
        },
    )


def _milestone(times: list[float], limits: Sequence[float]) -> Milestone:
    median = statistics.median(times)
    return Milestone(
        within={f"{limit:g}": rate(sum(time <= limit for time in times), len(times)) for limit in limits},
        median_seconds=round(median, 2) if median < math.inf else None,
    )
