"""What the kinds of objective that are about a mob share."""

from collections.abc import Container

from gitm.game.facts import GameFacts
from gitm.objectives.kinds.kind import ObjectiveKind, Prerequisites
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State

OUT_OF_SIGHT = 100  # blocks, added to the search for a mob that is not in sight


def mob_named(phrase: VerbPhrase) -> str | None:
    """The mob, or the kind of mob, that a phrase names."""
    return phrase.among(phrase.facts.mobs, ("monster", "animal"))


class MobKind(ObjectiveKind):
    """Does something to one mob after another, each time to the one that is easiest to find."""

    takes_knowledge = True
    one_at_a_time = True

    def targets(self, facts: GameFacts, name: str) -> tuple[str, ...]:
        return tuple(mob.name for mob in facts.mobs.values() if name in (mob.name, mob.kind)) or (name,)

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return facts.mobs

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        def distance(name: str) -> float:
            haunt, sighting = facts.mobs[name].haunt, state.nearby.get(name)
            return sighting.distance if sighting else OUT_OF_SIGHT + haunt.search + facts.trek(haunt)

        mob = min(self.targets(facts, objective.name), key=distance)
        return Prerequisites([], goal.model_copy(update={"object": mob, "source": (mob,)}))

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        """Look close by first, and search far only once that has failed."""
        last = query.history[-1].feedback[-1].action if query.history else None
        if search and not (last and last.name == "explore"):
            search = [Action(name="explore", args={"object": query.goal.object, "strategy": "around"})]
        return super().rule_plan(facts, query, search)
