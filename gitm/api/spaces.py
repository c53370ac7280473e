"""The environment's spaces."""

import json
import string
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from gymnasium.error import CustomSpaceError
from gymnasium.vector.utils import create_shared_memory

from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.interface.action_table import ActionTable
from gitm.records.plans import Action, State
from gitm.tasks.task import LONGEST_TEXT
from gitm.world.commands import BORDER
from gitm.world.volume import RANGE

CHARACTERS = string.digits + string.ascii_letters + string.punctuation + " "
MOST = 1_000_000  # of an item
UNSEEN = 2 * RANGE


class TextSpace(spaces.Text):
    """Text that keeps out of shared memory, from which AsyncVectorEnv reads a Text only once, before it is written."""

    def __init__(self) -> None:
        super().__init__(LONGEST_TEXT, min_length=0, charset=CHARACTERS)


@create_shared_memory.register(TextSpace)
def _refuse_to_share(space: TextSpace, *args: Any, **kwargs: Any) -> Any:
    raise CustomSpaceError("The text of an observation cannot go through shared memory.")


def read_action(given: object) -> Action | None:
    """Check an action from a program. NumPy's numbers and arrays count as Python's."""
    if isinstance(given, Action):
        return given
    try:
        return Action.model_validate_json(json.dumps(given, default=lambda value: value.tolist()))
    except (AttributeError, TypeError, ValueError):
        return None


class ActionSpace(Space[dict[str, Any]]):
    """`{"name": ..., "args": {...}}`, with the name of an action. Wrong arguments make it fail, with the cause."""

    def __init__(self, actions: ActionTable, objects: Sequence[str]) -> None:
        super().__init__()
        self.schemas = {name: spec.model_json_schema() for name, spec in actions.items()}
        self._objects = list(objects)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> dict[str, Any]:
        name = self._any(list(self.schemas))
        schema = self.schemas[name]
        return {
            "name": name,
            "args": {arg: self._value(schema["properties"][arg]) for arg in schema.get("required", ())},
        }

    def contains(self, x: Any) -> bool:
        return (action := read_action(x)) is not None and action.name in self.schemas

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ActionSpace) and other.schemas == self.schemas

    def __repr__(self) -> str:
        return f"ActionSpace({', '.join(self.schemas)})"

    def _any(self, choices: Sequence[Any]) -> Any:
        return choices[int(self.np_random.integers(len(choices)))]

    def _value(self, schema: Mapping[str, Any]) -> Any:
        schema = schema.get("anyOf", [schema])[0]
        if "prefixItems" in schema:
            return [self._value(item) for item in schema["prefixItems"]]
        if schema.get("type") == "array":
            return [self._value(schema.get("items", {}))]
        if schema.get("type") == "boolean":
            return bool(self.np_random.integers(2))
        if schema.get("type") in ("integer", "number"):
            low = int(schema.get("minimum", min(1, schema.get("maximum", 1))))
            return int(self.np_random.integers(low, int(schema.get("maximum", low)), endpoint=True))
        return self._any(schema.get("enum", self._objects))


class Observer:
    """Turns the agent's state into observations, and describes their space."""

    def __init__(self, facts: GameFacts) -> None:
        self.items, self.biomes = list(facts.items), ["other", *facts.biomes]
        self.sights = list(dict.fromkeys([*facts.source_of, *facts.mobs]))
        self._facts = facts
        self.space = spaces.Dict(
            {
                "instruction": TextSpace(),
                "feedback": TextSpace(),
                "ok": spaces.Discrete(2),
                "inventory": spaces.Box(0, MOST, (len(self.items),), np.int32),
                "nearby": spaces.Box(0, UNSEEN, (len(self.sights),), np.int32),
                "position": spaces.Box(-BORDER, BORDER, (3,), np.int32),
                "health": spaces.Box(0, timing.FULL_HEALTH, (1,), np.float32),
                "food": spaces.Discrete(timing.FULL_FOOD + 1),
                "time_of_day": spaces.Box(0, timing.DAY, (1,), np.int32),
                "biome": spaces.Discrete(len(self.biomes)),
                "underground": spaces.Discrete(2),
            }
        )

    def observe(self, state: State, instruction: str, feedback: str, ok: bool) -> dict[str, Any]:
        seen = state.nearby | state.threats
        distances = [seen[name].distance if name in seen else UNSEEN for name in self.sights]
        return {
            "instruction": _plain(instruction),
            "feedback": _plain(feedback),
            "ok": np.int64(ok),
            "inventory": np.array([min(state.inventory.get(item, 0), MOST) for item in self.items], np.int32),
            "nearby": np.array(distances, np.int32).clip(0, UNSEEN),
            "position": np.array(state.position, np.int32),
            "health": np.array([state.health], np.float32).clip(0, timing.FULL_HEALTH),
            "food": np.int64(state.food),
            "time_of_day": np.array([state.time_of_day], np.int32),
            "biome": np.int64(self.biomes.index(self._facts.biome_kind(state.biome) or "other")),
            "underground": np.int64(state.underground),
        }


def _plain(text: str) -> str:
    return "".join(char if char in CHARACTERS else "?" for char in text[:LONGEST_TEXT])
