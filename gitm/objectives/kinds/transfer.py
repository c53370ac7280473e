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
_WHICH = re.compile(r"(?P<all>all (?:of )?(?:the )?)?(?P<own>your )?")


class TransferKind(ObjectiveKind):
    """Part with `count` of an item, which is got first if need be, or with "everything" that is held and not worn."""

    gathers_first = True

    def read(self, phrase: VerbPhrase) -> Objective | None:
        """Without a number, as in "the logs", it is all that are held, and at least one. "Your logs" are never got."""
        if phrase.context.is_task:
            return None
        is_open = phrase.amount.number is None and not phrase.amount.in_stacks
        if is_open and _EVERYTHING.fullmatch(phrase.noun):
            return Objective(name=EVERYTHING, deed=self.name)
        said = _WHICH.match(phrase.noun)
        if not said or (said["all"] and not is_open):
            return None
        phrase, is_own = replace(phrase, noun=phrase.noun[said.end() :]), bool(said["own"]) or phrase.amount.is_own
        if not ((name := phrase.item) and (row := phrase.row)) or row.token:
            return None
        is_literal = phrase.noun == name or name in phrase.facts.dropped_by
        objective = phrase.objective(self.name, name if is_literal else drop_of(phrase.facts, name))
        all_held = is_open and bool(said["all"] or is_own or row.stack > 1)
        return objective and objective.model_copy(update={"all_held": all_held, "only_held": is_own})

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return {*facts.items, EVERYTHING}

    def at_start(self, facts: GameFacts, objective: Objective, seen: Observed) -> Objective:
        held = count_held(facts, objective.name, seen.holdings) if objective.all_held else 0
        exact = objective.model_copy(update={"count": max(objective.count, held), "all_held": False})
        return super().at_start(facts, exact, seen)

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        goal = for_its_player(objective, goal)
        if objective.only_held and (held := count_held(facts, objective.name, state.holdings)) < goal.count:
            return Prerequisites([], None, f"It holds {f'only {held}' if held else 'no'} {objective.name}.")
        if objective.name != EVERYTHING:
            return Prerequisites([Objective(name=objective.name, count=goal.count)], goal)
        if not any(not facts.items[item].token for item in state.inventory):
            return Prerequisites([], None, "Nothing is held.")
        return Prerequisites([], goal)
