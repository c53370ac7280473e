"""A request in free text, which only a model can plan and only a judge can score."""

from gitm.game.facts import GameFacts
from gitm.objectives.kinds.kind import ObjectiveKind
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import FREE, Action, Objective, Query


class FreeKind(ObjectiveKind):
    """Do what the text in `name` says."""

    name = FREE
    shows_progress, ends_with_plan = False, True
    verbs = (
        *("activate", "beat", "breed", "brew", "burn", "carve", "clear", "climb", "close"),
        *("destroy", "dig down", "drink", "drop", "explore", "feed", "flatten", "fly", "get rid of"),
        *("heal", "hide", "jump", "lead", "light", "open", "put", "repair", "return", "ride", "sail", "say"),
        *("sell", "shear", "shoot", "stay", "stop", "swim", "take", "tame", "throw", "trade", "use", "wait"),
    )
    limits = dict.fromkeys(verbs, "With --model it is attempted, but not scored.")

    def read(self, phrase: VerbPhrase) -> Objective | None:
        """The world can check none of these verbs. They are listed so that a user is told just that."""
        return None

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        return []
