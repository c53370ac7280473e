"""Our actions, described as MAGMA describes its tools."""

import json
from typing import Any

from gitm.agent.remote.messages import Object
from gitm.interface.action_table import ActionTable

MEANINGS = {
    "object": "The id of an item, block, mob or biome.",
    "count": "How many.",
    "materials": "A list of item ids.",
    "fuel": "A list of item ids.",
    "tool": "The id of an item.",
    "enchantment": "The id of an enchantment.",
    "ylevel": "The height of the feet.",
    "blueprint": "Block ids, as blueprint[y][z][x]. `air` is cleared, and null is left as it is.",
    "at": "A position, as [x, y, z]. For a blueprint its lowest corner, by default on the ground beside the player.",
    "mode": "How the reflexes meet monsters.",
    "text": "What to say.",
}


def tools(actions: ActionTable) -> list[Object]:
    described: list[Any] = []
    for name, spec in actions.items():
        fields = spec.model_json_schema()["properties"]
        described.append(
            {
                "name": name,
                "description": spec.description(),
                "parameters": {arg: _parameter(arg, schema) for arg, schema in fields.items()},
                "optional": [arg for arg, field in spec.model_fields.items() if not field.is_required()],
            }
        )
    return described


def _parameter(arg: str, schema: dict[str, Any]) -> dict[str, str]:
    schema = schema.get("anyOf", [{}])[0] | schema
    sentences = [
        schema.get("description") or MEANINGS.get(arg),
        "enum" in schema and f"One of {', '.join(map(str, schema['enum']))}.",
        {"minimum", "maximum"} <= schema.keys() and f"From {schema['minimum']} to {schema['maximum']}.",
        schema.get("default") and f"By default {json.dumps(schema['default'])}.",
    ]
    return {"description": " ".join(one for one in sentences if one), "type": schema.get("type", "object")}
