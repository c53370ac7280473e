"""An episode: one task and one seed, played in a session with a referee and a deadline."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Self

from gitm import __version__
from gitm.agent.assignment import GoalSource
from gitm.agent.components import AgentComponents
from gitm.agent.goal_sources.curriculum import CurriculumSource
from gitm.agent.goal_sources.custom import CustomGoalSource
from gitm.agent.goal_sources.task import TaskSource
from gitm.agent.state import Stop
from gitm.game.dimensions.feats import FEATS
from gitm.game.timing import TICKS_PER_SECOND
from gitm.llm.baselines import IDLE, baseline_for
from gitm.llm.exchange import AnswerSource
from gitm.memory.snapshot import Snapshot
from gitm.memory.store import MemoryStore
from gitm.objectives.kinds.construct import has_blueprint
from gitm.objectives.scoring import needs_owner
from gitm.records.errors import GitmError, is_interrupt
from gitm.records.events import Died, Event, Interpreted, InventoryChanged, Listener, Planned, Said, Stepped
from gitm.records.plans import counts_by_key
from gitm.records.results import MemberResult, Result
from gitm.records.settings import Condition
from gitm.records.usage import Usage, total
from gitm.runtime.custom.agent import AgentSession, OwnAgent, let_play
from gitm.runtime.custom.scorer import EpisodeOutcome
from gitm.runtime.custom.task_view import TaskView
from gitm.runtime.referees.planning import ChecksReferee, OpenEndedReferee
from gitm.runtime.referees.referee import Referee, SoloReferee, TeamReferee, summed
from gitm.runtime.resources import NO_EXTRAS, Extras, Resources
from gitm.runtime.session import Session
from gitm.runtime.settings import Settings
from gitm.runtime.world_checks import arena_of
from gitm.runtime.world_factory import PreparedWorld
from gitm.tasks.task import NOTHING_NEEDED, Task

if TYPE_CHECKING:
    from gitm.agent.remote.client import AgentClient

NO_OWNER = "There is no owner to do that for. Name the player with --owner NAME; a team or an evaluation can have none."


class EventCounts:
    """Listens to an episode, and counts what its result reports."""

    def __init__(self, prepared: PreparedWorld) -> None:
        self.starting_inventory = summed(body.status().inventory for body in prepared.bodies)
        self._body = prepared.body
        self.milestones: dict[str, float] = {}  # when each item was first held
        self.feats: dict[str, float] = {}
        self.plans: Counter[str] = Counter()
        self.origins: Counter[str] = Counter()
        self.death_causes: Counter[str] = Counter()
        self.transcript: list[Said] = []

    def __call__(self, event: Event) -> None:
        match event:
            case Stepped():
                self.note_feats()
            case InventoryChanged():
                for item in event.inventory:
                    self.milestones.setdefault(item, event.tick / TICKS_PER_SECOND)
            case Planned():
                self.plans[event.plan.made_by] += 1
                self.origins.update(filter(None, [event.reference_by]))
            case Died():
                self.death_causes[event.cause or "unknown"] += 1
            case Said():
                self.transcript.append(event)

    def note_feats(self) -> None:
        now = self._body.status()
        for feat, deed in FEATS.items():
            if deed in now.deeds:
                self.feats.setdefault(feat, now.tick / TICKS_PER_SECOND)


@dataclass
class Episode:
    """All that decides how an episode goes, before it is played."""

    resources: Resources
    task: Task
    settings: Settings
    seed: int
    components: AgentComponents
    condition: Condition = "clean"
    repeat: int = 1  # which play of this task, seed and condition it is
    extras: Extras = NO_EXTRAS
    reported_usage: Usage = field(default_factory=Usage)  # by the user's own agent
    client: "AgentClient | None" = None  # of someone else's agent, which then plays in place of ours
    played_by: str | None = None  # the name of a caller who chooses the actions, such as Gymnasium's user
    listeners: list[Listener] = field(default_factory=list)  # beside those that its session is given
    started: float = field(default_factory=time.perf_counter)
    failure: BaseException | None = None  # what cut the episode short, for the caller to raise once the result is safe

    @classmethod
    def create(
        cls,
        resources: Resources,
        task: Task,
        settings: Settings,
        seed: int,
        memory: Snapshot,
        condition: Condition = "clean",
        *,
        repeat: int = 1,
        store: MemoryStore | None = None,
        learns: bool = False,
        answers: AnswerSource | None = None,
        extras: Extras = NO_EXTRAS,
    ) -> Self:
        """Put the agent together for a task, which also gets the settings' inventory. `answers` replace the model's."""
        resources = resources.for_task(task, seed)
        draw = f"{task.id} {seed} {condition}" + (f" {repeat}" if repeat > 1 else "")
        answers = answers or baseline_for(settings.model, resources.facts, draw)
        components = resources.components(
            settings.model,
            settings.parts,
            memory,
            learns=learns,
            store=store,
            source=answers,
            extras=extras,
            has_owner=bool(settings.owners) or has_blueprint(task.wants),  # `construct` is one of an owner's actions
        )
        if components.model and repeat > 1:
            components.model.sampling_seeds = Random(draw)
        task = task.model_copy(update={"inventory": task.inventory | settings.inventory})
        return cls(resources, task, settings, seed, components, condition, repeat, extras)

    @property
    def planner(self) -> str:
        own = self.extras.player(self.components.planner.name)
        return self.played_by or (self.client.settings.name if self.client else own)

    @property
    def usage(self) -> Usage:
        if self.extras.agent is not None:
            return self.reported_usage
        return Usage(model_calls=self.client.calls) if self.client else self.components.usage

    def count_usage(self, used: Usage) -> None:
        """Add what the model of the user's own agent has used."""
        self.reported_usage = total([self.reported_usage, used])

    @property
    def last_tick(self) -> int:
        return round(self.settings.time_limit * TICKS_PER_SECOND)


class EpisodeSession(Session):
    """An episode under way: a session with a referee and a deadline."""

    def __init__(self, episode: Episode, prepared: PreparedWorld, listeners: Sequence[Listener] = ()) -> None:
        self.episode, self.counts = episode, EventCounts(prepared)
        listeners = [self.counts, *episode.listeners, *listeners]
        super().__init__(episode.resources, episode.settings, episode.components, prepared, listeners)
        self.referee = self._choose_referee()
        self.referee.has_acted |= episode.components.planner.name == IDLE  # it shows what the reflexes win alone
        self.listeners.append(self.referee)
        self.referee.assignment.deadline = episode.last_tick

    def _choose_referee(self) -> Referee:
        episode = self.episode
        shared = self, episode.task, self.counts.milestones
        if self.prepared.team:
            return TeamReferee(*shared)
        if episode.task.is_open_ended:
            return OpenEndedReferee(*shared)
        if episode.task.hides_goal:
            return ChecksReferee(*shared)
        return SoloReferee(*shared, episode.condition, episode.seed)

    def play(self) -> Result:
        """Play to the end. What cuts it short is kept as the episode's failure, so that there is still a result."""
        episode, referee, start = self.episode, self.referee, self.prepared.body.status().position
        task = TaskView(
            id=episode.task.id,
            instruction=referee.assignment.text,
            objectives=referee.goal,
            time_limit=episode.settings.time_limit,
        )
        try:
            if needs_owner(referee.goal) and not self.prepared.owners:
                return self.result(Stop("infeasible", NO_OWNER))
            stop = self._play_ours() if episode.extras.agent is None else self._play_theirs(episode.extras.agent, task)
        except GitmError as error:
            episode.failure = error
            return self.result(Stop("error", str(error)))
        except (KeyboardInterrupt, SystemError) as error:
            if not is_interrupt(error):
                raise
            episode.failure = KeyboardInterrupt()
            return self.result(Stop("interrupted", "Interrupted."))
        result, scorer, placed = self.result(stop), episode.extras.scorer, self.prepared.placed
        if not scorer:
            return result
        blocks = dict(placed()) if placed else None
        return scorer.scored(task, EpisodeOutcome(result=result, state=self.observe(), start=start, placed=blocks))

    def _play_theirs(self, agent: OwnAgent, task: TaskView) -> Stop | None:
        episode, referee = self.episode, self.referee
        run_action = partial(self.act, until=episode.last_tick, is_over=referee.is_over)
        session = AgentSession(referee.assignment, self.interface, run_action, self.has_ended, episode.count_usage)
        return let_play(agent, task, session)

    def _play_ours(self) -> Stop | None:
        sources = self._goal_sources()
        self.run(self.episode.last_tick, self.referee.is_over, sources)
        teammates_played_on = self.prepared.team and self.is_out_of_time
        return None if teammates_played_on else next((one.stop for one in sources if one.stop), None)

    def _goal_sources(self) -> list[GoalSource]:
        episode, assignment, team = self.episode, self.referee.assignment, self.prepared.team
        if team:
            from gitm.team.teammates import teammate

            if not (assignment.objectives or team.blueprint) and self.components.interpret:
                objectives = self.components.interpret(assignment.text, self.interface.state())
                self.interface.emit(Interpreted(self.prepared.world.tick, objectives))
            decomposer = self.resources.decomposer_for(arena_of(team))
            return [
                teammate(team, n, self.referee.goal, one, decomposer, self.components.model)
                for n, one in enumerate(self.interfaces)
            ]
        if episode.client:
            from gitm.agent.remote.source import RemoteSource

            return [RemoteSource(episode.client, self.interface, assignment, self.referee.is_met)]
        if (own := episode.extras.goal_source) is not None:
            ever_held = self.counts.milestones
            return [CustomGoalSource(own, assignment, self.components, self.interface, ever_held, self.has_ended)]
        if episode.task.is_open_ended and (model := self.components.model):
            return [CurriculumSource(model, self.interface, self.counts.milestones, episode.last_tick)]
        return [TaskSource(assignment, self.components, self.interface)]

    @property
    def is_out_of_time(self) -> bool:
        return self.prepared.world.tick >= self.episode.last_tick

    def has_ended(self) -> bool:
        """Whether a user's agent or goal source is through. It is not told when hidden checks are passed."""
        referee = self.referee
        is_met = not self.episode.task.hides_goal and referee.is_met()
        return is_met or self.is_out_of_time or referee.is_over() or referee.has_died()

    def _why_not(self) -> Stop:
        if self.referee.has_died():
            return Stop("died", "The agent died, which ends this task.")
        if not self.is_out_of_time and self.episode.extras.sets_goals and self.episode.task.is_free:
            return Stop("unscored", "The agent stopped. The world cannot check the outcome.")
        if not self.is_out_of_time:
            return Stop("gave_up", "All stopped." if self.prepared.team else "The agent stopped.")
        if self.prepared.team and any(objective.is_free for objective in self.referee.goal):
            return Stop("unscored", "The world cannot check the outcome.")
        return Stop("timeout", f"The time limit of {self.settings.time_limit:g} game seconds ran out.")

    def result(self, stop: Stop | None = None) -> Result:
        """The result as things stand. `stop` is the reason to give if the goal is not met."""
        episode, settings, prepared, counts = self.episode, self.settings, self.prepared, self.counts
        failure = None if self.referee.is_met() else self.referee.explained(stop or self._why_not())
        counts.note_feats()
        ends = [body.status() for body in prepared.bodies]
        lines = Counter(line.speaker for line in counts.transcript)
        members = {
            body.username: MemberResult(inventory=dict(end.inventory), messages=lines[body.username], deaths=end.deaths)
            for body, end in zip(prepared.bodies, ends, strict=True)
        }
        return Result(
            success=failure is None,
            status=failure.status if failure else "success",
            reason=failure.reason if failure else NOTHING_NEEDED if self.referee.was_met_at_start else "",
            task=episode.task.id,
            goal=counts_by_key(self.referee.goal),
            world=prepared.world.name,
            seed=episode.seed,
            preset=settings.preset,
            difficulty=ends[0].difficulty,
            biome=settings.biome,
            dimension=settings.dimension,
            time_limit=settings.time_limit,
            starting_inventory=counts.starting_inventory,
            planner=episode.planner,
            model=settings.model,
            parts=settings.parts,
            memory=self.components.memory.snapshot.digest(),
            imported=self.components.imported,
            gitm_version=__version__,
            game_version=self.resources.facts.version,
            game_seconds=ends[0].tick / TICKS_PER_SECOND,
            wall_seconds=round(time.perf_counter() - episode.started, 3),
            inventory=summed(end.inventory for end in ends),
            deeds=summed(end.deeds for end in ends),
            milestones=counts.milestones | counts.feats,
            plans=counts.plans,
            plan_origins=counts.origins,
            deaths=sum(end.deaths for end in ends),
            death_causes=counts.death_causes,
            warnings=tuple(prepared.warnings),
            agents=members if prepared.team else {},
            position=None if prepared.team else ends[0].position,
            last_dimension=None if prepared.team else ends[0].dimension,
            owner_inventory=dict(prepared.owner.status().inventory) if prepared.owner else None,
            built=self.referee.built(),
            points=self.referee.points(),
            reflex_kills=sum(interface.reflexes.kills for interface in self.interfaces),
            **self.components.planning_counts(self.interface.facts),
            **dict(episode.usage),
        )
