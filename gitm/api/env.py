"""A Gymnasium environment over any task. A step is one structured action, played to its end."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Unpack

import gymnasium

from gitm.api.extras import checked_extras
from gitm.api.options import OF_THE_MODEL, AnyPath, Options, read_options, typed
from gitm.api.spaces import ActionSpace, Observer, read_action
from gitm.game.names import counts
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.actions.custom import CustomAction
from gitm.memory.snapshot import Snapshot
from gitm.objectives.grammar import FreeRequestError
from gitm.objectives.parser import read_objectives
from gitm.records.errors import InputError
from gitm.records.plans import Action
from gitm.records.results import Result
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.runtime.settings import read_conditions
from gitm.runtime.storage.trace import TraceWriter
from gitm.runtime.world_factory import WorldFactory
from gitm.tasks.loading import choose, load_tasks
from gitm.tasks.task import Task

ID = "gitm/Task-v0"
Observation = dict[str, Any]


class TaskEnv(gymnasium.Env[Observation, dict[str, Any]]):
    """An episode whose actions the caller chooses."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self,
        task: str | None = None,
        tasks: AnyPath | None = None,
        condition: str = "clean",
        actions: Sequence[type[CustomAction]] = (),
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        if refused := [name for name in (*OF_THE_MODEL, "assist", "memory", "chat") if name in options]:
            raise TypeError(f"The environment has no planner, and so no option {refused[0]!r}.")
        self._condition, *others = read_conditions(condition)
        if others:
            raise InputError("An environment has one condition.")
        self._resources, self._settings = read_options(options | {"model": "rules", "memory": False})
        self._extras, self.render_mode = checked_extras(None, actions), render_mode
        self._task = self.read_task(task, tasks)
        observer = self._observer = Observer(self._resources.facts)
        self.items, self.sights, self.biomes = observer.items, observer.sights, observer.biomes
        self.observation_space = observer.space
        self.action_space = ActionSpace(self._extras.table, observer.sights)
        self._stack = ExitStack()
        self._under_way: EpisodeSession | None = None
        self._has_ended = False

    def read_task(self, task: str | None, tasks: AnyPath | None = None) -> Task:
        """Read a goal as a task; or with `tasks`, look a task up by its id."""
        if tasks is None:
            text = "obtain diamond" if task is None else typed("task", task, str)
            try:
                return Task(id=text, wants=read_objectives(self._resources.facts, text))
            except FreeRequestError as error:
                raise InputError(f"{error} For a suite or a file, give `tasks`.") from None
        suite = load_tasks(self._resources.facts, tasks if isinstance(tasks, str) else Path(tasks))
        first, *others = [one for one in suite.tasks if one.id == task] or choose(suite, task or "*")
        if others:
            raise InputError(f"Name one of the tasks, such as {first.id}.")
        if first.unsupported:
            raise InputError(f"{first.id} is unsupported: {first.unsupported}")
        if first.team:
            raise InputError(f"{first.id} is a team's task, and an environment has one agent.")
        return first

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode. The wrappers work through the options `task`, `commands` and `trace`."""
        super().reset(seed=seed)
        self.close()
        resources, options = self._resources, options or {}
        task: Task = options.get("task", self._task)
        task = task.model_copy(update={"commands": (*task.commands, *options.get("commands", ()))})
        if seed is None:
            seed = int(self.np_random.integers(2**31)) if task.seed is None else task.seed
        settings = self._settings.for_task(task)
        episode = Episode.create(resources, task, settings, seed, Snapshot(), self._condition, extras=self._extras)
        episode.played_by, name = "gymnasium", f"gitm_{secrets.token_hex(3)}"
        prepared = self._stack.enter_context(WorldFactory(settings).enter(resources, seed, episode.task, name))
        trace = options.get("trace") and self._stack.enter_context(Path(options["trace"]).open("wb"))  # noqa: SIM115
        self._under_way = EpisodeSession(
            episode, prepared, [TraceWriter(trace, episode, prepared.world.name)] if trace else []
        )
        self._has_ended = False
        observation, info = self._look("", ok=True)
        return observation, info | {"seed": seed, "warnings": list(prepared.warnings)}

    def step(self, action: dict[str, Any] | Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        session, feedback = self._session, None
        if (chosen := read_action(action)) is None:
            raise InputError('An action is a dict such as {"name": "mine", "args": {"object": "log"}}.')
        if not self._has_ended:
            session.interface.keep(session.referee.assignment.kept(self._resources.facts))
            feedback = session.act(chosen, session.episode.last_tick, session.referee.is_over)
        met = session.referee.is_met()
        terminated, reward = met or session.referee.has_died(), float(met and not self._has_ended)
        self._has_ended = terminated or session.is_out_of_time
        message, ok = (feedback.message, feedback.ok) if feedback else ("the episode is over", bool(reward))
        observation, info = self._look(message, ok=ok)
        return observation, reward, terminated, self._has_ended and not terminated, info

    def result(self) -> Result:
        """The result of the episode so far."""
        return self._session.result()

    def render(self) -> Any:
        state = self._session.interface.state()
        body = f"At {state.position} in {state.biome}, health {state.health:g}, food {state.food}."
        text = f"{self._session.referee.assignment.text}\n{body}\nInventory: {counts(state.inventory) or 'empty'}"
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._stack.close()
        self._under_way = None

    @property
    def _session(self) -> EpisodeSession:
        if self._under_way is None:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        return self._under_way

    def _look(self, message: str, *, ok: bool) -> tuple[Observation, dict[str, Any]]:
        interface, assignment = self._session.interface, self._session.referee.assignment
        state = interface.state()
        info = {
            "state": state.model_dump(),
            "goal": [objective.model_dump() for objective in assignment.objectives],
            "success": self._session.referee.is_met(),
            "game_seconds": interface.status.tick / TICKS_PER_SECOND,
        }
        return self._observer.observe(state, assignment.text, message, ok), info


def make_env(
    task: str | None = None,
    *,
    tasks: AnyPath | None = None,
    condition: str = "clean",
    actions: Sequence[type[CustomAction]] = (),
    render_mode: str | None = None,
    **options: Unpack[Options],
) -> gymnasium.Env[Observation, dict[str, Any]]:
    """Make an environment. `task` is a goal, or with `tasks`, the id of a task of that suite, file or folder."""
    given: dict[str, Any] = dict(options, task=task, tasks=tasks, condition=condition, actions=actions)
    return gymnasium.make(ID, render_mode=render_mode, **given)


gymnasium.register(ID, entry_point="gitm.api.env:TaskEnv")
