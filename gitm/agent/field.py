"""Cooking on MineCollab's field, where the crops are ripe and a house has the stations."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from gitm.agent.decomposer import Decomposer
from gitm.agent.expansion import Allows
from gitm.agent.finds import Find
from gitm.agent.goal_tree import GoalTree
from gitm.agent.prices import Economy
from gitm.game.facts import GameFacts
from gitm.game.field import FEET, HERDS, PLOTS, RADIUS, STATIONS
from gitm.game.palette import Position
from gitm.interface.grounds import Grounds
from gitm.interface.interface import Interface
from gitm.records.plans import Goal, State, Want


def _on_the_field(facts: GameFacts, find: Find) -> bool:
    """No hen lays within a task's time, and a dish comes only from its recipe, never from a mooshroom."""
    if find.method == "apply":
        return find.source in HERDS and not facts.items[find.item].food
    return find.source in {"gather": PLOTS, "hunt": HERDS}.get(find.method, ())


class FieldDecomposer(Decomposer):
    """It knows only the field's routes, and counts on the house's stations and their fuel."""

    def __init__(self, facts: GameFacts, info: Callable[[Goal], str]) -> None:
        super().__init__(facts, info, Economy(facts, partial(_on_the_field, facts), fuelled=True))

    def decompose(
        self, wants: Sequence[Want], state: State, *, gather: bool = True, allows: Allows | None = None
    ) -> GoalTree:
        state = state.model_copy(update={"stations": (*state.stations, *STATIONS), "underground": False})
        return super().decompose(wants, state, gather=gather, allows=allows)

    def _why_none(self, name: str) -> str:
        return "is not held, and the field does not give it."


def settle(interface: Interface, house: Mapping[str, Position]) -> None:
    """The briefing: the field's bounds, where the house's stations are, and that the house is not to be broken."""
    player = interface.player
    player.places.grounds = Grounds((0, FEET, 0), RADIUS, house)
    player.places.grounds.sketch(player.atlas)
    player.manners.invite((*PLOTS, "farmland"))
    player.observe("look")
