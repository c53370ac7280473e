"""Eating."""

from gitm.game.facts import GameFacts
from gitm.game.timing import DAY, FULL_FOOD, TICKS_PER_SECOND
from gitm.objectives.kinds.kind import ObjectiveKind, Prerequisites
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State


class EatKind(ObjectiveKind):
    """Eat `count` of a food. The game lets only a hungry player eat."""

    name, action, hint = "eat", "eat", "Eat it. If that fails for want of hunger, exercise first."
    verbs = ("eat", "consume")
    seconds_each = DAY // TICKS_PER_SECOND
    one_at_a_time = True

    def read(self, phrase: VerbPhrase) -> Objective | None:
        if phrase.noun in ("", "something", "anything"):
            return phrase.objective(self.name, "food")
        return super().read(phrase) if phrase.row and phrase.row.food else None

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        if state.peaceful and _is_too_full(objective.name, state):
            return Prerequisites([], None, "Only a hungry player can eat, and nobody gets hungry on peaceful.")
        meals = Objective(name=objective.name, count=goal.count)
        return Prerequisites([meals], goal.model_copy(update={"material": {meals.name: meals.count}}))

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        eat = Action(name="eat", args={"object": query.goal.object})
        return [Action(name="exercise"), eat] if _is_too_full(query.goal.object, query.state) else [eat]


def _is_too_full(food: str, state: State) -> bool:
    return state.food >= FULL_FOOD and not food.endswith("golden_apple")
