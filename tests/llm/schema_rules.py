"""What hosted providers document of the schemas that they enforce, as assertions; and a check of an instance."""

import math

CORE = {"type", "properties", "required", "additionalProperties", "items", "anyOf", "enum", "const", "description"}
OPENAI_BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"}
TYPES = {"string": str, "integer": int, "number": int | float, "boolean": bool, "array": list, "object": dict}


def nodes(schema, depth=0):
    """Every schema within this one, and how many objects it lies in."""
    yield schema, depth
    for option in schema.get("anyOf", ()):
        yield from nodes(option, depth)
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from nodes(inner, depth + ("properties" in schema))


def check_strict(schema, keywords, most_properties, most_levels, most_enum_values):
    every = [node for node, _ in nodes(schema)]
    assert schema["type"] == "object" and "anyOf" not in schema
    for node in every:
        assert node.keys() <= keywords
        assert "type" in node or "anyOf" in node
        assert node.get("type") != "array" or "items" in node
        if node.get("type") == "object":
            assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
    assert sum(len(node.get("properties", ())) for node in every) <= most_properties
    assert max(depth for _, depth in nodes(schema)) <= most_levels
    assert sum(len(node.get("enum", ())) for node in every) <= most_enum_values


def check_openai(schema):
    """developers.openai.com/api/docs/guides/structured-outputs"""
    check_strict(schema, CORE | OPENAI_BOUNDS | {"pattern", "format"}, 5000, 10, 1000)


def check_azure(schema):
    """learn.microsoft.com/azure/ai-foundry/openai/how-to/structured-outputs"""
    check_strict(schema, CORE, 100, 5, 500)


def check_anthropic(schema):
    """platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules"""
    every = [node for node, _ in nodes(schema)]
    for node in every:
        assert node.keys() <= CORE | {"title", "default", "minItems", "pattern", "format"}
        assert node.get("minItems", 0) <= 1
        assert "anyOf" not in node or node.keys() <= {"anyOf", "title", "description"}
        assert node.get("type") != "object" or node["additionalProperties"] is False
    assert sum(len(node.get("properties", {}).keys() - set(node.get("required", ()))) for node in every) <= 24
    assert sum("anyOf" in node or isinstance(node.get("type"), list) for node in every) <= 16


def fits(value, schema):
    """Whether a value is an instance of a schema, by the keywords that gitm uses."""
    if "anyOf" in schema:
        return any(fits(value, option) for option in schema["anyOf"])
    if value not in schema.get("enum", [schema.get("const", value)]):
        return False
    if "type" in schema and not isinstance(value, TYPES.get(schema["type"], type(None))):
        return False
    if isinstance(value, dict):
        known = set(schema.get("required", ())) <= value.keys() <= schema["properties"].keys()
        return known and all(fits(one, schema["properties"][key]) for key, one in value.items())
    if isinstance(value, list):
        places = schema.get("prefixItems") or [schema["items"]] * len(value)
        is_sized = schema.get("minItems", 0) <= len(value) <= schema.get("maxItems", len(places))
        return is_sized and all(map(fits, value, places))
    if isinstance(value, str):
        return len(value) <= schema.get("maxLength", math.inf)
    return value is None or schema.get("minimum", -math.inf) <= value <= schema.get("maximum", math.inf)
