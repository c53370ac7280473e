"""Finding a mob, a biome or a structure."""

import re
from collections.abc import Container
from dataclasses import replace

from gitm.game.dimensions.end_portal import EYE, STRONGHOLD
from gitm.game.dimensions.structure_signs import EYES_TO_THROW, STRUCTURE_SIGNS
from gitm.game.facts import GameFacts
from gitm.objectives.kinds.kind import Observed, Prerequisites, count_held, pickaxe_to_tunnel
from gitm.objectives.kinds.mobs import MobKind, mob_named
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State

SEARCHING = ("find", "locate", "look for", "search for", "seek", "seek out", "track down", "discover")
_PLACES = r"\b(?:village|temple|mineshaft|dungeon|monument|mansion|shipwreck|cave|ravine)s?$"


class FindKind(MobKind):
    """Walk up to a mob, or into a biome or a structure."""

    name, action, hint = "find", "approach", "Explore for it. Walk into a biome from another; approach a mob."
    verbs = (*SEARCHING, "go to", "walk to", "travel to", "head to", "visit", "reach", "approach")

    def read(self, phrase: VerbPhrase) -> Objective | None:
        structure = replace(phrase, noun=phrase.noun.removeprefix("nether ")).among(STRUCTURE_SIGNS)
        if place := structure or phrase.among(phrase.facts.biomes):  # one forest could be entered twice
            return phrase.objective(self.name, place) if phrase.amount.number in (None, 1) else None
        return phrase.objective(self.name, mob_named(phrase))

    def limit(self, verb: str, noun: str) -> str | None:
        is_structure = verb in self.verbs and re.search(_PLACES, noun)
        return "It finds biomes, mobs, items, a fortress and a stronghold." if is_structure else None

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return {*facts.mobs, *facts.biomes, *STRUCTURE_SIGNS}

    def progress(self, facts: GameFacts, name: str, seen: Observed) -> int:
        return seen.deeds.get(f"enter {name}", 0) if name in STRUCTURE_SIGNS else super().progress(facts, name, seen)

    def at_start(self, facts: GameFacts, objective: Objective, seen: Observed) -> Objective:
        """The world counts a structure only once, so one that was found stays so."""
        return objective if objective.name in STRUCTURE_SIGNS else super().at_start(facts, objective, seen)

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        if objective.name in facts.biomes:
            return Prerequisites([], goal)
        if signs := STRUCTURE_SIGNS.get(objective.name):
            needs = _for_a_stronghold(facts, state) if objective.name == STRONGHOLD else []
            info = f"Explore for {signs[-1]}, which is inside it, and approach that."
            return Prerequisites(needs, goal.model_copy(update={"source": signs, "info": info}))
        return super().prerequisites(facts, objective, goal, state)

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        if signs := STRUCTURE_SIGNS.get(name := query.goal.object):
            return [Action(name=action, args={"object": signs[-1]}) for action in ("explore", self.action)]
        if name not in facts.biomes:
            return super().rule_plan(facts, query, search)
        enter = Action(name="explore", args={"object": name})
        leave = Action(name="explore", args={"object": "forest" if name == "plains" else "plains"})
        return [leave, enter] if facts.biome_kind(query.state.biome) == name else [enter]

    def dead_end(self, query: Query) -> str | None:
        ends = [turn.feedback[-1] for turn in query.history[-2:]]
        if query.goal.object in STRUCTURE_SIGNS and len(ends) == 2 and all(end.ok for end in ends):
            return f"It has come to the {query.goal.object}, but a server does not tell when one is entered."
        return None


def _for_a_stronghold(facts: GameFacts, state: State) -> list[Objective]:
    """Return a pickaxe if none will tunnel, and eyes to throw if none is left and none has shown the way."""
    needs = pickaxe_to_tunnel(facts, state)
    has_a_lead = count_held(facts, EYE, state.inventory) or STRONGHOLD in state.places
    return needs if has_a_lead else [*needs, Objective(name=EYE, count=EYES_TO_THROW)]
