"""Handing items to an owner."""

import re

from gitm.game.facts import GameFacts
from gitm.interface.actions.deliver import NOT_TAKEN
from gitm.interface.skills.meeting import OFFLINE, OUT_OF_SIGHT
from gitm.objectives.kinds.kind import Complement, last_failure
from gitm.objectives.kinds.transfer import TransferKind
from gitm.objectives.nouns import Context
from gitm.records.plans import Action, Query

_CARRYING = ("take", "drop", "throw", "get", "fetch", "return")  # these are gifts only with "to me"
_FROM_A_CHEST = re.compile(r" (?:from|out of) (?:the|a|my|our|your|this|that) chests?\b")


class GiveKind(TransferKind):
    """Have an owner pick up `count` of an item that the agent threw."""

    name, action, hint = "give", "deliver", "The deliver action finds the owner and hands it over."
    needs_owner = True
    verbs = ("give", "gimme", "gift", "bring", "fetch me", "deliver", "hand", "hand over", "pass", "toss", "throw me")
    limits = dict.fromkeys(verbs, 'It hands items to an --owner, as in "bring me 3 logs".')

    def complement(self, context: Context, verb: str, rest: str) -> Complement | None:
        """Take whom it is for out of "give Alex 2 sticks" and "take 2 sticks to me"."""
        if verb not in (*self.verbs, *_CARRYING):
            return None
        whom, rest = context.anyone, _FROM_A_CHEST.sub("", rest)
        if said := re.fullmatch(rf"(?P<what>.+?)(?: back| over)? to (?P<whom>{whom})", rest):
            return Complement("give", said["what"], context.player(said["whom"]))
        if verb in _CARRYING:
            return None
        said = re.fullmatch(rf"(?:(?P<whom>{whom}) )?(?:back )?(?P<what>.+?)(?: back| over)?(?: here)?", rest)
        return said and Complement("give", said["what"], context.player(said["whom"] or "me"))

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        goal = query.goal
        to = {"to": goal.player} if goal.player else {}
        return [Action(name=self.action, args={"object": goal.object, "count": goal.count, **to})]

    def dead_end(self, query: Query) -> str | None:
        if away := last_failure(query, OFFLINE, OUT_OF_SIGHT):
            return f"{away} The items are kept."
        return last_failure(query, NOT_TAKEN, "nothing is held")
