"""The baseline that answers at random."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from gitm.llm.exchange import Answer, Question, compact

SPAN = 64  # numbers stay this near to zero where the schema allows, as a player's do
MOST_EXTRA_ITEMS = 4  # of a list, above the least that its schema takes


class RandomBaseline:
    """Answers with a random instance of the reply schema, whatever the prompt. A free string is one of `names`."""

    def __init__(self, names: Sequence[str], seed: str) -> None:
        self._names, self._random = names, Random(seed)

    def answer(self, question: Question) -> Answer:
        return Answer(text=compact(self._draw(question.reply_schema)))

    def _draw(self, schema: dict[str, Any]) -> object:
        random = self._random
        if "const" in schema:
            return schema["const"]
        if "enum" in schema:
            return random.choice(schema["enum"])
        if "anyOf" in schema:
            return self._draw(random.choice(schema["anyOf"]))
        match schema.get("type"):
            case "object":
                required, properties = schema.get("required", ()), schema.get("properties", {})
                return {key: self._draw(one) for key, one in properties.items() if key in required or self._coin()}
            case "array" if "prefixItems" in schema:
                return [self._draw(one) for one in schema["prefixItems"]]
            case "array":
                least = schema.get("minItems", 0)
                most = min(schema.get("maxItems", math.inf), least + MOST_EXTRA_ITEMS)
                return [self._draw(schema.get("items", {})) for _ in range(random.randint(least, most))]
            case "integer":
                least, most = _range(schema)
                return random.randint(math.ceil(least), math.floor(most))
            case "number":
                return random.uniform(*_range(schema))
            case "boolean":
                return self._coin()
            case "null":
                return None
        fitting = [name for name in self._names if len(name) <= schema.get("maxLength", math.inf)]
        return random.choice(fitting or [""])

    def _coin(self) -> bool:
        return self._random.random() < 0.5


def _range(schema: dict[str, Any]) -> tuple[float, float]:
    """The part of a number's range that is nearest to zero."""
    least = schema.get("minimum", math.nextafter(schema.get("exclusiveMinimum", -math.inf), math.inf))
    most = schema.get("maximum", math.nextafter(schema.get("exclusiveMaximum", math.inf), -math.inf))
    return max(least, min(-SPAN, most)), min(most, max(SPAN, least))
