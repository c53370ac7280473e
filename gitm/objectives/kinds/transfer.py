"""What the kinds of objective that hand items over share."""

import re
from collections.abc import Container
from dataclasses import replace

from gitm.game.facts import GameFacts
from gitm.objectives.kinds.kind import ObjectiveKind, Observed, Prerequisites, count_held, for_its_player
from gitm.objectives.nouns import VerbPhrase, drop_of
from gitm.records.plans import Goal, Objective, State
from gitm.world.favours import EVERYTHING

_EVERYTHING = re.compile(
    r"(?:everything|all)(?: (?:that )?(?:you (?:have|hold|carry|got|have got)|you've got|you're carrying))?"
    r"|(?:all (?:of )?(?:your |the )?)?(?:stuff|things|items|inventory|loot)|it all"
)
_ALL = re.compile(r"all (?:of )?(?:your |the )?")


class TransferKind(ObjectiveKind):
    """Part with `count` of an item, which is got first if need be, or with "everything" that is held and not worn."""

    gathers_first = True

    def read(self, phrase: VerbPhrase) -> Objective | None:
        """Without a number, as in "the logs", it is all that are held, and at least one."""
        if phrase.context.is_task:
            return None
        is_open = phrase.amount.number is None and not phrase.amount.in_stacks
        if is_open and _EVERYTHING.fullmatch(phrase.noun):
            return Objective(name=EVERYTHING, deed=self.name)
        if is_all := is_open and (said := _ALL.match(phrase.noun)):
            phrase = replace(phrase, noun=phrase.noun[said.end() :])
        if not ((name := phrase.item) and (row := phrase.row)) or row.token:
            return None
        is_literal = phrase.noun == name or name in phrase.facts.dropped_by
        objective = phrase.objective(self.name, name if is_literal else drop_of(phrase.facts, name))
        return objective and objective.model_copy(update={"all_held": bool(is_all or (is_open and row.stack > 1))})

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return {*facts.items, EVERYTHING}

    def at_start(self, facts: GameFacts, objective: Objective, seen: Observed) -> Objective:
        held = count_held(facts, objective.name, seen.holdings) if objective.all_held else 0
        exact = objective.model_copy(update={"count": max(objective.count, held), "all_held": False})
        return super().at_start(facts, exact, seen)

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        goal = for_its_player(objective, goal)
        if objective.name != EVERYTHING:
            return Prerequisites([Objective(name=objective.name, count=goal.count)], goal)
        if not any(not facts.items[item].token for item in state.inventory):
            return Prerequisites([], None, "Nothing is held.")
        return Prerequisites([], goal)
