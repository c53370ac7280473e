"""A teammate's part in a construction task, by the rules or at a model's word."""

import math
from collections import Counter
from collections.abc import Callable

from gitm.agent.assignment import Assignment, GoalSource, Script, run_action
from gitm.game import timing
from gitm.game.names import counts
from gitm.interface.building.builder import Builder
from gitm.interface.navigation.travel import never
from gitm.interface.skills.items import visible_drops
from gitm.records.plans import Action, Objective
from gitm.team.briefing import Briefing
from gitm.team.building.materials import DIRT, craft, dig_dirt
from gitm.team.building.shares import divide
from gitm.team.rules.conversation import Conversation
from gitm.team.rules.phrases import SHARING, Phrase, PhraseKind, Step
from gitm.team.subtask_runner import POLL_TICKS, SubtaskRunner

MOST_ROUNDS = 5  # of one level
MOST_STACKS = timing.SLOTS - 6  # for one to carry, beside its tools
MOST_THROWS = 3  # since one may catch what another has thrown
IDLE_TIMEOUT = 5 * timing.TICKS_PER_SECOND  # with no block placed, after which silent teammates count as done


class BuildingTeammate(GoalSource):
    """Agrees with its teammates who places what, and gives its agent one stage after another, in step with them."""

    def __init__(self, briefing: Briefing, runner: SubtaskRunner, builder: Builder) -> None:
        self._briefing, self._runner, self._builder, self._player = briefing, runner, builder, runner.interface.player
        self._conversation = Conversation(briefing.facts, runner, {})
        self._team, self._bill = self._conversation.team, Counter(builder.blueprint.pieces.values())

    def assignments(self) -> Script[None]:
        builder = self._builder
        yield from self._share_out()
        for stage in range(builder.last_stage):
            yield from self._do_in_rounds(stage)
        yield from self._do(builder.last_stage)
        yield from self._wait_for_others((builder.last_stage, 1))
        yield from self._do(0)  # for the scaffolds of those who have stopped
        yield from self._do(builder.last_stage)

    def _share_out(self) -> Script[None]:
        """Tell what is held, get what is lacking, and divide the blueprint as the others will."""
        builder, briefing, conversation = self._builder, self._briefing, self._conversation
        yield from conversation.greet("")
        yield from self._wait_for_others((SHARING, 1))
        if (lacking := self._divide()) and not briefing.is_restricted:
            yield from craft(self._runner, Counter(builder.placer.share.values()), lacking)
            yield from conversation.report_all()
            yield from self._wait_for_others((SHARING, 2))
            self._divide()
        if briefing.may_gather:
            yield from dig_dirt(self._runner, builder)
        height, spare = builder.blueprint.height, builder.scaffolding.stock() - self._bill
        if builder.placer.share and height > timing.REACH + 1 and spare.total() < height:
            yield from conversation.say(PhraseKind.CANNOT, DIRT)
        yield from self._wait_for_others((SHARING, 3))
        if self._team.helpers() and any(one.cannot for one in self._team.living()):
            yield from self._hand_over()
            self._divide()

    def _divide(self) -> Counter[str]:
        """Take its share by what each has said it holds. Returns the blocks that nobody holds."""
        living = self._team.living()
        shares = divide(self._builder.blueprint, [one.holds for one in living])
        self._builder.placer.share = shares[living.index(self._team.me)]
        return self._bill - Counter(item for share in shares for item in share.values())

    def _hand_over(self) -> Script[None]:
        """Those with nothing to climb with throw their blocks to one who has, or else to the one with most blocks."""
        conversation, me, player, team = self._conversation, self._team.me, self._player, self._team.living()
        carrier = max(team, key=lambda one: (one.count(self._bill) > 0, not one.cannot, one.count(self._bill)))
        load = {item: sum(one.count([item]) for one in team if one.cannot or one is carrier) for item in self._bill}
        fits = (
            sum(math.ceil(count / player.facts.items[item].stack) for item, count in load.items() if count)
            <= MOST_STACKS
        )
        for _ in range(MOST_THROWS):
            for item in load if fits and me.cannot and me is not carrier else ():
                if count := player.count([item]):
                    yield from conversation.do("give", to=carrier.name, object=item, count=count, at=list(carrier.at))
            yield from self._runner.idle(never, 3 * timing.PICKUP_DELAY)
        yield from self._wait_for_others((SHARING, 4))
        for item in {loose.item: None for loose in visible_drops(player, load) if me is carrier}:
            yield from conversation.do("pick_up", object=item)
        yield from conversation.report_all()
        yield from self._wait_for_others((SHARING, 5))

    def _do(self, stage: int) -> Script[None]:
        """Have the agent plan and carry out one stage."""
        objective = Objective(name=f"stage {stage}", deed="blueprint")
        yield from self._conversation.assign(Assignment((objective,)), never)

    def _do_in_rounds(self, stage: int) -> Script[None]:
        """Repeat a stage while anyone asks for it, since a block may have to wait for another's, or for a body."""
        builder, placer, team = self._builder, self._builder.placer, self._team
        for round_ in range(1, MOST_ROUNDS + 1):
            before = placer.placed.total()
            yield from self._do(stage)
            is_left = stage > 0 and any(at[1] == placer.level for at in builder.placeable(placer.share))
            asks = is_left if round_ == 1 else placer.placed.total() > before
            yield from self._wait_for_others((stage, round_), asks_again=asks)
            if stage and round_ == 1 and len(team.living()) < len(team.members):
                yield from self._watch_level()
            elif not any((stage, round_) in one.repeats for one in team.members.values()):
                break

    def _wait_for_others(self, step: Step, *, asks_again: bool = False) -> Script[None]:
        """Say that a step is done, and wait until every teammate that still speaks has said so."""
        done = PhraseKind.SHARED if step[0] == SHARING else PhraseKind.DONE
        yield from self._conversation.tell(Phrase(PhraseKind.AGAIN if asks_again else done, step=step))
        yield from self._stand_by(step, lambda: all(one.step >= step for one in self._team.helpers()))

    def _watch_level(self) -> Script[None]:
        """Wait for as long as the level is seen to grow."""
        placer, player = self._builder.placer, self._player
        cells, left = [at for at in self._builder.blueprint.pieces if at[1] == placer.level], math.inf
        while 0 < len(placer.unfinished(cells)) < left:
            left, end = len(placer.unfinished(cells)), player.status.tick + IDLE_TIMEOUT
            yield from self._stand_by((1, 1), lambda: player.status.tick > end or not placer.unfinished(cells))  # noqa: B023

    def _stand_by(self, step: Step, until: Callable[[], bool]) -> Script[None]:
        """Wait, and once the building has begun keep out of the way."""
        while True:
            if step[0] != SHARING:
                yield from self._builder.stand_clear(urgent=step[1] > 1)
            yield from self._runner.idle(until, 2 * POLL_TICKS)
            if until():
                return


def build_next_level(briefing: Briefing, runner: SubtaskRunner, builder: Builder) -> Script[str]:
    """Place what is held on the lowest level that lacks any of it, as a model's `build` does, and report."""
    placer, pieces, levels = builder.placer, builder.blueprint.pieces, builder.blueprint.levels
    before, placer.share = Counter(placer.placed), {at: pieces[at] for at in builder.placeable(pieces)}
    if not before:
        if briefing.may_gather:
            yield from dig_dirt(runner, builder)
        yield from run_action(Action(name="build", args={"stage": 0}))
    for level in sorted({at[1] for at in placer.share}):
        for _ in range(2):
            yield from run_action(Action(name="build", args={"stage": levels.index(level) + 1}))
        if placer.placed != before:
            break
    if not builder.placeable(pieces):
        yield from run_action(Action(name="build", args={"stage": builder.last_stage}))
    yield from builder.stand_clear(urgent=True)
    placed = f"placed {counts(placer.placed - before) or 'nothing'}"
    if not (left := placer.unfinished(pieces)):
        return f"{placed}; the building is complete"
    lacking = Counter(pieces[at] for at in left if at[1] == left[0][1])
    lowest = f"level {levels.index(left[0][1]) + 1} of {len(levels)}"
    return f"{placed}; {lowest} still lacks {counts(lacking)}, and the whole building {len(left)} blocks"
