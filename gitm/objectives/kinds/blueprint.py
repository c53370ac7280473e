"""One stage of the blueprint that the agent has been given."""

from collections.abc import Container

from gitm.game.facts import GameFacts
from gitm.objectives.kinds.kind import ObjectiveKind
from gitm.records.plans import Action, Query


class BlueprintKind(ObjectiveKind):
    """Do the stage that `name` gives, such as "stage 2". Only a goal source with a blueprint asks for one."""

    name, caption = "blueprint", "build {target}"
    shows_progress, ends_with_plan = False, True

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return ()

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        return [Action(name="build", args={"stage": query.goal.object.removeprefix("stage ")})]
