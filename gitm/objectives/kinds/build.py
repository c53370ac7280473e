"""Building a shape that the facts know, such as a wall or a golem."""

import json
import re
from collections import Counter
from collections.abc import Container
from functools import partial

from gitm.game.facts import GameFacts
from gitm.game.rows import ANY_BLOCK, Structure
from gitm.interface.building.library import blueprint_names
from gitm.objectives.kinds.kind import ObjectiveKind, Prerequisites, count_held
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State
from gitm.records.wording import first_few

_STRUCTURE = re.compile(
    r"\b(?:base|bridge|building|bunker|cabin|castle|farm|fort|garden|hole|home|house|hut|moat|path|pen|pit|platform"
    r"|pool|pyramid|road|roof|room|shelter|staircase|statue|tower|trap|tunnel)s?$"
)
# The players' way to shelter for a night, which they call "dig three, fill one".
_DIG_THREE = r"dig(?: a hole)?(?: straight)?(?: down)? (?:three|3)(?: blocks)?(?: straight)?(?: down| deep)?"
_FILL_ONE = (
    r"(?:fill|cover|close|seal)(?: in| up)? (?:(?:one|1)(?: block)?|the top)(?: back)?(?: up| in)?(?: with dirt)?"
)
_BURROW = re.compile(rf"{_DIG_THREE}(?: ,)?(?: and)?(?: then)? {_FILL_ONE}")


class BuildKind(ObjectiveKind):
    """Build a shape, or any shape of a kind."""

    name = "build"
    verbs = ("build", "construct", "erect", "make", "create")

    def read(self, phrase: VerbPhrase) -> Objective | None:
        builds = phrase.facts.builds
        shape = phrase.among(builds, {row.kind for row in builds.values() if row.kind})
        return phrase.objective(self.name, shape) if phrase.amount.number in (None, 1) else None  # a wall can grow

    def limit(self, verb: str, noun: str) -> str | None:
        is_structure = verb in ("", "make", "create", "craft", "dig") and _STRUCTURE.search(noun)
        if is_structure or verb in ("build", "construct", "erect"):
            return (
                f"It builds one pillar, wall, snow golem or iron golem, or a blueprint: {first_few(blueprint_names())}."
                " With --model it is attempted, but not scored."
            )
        return None

    def read_idiom(self, sentence: str) -> Objective | None:
        return Objective(name="burrow", deed=self.name) if _BURROW.fullmatch(sentence) else None

    def targets(self, facts: GameFacts, name: str) -> tuple[str, ...]:
        return tuple(shape for shape, row in facts.builds.items() if name in (shape, row.kind))

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return facts.builds

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        """Choose the shape for which the fewest blocks are lacking."""
        held = partial(count_held, facts, held=state.inventory)
        filler = max(facts.scaffolds, key=lambda item: (held(item), item == "dirt"))
        materials = {shape: _material(facts.builds[shape], filler) for shape in self.targets(facts, objective.name)}
        shape = min(materials, key=lambda one: sum(max(0, n - held(item)) for item, n in materials[one].items()))
        goal = goal.model_copy(update={"object": shape, "count": 1, "material": materials[shape]})
        info = f"The blueprint is {json.dumps(_blueprint(facts, goal))}."
        goal = goal.model_copy(
            update={"info": "A hole three blocks deep, closed overhead." if facts.builds[shape].sunken else info}
        )
        return Prerequisites([Objective(name=item, count=n) for item, n in goal.material.items()], goal)

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        if facts.builds[query.goal.object].sunken:
            return [Action(name="burrow")]
        return [Action.model_validate({"name": "build", "args": {"blueprint": _blueprint(facts, query.goal)}})]


def _material(shape: Structure, filler: str) -> dict[str, int]:
    cells = [filler if name == ANY_BLOCK else name for layer in shape.layers for name in layer if name]
    return {} if shape.sunken else dict(Counter(cells))


def _blueprint(facts: GameFacts, goal: Goal) -> list[list[list[str | None]]]:
    filler, layers = next(iter(goal.material), None), facts.builds[goal.object].layers
    return [[[filler if name == ANY_BLOCK else name or None for name in row]] for row in layers]
