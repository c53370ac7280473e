"""Enchanting an item."""

from gitm.game import experience
from gitm.game.facts import GameFacts
from gitm.game.rows import EXPERIENCE
from gitm.objectives.kinds.kind import ObjectiveKind, Prerequisites
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State

FIRST_OFFER = 2  # the level that the cheapest offer of a table with no bookshelves may take
TABLE = "enchanting_table"


class EnchantKind(ObjectiveKind):
    """Put any enchantment on `count` of an item."""

    name, action, hint = "enchant", "enchant", "The enchant action does it."
    one_at_a_time = True
    takes_knowledge = True
    verbs = ("enchant",)
    limits = dict.fromkeys(verbs, 'It enchants gear with whatever enchantment the table offers: "enchant a bow".')

    def read(self, phrase: VerbPhrase) -> Objective | None:
        return super().read(phrase) if phrase.row and phrase.row.enchantability else None

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        needs = [Objective(name=objective.name, count=objective.count)]  # those that are done are still held
        if TABLE not in state.stations:
            if TABLE in state.remembered and TABLE not in state.inventory:
                goal = goal.model_copy(update={"source": (TABLE,)})
            else:
                needs.append(Objective(name=TABLE))
        points = goal.count * experience.points_for(FIRST_OFFER)
        fee = Objective(name="lapis_lazuli", count=goal.count), Objective(name=EXPERIENCE, count=points)
        return Prerequisites([*needs, *fee], goal)

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        if not query.goal.source:
            return super().rule_plan(facts, query, search)
        go_back = Action(name="approach", args={"object": TABLE})
        return [*search, go_back, Action(name="enchant", args={"object": query.goal.object})]
