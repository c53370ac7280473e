"""`gitm learn`: plays each sub-goal on its own, with its prerequisites supplied, and keeps what works."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from gitm import paths
from gitm.decomposer.acquisition.farming import SEASON_SECONDS
from gitm.evaluation.job import Job, JobResult
from gitm.evaluation.results.run import EpisodeKey
from gitm.evaluation.workers import Workers
from gitm.game.facts import GameFacts
from gitm.game.rows import SILK_TOUCH
from gitm.game.timing import DAY, TICKS_PER_SECOND
from gitm.llm.budget import share
from gitm.llm.log import ExchangeLog
from gitm.memory import plan_ranking
from gitm.memory.store import MemoryStore
from gitm.objectives.parser import split_goals
from gitm.records.errors import BudgetError, InfeasibleError
from gitm.records.plans import Goal, Objective, State
from gitm.records.results import GradedResult, Learning, PracticeFigures
from gitm.records.usage import Usage, total
from gitm.runtime.resources import Resources, opening_memory
from gitm.runtime.settings import Settings
from gitm.runtime.storage.file_names import EPISODES, LOG
from gitm.runtime.world_factory import make_world
from gitm.tasks.task import Task


def exercises(facts: GameFacts, steps: Sequence[Goal]) -> dict[str, Task]:
    """Make a task of each step, which starts with what the steps before it would have left."""
    held: Counter[str] = Counter()
    tasks: dict[str, Task] = {}
    for goal in steps:
        objective = Objective(
            name=goal.target, count=goal.count + sum(held[item] for item in facts.members(goal.target))
        )
        inventory = {item: count for item, count in held.items() if item != SILK_TOUCH}  # it cannot be handed out
        tasks.setdefault(goal.target, Task(id=goal.target, wants=(objective,), inventory=inventory))
        held = held - Counter(goal.material) - Counter(goal.fuel) + Counter({goal.object: goal.count})
    return tasks


def _wait_for(facts: GameFacts, goal: Goal) -> int:
    """The seconds that an exercise gets beyond the time limit, for the night to come or a crop to grow."""
    source = facts.easiest_source(goal.source)
    unfed = goal.method == "farm" and "bone_meal" not in goal.material
    return SEASON_SECONDS if unfed else DAY // TICKS_PER_SECOND if source and source.night else 0


class Practice:
    """Practises the sub-goals of some goals, and stores the plans that work."""

    def __init__(self, resources: Resources, settings: Settings, store: MemoryStore, logs: Path) -> None:
        self._resources, self._settings, self._store, self._logs = resources, settings, store, logs
        self.usage = Usage()
        self._about: dict[str, str] = {}
        self._tasks: dict[str, Task] = {}
        self._waits: dict[str, int] = {}
        self._results: list[GradedResult] = []

    def run(
        self, goals: Sequence[str], seeds: Sequence[int], pool: Workers, show: Callable[[GradedResult], None]
    ) -> Learning:
        """Play a round on each seed. Each stored success of a sub-goal skips one round, so a run resumes."""
        self._about = {
            "world": make_world(self._resources, self._settings, seeds[0]).name,
            "preset": self._settings.preset,
        }
        try:
            self._decompose(goals)
        except BudgetError:
            return self._report("budget")
        for done, seed in enumerate(seeds):
            due = [task for task in self._tasks.values() if self._practised(task.id).successes <= done]
            while due:
                jobs, due = self._jobs(due[: pool.room()], seed), due[pool.room() :]
                results = [self._keep(job, report) for job, report in zip(jobs, pool.do(jobs), strict=True)]
                self.usage = total([self.usage, *results])
                self._results += results
                for result in results:
                    show(result)
                # What others left of their shares may be enough for a later batch.
                if all(result.ending == "budget" for result in results) and not total(results).model_calls:
                    return self._report("budget")
        return self._report("done")

    def _decompose(self, goals: Sequence[str]) -> None:
        resources, settings, store = self._resources, self._settings, self._store
        components = resources.components(
            settings.model, settings.parts, opening_memory(store, settings.parts), learns=True, store=store
        )
        if components.model:
            components.model.log = ExchangeLog(self._logs / LOG, {})
        self._about["planner"] = components.planner.name
        if components.assistance:
            self._about["assistance"] = components.assistance
        state = State(peaceful=settings.difficulty == "peaceful")
        for text in split_goals(resources.facts, goals):
            try:
                objectives = components.understand(resources.facts, text)
                items = [
                    Objective(name=objective.name, count=objective.count)
                    for one in objectives
                    for objective in one.leaves
                    if not objective.is_free
                ]
                tree = components.decomposer.decompose(items, state)
            finally:
                self.usage = components.usage
            if tree.reason:
                raise InfeasibleError(tree.reason)
            for name, task in exercises(resources.facts, tree.steps).items():
                self._tasks.setdefault(name, task)
            self._waits |= {goal.target: _wait_for(resources.facts, goal) for goal in tree.steps}

    def _jobs(self, tasks: Sequence[Task], seed: int) -> list[Job]:
        settings, memory = self._settings, opening_memory(self._store, self._settings.parts)
        budgets = share(settings.model, self.usage, len(tasks)) if settings.model else [None] * len(tasks)
        return [
            Job(
                task,
                seed,
                settings.model_copy(update={"model": budget, "time_limit": settings.time_limit + self._waits[task.id]}),
                memory,
                store=self._store,
            )
            for task, budget in zip(tasks, budgets, strict=True)
        ]

    def _keep(self, job: Job, report: JobResult) -> GradedResult:
        if report.usage.model_calls or not isinstance(report.outcome, GradedResult):
            for ending, content in report.files.items():
                paths.write_whole(self._logs / EPISODES / f"{EpisodeKey(job.task.id, job.seed).name}.{ending}", content)
        if not isinstance(report.outcome, GradedResult):
            raise report.outcome
        return report.outcome

    def _practised(self, goal: str) -> PracticeFigures:
        plans = self._store.plans(goal)
        if not self._settings.parts.assist:
            plans = plan_ranking.owned_by(plans, self._about["planner"])
        proven = plan_ranking.proven(plans)
        return PracticeFigures(
            episodes=sum(result.task == goal for result in self._results),
            successes=sum(plan.successes for plan in plans),
            failures=sum(plan.failures for plan in plans),
            proven_by=proven.planner if proven else None,
        )

    def _report(self, status: str) -> Learning:
        goals = {goal: self._practised(goal) for goal in self._tasks}
        return Learning.model_validate(dict(self.usage) | self._about | {"status": status, "goals": goals})
