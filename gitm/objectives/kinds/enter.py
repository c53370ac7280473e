"""Being in a dimension."""

import re
from collections.abc import Container, Sequence
from typing import cast

from gitm.game.dimensions.end_portal import EYE
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD, Dimension, Passage, PortalWay
from gitm.objectives.kinds.kind import ObjectiveKind, Observed, Prerequisites, count_held
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State

_NAME = re.compile(r"(?:back to )?(?:the )?(\w+)(?: dimension)?")
_LEAVING = re.compile(r"(?:leave|exit|(?:get|come) out of|(?:come back|return) from) the (?:nether|end)")


class EnterKind(ObjectiveKind):
    """Be in a dimension. Its prerequisites are what opens a portal, unless an open one is remembered."""

    name, action = "enter", "enter"
    caption = "enter the {target}"
    verbs = ("enter", "go to", "go into", "travel to", "head to", "get to", "visit", "reach", "return to", "go", "come")
    takes_knowledge = is_momentary = True

    def read(self, phrase: VerbPhrase) -> Objective | None:
        is_named = (match := _NAME.fullmatch(phrase.noun)) and match[1] in phrase.facts.dimensions
        return Objective(name=match[1], deed=self.name) if match and is_named and not phrase.amount.number else None

    def read_idiom(self, sentence: str) -> Objective | None:
        return Objective(name=OVERWORLD, deed=self.name) if _LEAVING.fullmatch(sentence) else None

    def limit(self, verb: str, noun: str) -> str | None:
        if noun.endswith(("portal", "portals")):
            return 'It goes through a portal when told where to: "go to the nether", "the end" or "the overworld".'
        return None

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return facts.dimensions

    def progress(self, facts: GameFacts, name: str, seen: Observed) -> int:
        return int(seen.dimension == name)

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        passage = facts.passages[state.dimension if goal.object == OVERWORLD else cast(Dimension, goal.object)]
        if is_open(facts, cast(Dimension, goal.object), state):
            return Prerequisites(
                [], goal.model_copy(update={"info": f"The enter action takes you to the {goal.object}."})
            )
        if goal.object == OVERWORLD and passage.guard:
            return Prerequisites([], goal, f"The way out of the {state.dimension} opens when the {passage.guard} dies.")
        if passage.structure:
            needs = eyes_to_hold(facts, [Objective(name=it, count=n) for it, n in passage.ways[0].needs.items()], state)
            return Prerequisites(needs, goal.model_copy(update={"info": passage.ways[0].how}))
        way = way_to_build(facts, passage, state)
        needs = [Objective(name=item, count=count) for item, count in way.needs.items()]
        return Prerequisites(needs, goal.model_copy(update={"info": way.how, "source": (way.at,) if way.at else ()}))

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        to, state = cast(Dimension, query.goal.object), query.state
        enter = Action(name=self.action, args={"dimension": to})
        if is_open(facts, to, state):
            return [enter]
        # Building or searching wears the kit, so the plan ends before the portal, where that is made good.
        if to == OVERWORLD or not (structure := facts.passages[to].structure):
            return [*search, Action(name="build_portal")]
        is_found = state.empty_frames is not None
        return [enter] if is_found else [Action(name="explore", args={"object": structure})]


def way_to_build(facts: GameFacts, passage: Passage, state: State) -> PortalWay:
    """Return the first way whose items are held, or else the last. Where water boils away, no portal is cast."""
    ways = passage.ways[:1] if facts.dimensions[state.dimension].is_hot else passage.ways
    held = (way for way in ways if all(count_held(facts, it, state.inventory) >= n for it, n in way.needs.items()))
    return next(held, ways[-1])


def is_open(facts: GameFacts, to: Dimension, state: State) -> bool:
    """Whether the agent knows of an open portal between the Overworld and another dimension, on its way there."""
    if to == state.dimension == OVERWORLD:  # a death may have brought it back since the goal was set
        return True
    if to != OVERWORLD and state.dimension != OVERWORLD:  # it will go by the Overworld, whose places it cannot see
        return bool(state.deeds.get(f"{EnterKind.name} {to}"))
    passage = facts.passages[state.dimension if to == OVERWORLD else to]
    has_come_by_it = to == OVERWORLD and not passage.guard and f"{EnterKind.name} {state.dimension}" in state.deeds
    return has_come_by_it or passage.portal in state.places


def can_reach(facts: GameFacts, to: Dimension, state: State) -> bool:
    """Whether a plan may lead there. From the Overworld any may, but the way back takes an open portal."""
    return to == state.dimension or (
        to in facts.dimensions and (state.dimension == OVERWORLD or is_open(facts, OVERWORLD, state))
    )


def eyes_to_hold(facts: GameFacts, needs: Sequence[Objective], state: State) -> list[Objective]:
    """Return the needs of the End's portal, with as many eyes as it still takes.

    The search uses some up, and is not broken off for that while over half are left.
    """

    def still(count: int) -> int:
        held = count_held(facts, EYE, state.inventory)
        if state.empty_frames is not None:
            return state.empty_frames
        return min(count, held) if state.dimension == OVERWORLD and 2 * held > count else count

    counts = ((need.name, still(need.count) if need.name == EYE else need.count) for need in needs)
    return [Objective(name=name, count=count) for name, count in counts if count]
