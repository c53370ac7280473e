"""Coming to an owner, following them and guarding them."""

import re
from collections.abc import Container
from typing import ClassVar

from gitm.game.facts import GameFacts
from gitm.interface.skills.meeting import OFFLINE, OUT_OF_SIGHT
from gitm.objectives.amounts import leading_amount
from gitm.objectives.inventory import MOST
from gitm.objectives.kinds.kind import Complement, ObjectiveKind, Prerequisites, for_its_player, last_failure
from gitm.objectives.nouns import Context, VerbPhrase
from gitm.records.errors import InputError
from gitm.records.plans import Action, Goal, Objective, Query, State

OWNER, SECOND = "owner", "second"
ROUND = 600  # seconds of one plan, where no time is given
_SECONDS = {"sec": 1, "second": 1, "min": 60, "minute": 60, "hour": 3600}


class CompanyKind(ObjectiveKind):
    """Be near an owner."""

    needs_owner = True
    is_fight = True  # so that no errand leads away

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return (OWNER, SECOND)

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        return Prerequisites([], for_its_player(objective, goal))

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        return [Action(name=self.action, args={"to": query.goal.player} if query.goal.player else {})]

    def dead_end(self, query: Query) -> str | None:
        return last_failure(query, OFFLINE, OUT_OF_SIGHT)


class ComeKind(CompanyKind):
    """Stand within a few blocks of an owner, in sight of them."""

    name, action, hint = "come", "come", "The come action does it."
    verbs = ("come",)
    limits = dict.fromkeys(verbs, 'It comes to an --owner, or to a position: "come here", "come to 100 64 -20".')
    caption = "come to the owner"

    def complement(self, context: Context, verb: str, rest: str) -> Complement | None:
        whom = rf"(?P<whom>{context.anyone})"
        said = None
        if verb in ("come", "return"):
            said = re.fullmatch(rf"(?:(?:back|over|on) ?)*(?:here|to {whom})?", rest)
        elif verb == "come to":
            said = re.fullmatch(rf"{whom}?", rest)
        elif verb in ("go to", "walk to", "run to", "get to", "find"):
            said = re.fullmatch(whom, rest)
        return said and Complement("come", "", context.player(said["whom"] or "me"))

    def read(self, phrase: VerbPhrase) -> Objective | None:
        return None if phrase.context.is_task or phrase.noun else Objective(name=OWNER, deed=self.name)


class FollowKind(CompanyKind):
    """Keep near an owner for `count` seconds; or under the name "owner", without end."""

    name, action, hint = "follow", "follow", "The follow action does it."
    verbs: ClassVar[tuple[str, ...]] = ("follow",)
    limits = dict.fromkeys(verbs, 'It follows an --owner: "follow me", "follow me for 2 minutes".')
    caption = "{verb} the owner"
    shows_progress = False
    seconds_each = 1

    def complement(self, context: Context, verb: str, rest: str) -> Complement | None:
        whom = rf"(?P<whom>{context.anyone})"
        if self.name == "follow" and verb in ("come", "stay"):
            said = re.fullmatch(rf"(?:with|near|close to) {whom}(?P<time> for .+)?", rest)
        else:
            said = re.fullmatch(rf"{whom}? ?(?:around ?)?(?P<time>for .+)?", rest) if verb in self.verbs else None
        return said and Complement(self.verbs[0], (said["time"] or "").strip(), context.player(said["whom"] or "me"))

    def read(self, phrase: VerbPhrase) -> Objective | None:
        if phrase.context.is_task or phrase.amount.number is not None:
            return None
        if not phrase.noun:
            return Objective(name=OWNER, deed=self.name)
        amount, unit = leading_amount(phrase.noun.removeprefix("for "))
        if not (amount.number and (each := _SECONDS.get(unit.removesuffix("s")))):
            return None
        if amount.number * each > MOST:
            raise InputError(f'Give at most {MOST // 60} minutes. With no time, it goes on until you say "stop".')
        return Objective(name=SECOND, count=int(amount.number * each), deed=self.name)

    def is_endless(self, objective: Objective) -> bool:
        return objective.name == OWNER

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        (action,), goal = super().rule_plan(facts, query, search), query.goal
        return [
            Action(name=self.action, args={"seconds": ROUND if goal.object == OWNER else goal.count, **action.args})
        ]


class GuardKind(FollowKind):
    """Keep near an owner as in following, and fight the monsters around them."""

    name, action, hint = "guard", "guard", "The guard action does it."
    verbs = ("guard", "protect", "defend")
    limits = dict.fromkeys(verbs, 'It guards an --owner: "guard me", "guard me for 5 minutes".')
