"""The commands, as functions. Each raises GitmError where its command would print an error."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack

from gitm import paths
from gitm.agent.goal_sources.custom import OwnGoalSource
from gitm.api.config import with_config
from gitm.api.evaluating import Display, run_evaluation
from gitm.api.extras import check_portable, checked_extras
from gitm.api.options import AnyPath, EvaluationKeywords, Options, checked, folder, read_options, typed, wrong_kind
from gitm.decomposer.batches import BatchingDecomposer
from gitm.decomposer.custom import OwnDecomposer
from gitm.interface.actions.custom import CustomAction
from gitm.planner.protocol import Planner
from gitm.planner.rules import RulePlanner
from gitm.records.errors import InfeasibleError
from gitm.records.plans import Goal, Objective, Plan, Query, State
from gitm.records.results import Result, Summary
from gitm.runtime.custom.agent import OwnAgent
from gitm.runtime.custom.scorer import OwnScorer
from gitm.runtime.outlining.outline import Outline, Outliner
from gitm.runtime.recording import new_log_folder
from gitm.runtime.resources import NO_EXTRAS, load_resources
from gitm.runtime.solving import new_episode, play_and_keep
from gitm.runtime.storage.file_names import LOG
from gitm.runtime.storage.out_folder import locked
from gitm.runtime.world_factory import WorldFactory


def solve(
    goal: str,
    *,
    seed: int = 0,
    agents: int = 1,
    owner: str | None = None,
    out: AnyPath | None = None,
    planner: Planner | None = None,
    actions: Sequence[type[CustomAction]] = (),
    decomposer: OwnDecomposer | None = None,
    goal_source: OwnGoalSource | None = None,
    agent: OwnAgent | None = None,
    scorer: OwnScorer | None = None,
    **options: Unpack[Options],
) -> Result:
    """Play until the goal is met or given up. `owner` is the player for whom, as in "bring me a diamond"."""
    goal, seed, kept = typed("goal", goal, str), typed("seed", seed, int), folder(out)
    own = checked_extras(planner, actions, decomposer, goal_source, agent, scorer)
    resources, settings = read_options(options, has_own_agent=agent is not None)
    if owner is not None:
        settings = settings.model_copy(update={"owners": (typed("owner", owner, str),)})
    episode = new_episode(resources, goal, seed, settings, own, typed("agents", agents, int))
    with (
        locked(kept),
        WorldFactory(settings).enter(resources, seed, episode.task, owners=episode.settings.owners) as world,
    ):
        result = play_and_keep(episode, world, (kept or new_log_folder("solve")) / LOG, kept)
    if episode.failure:
        raise episode.failure
    return result


def plan(
    goal: str, *, gather: bool = True, decomposer: OwnDecomposer | None = None, **options: Unpack[Options]
) -> Outline:
    """The tree of goals, without playing."""
    own = checked_extras(decomposer=decomposer)
    resources, settings = read_options(options)
    parts = settings.parts.model_copy(update={"memory": settings.parts.memory and bool(settings.model)})
    outliner = Outliner(resources, settings.model, parts, peaceful=settings.difficulty == "peaceful", extras=own)
    start = State(dimension=settings.dimension)
    return outliner.goal(typed("goal", goal, str), settings.inventory, gather=gather, start=start)


def evaluate(
    tasks: AnyPath | None = None,
    *,
    config: AnyPath | None = None,
    planner: Planner | None = None,
    actions: Sequence[type[CustomAction]] = (),
    decomposer: OwnDecomposer | None = None,
    goal_source: OwnGoalSource | None = None,
    agent: OwnAgent | None = None,
    scorer: OwnScorer | None = None,
    **options: Unpack[EvaluationKeywords],
) -> Summary:
    """Play a suite, a file or a folder of tasks, less the episodes that `out` already holds."""
    own = checked_extras(planner, actions, decomposer, goal_source, agent, scorer)
    given = checked(options, EvaluationKeywords.__annotations__)
    given = {"assist": planner is not None} | (with_config(Path(config), given) if config else given)
    if (tasks := given.get("suite") if tasks is None else tasks) is None:
        raise TypeError("Give the tasks to evaluate on, or a `config` that names a suite.")
    if not isinstance(tasks, str | PathLike):
        raise wrong_kind("tasks", tasks)
    if given.get("workers", 1) > 1:
        check_portable(own)
    if own != NO_EXTRAS and not given.get("out"):
        # The default folder would hand back the results of the code before an edit.
        given["out"] = new_log_folder("evaluate", paths.home("results"))
    source = tasks if isinstance(tasks, str) else Path(tasks)
    return run_evaluation(source, given, Display(), None if own == NO_EXTRAS else own)


def rule_plan(query: Query) -> Plan:
    """What the rule planner would answer, for a planner that handles only some goals itself."""
    return RulePlanner(load_resources().facts).plan(query)


def rule_goals(objectives: Sequence[Objective], state: State) -> list[Goal]:
    """What the rule decomposer would answer, for a decomposer that handles only some items itself."""
    objectives, resources = typed("objectives", objectives, list[Objective]), load_resources()
    tree = BatchingDecomposer(resources.facts, resources.decomposer).decompose(objectives, state)
    if tree.reason:
        raise InfeasibleError(tree.reason)
    return list(tree.steps[: tree.first_batch])
