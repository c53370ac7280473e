"""Rewrites a reply's JSON schema into the subset that a hosted provider enforces."""

from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]

NULL: Schema = {"type": "null"}
TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
STRUCTURE = frozenset(
    {"type", "properties", "required", "additionalProperties", "items", "anyOf", "enum", "const", "description"}
    | {"$defs", "$ref"}
)
BOUNDS = frozenset({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems"})


def strict_schema(schema: Schema, *, keeps_bounds: bool) -> Schema:
    """Return the schema for OpenAI's strict mode, in which an optional property is required and may be null."""
    supported = STRUCTURE | BOUNDS if keeps_bounds else STRUCTURE

    def strict(node: Schema) -> Schema:
        node = _typed(_simplified(node))
        if "properties" in node:
            required = node.get("required", ())
            properties = {key: one if key in required else _nullable(one) for key, one in node["properties"].items()}
            node |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return _only(supported, node)

    return _rewritten(schema, strict)


def anthropic_schema(schema: Schema) -> Schema:
    """Return the schema with few optional properties and unions, which Anthropic counts. Its SDK does the rest."""

    def lean(node: Schema) -> Schema:
        node = _simplified(node)
        if "properties" in node:
            required = node.get("required", ())
            node["properties"] = {
                key: one if key in required else _not_null(one) for key, one in node["properties"].items()
            }
        return node

    return _rewritten(schema, lean)


def _rewritten(schema: Schema, rewrite: Callable[[Schema], Schema]) -> Schema:
    """Rewrite a copy of every schema within this one, the innermost first."""
    node = dict(schema)
    for key in node.keys() & {"properties", "$defs"}:
        node[key] = {name: _rewritten(one, rewrite) for name, one in node[key].items()}
    for key in node.keys() & {"anyOf", "prefixItems"}:
        node[key] = [_rewritten(one, rewrite) for one in node[key]]
    if isinstance(node.get("items"), dict):
        node["items"] = _rewritten(node["items"], rewrite)
    return rewrite(node)


def _simplified(node: Schema) -> Schema:
    """Turn a tuple into a list, which is all that the providers know, and shorten a union."""
    if isinstance(node.get("const"), list):
        node |= {"type": "array", "prefixItems": [_typed({"const": value}) for value in node.pop("const")]}
    if (places := node.pop("prefixItems", None)) is not None:
        node = {"minItems": len(places), "maxItems": len(places)} | node | {"items": _union(places or [NULL])}
    if options := node.pop("anyOf", None):
        node = _union(options) | node
    return node


def _typed(node: Schema) -> Schema:
    """Add the type of a constant or an enumeration, which strict mode demands."""
    if not (values := [node["const"]] if "const" in node else node.get("enum")):
        return node
    types = list(dict.fromkeys(TYPES[type(value)] for value in values))
    return {"type": types[0] if len(types) == 1 else types} | node


def _union(options: list[Schema]) -> Schema:
    """Join schemas. Objects that differ only in the constant of their first property, as actions do, become one."""
    kept: list[Schema] = []
    for option in options:
        for at, earlier in enumerate(kept):
            if merged := earlier if earlier == option else _merged(earlier, option):
                kept[at] = merged
                break
        else:
            kept.append(option)
    return kept[0] if len(kept) == 1 else {"anyOf": kept}


def _merged(a: Schema, b: Schema) -> Schema | None:
    """The one object that takes what either takes, if they differ only in the words that their first property takes."""
    if not (a.get("properties") and b.get("properties")):
        return None
    key = next(iter(a["properties"]))
    words = [_words(one["properties"].get(key, {})) for one in (a, b)]
    first = {key: {"type": "string", "enum": list(dict.fromkeys(words[0] + words[1]))}}
    merged, other = (one | {"properties": one["properties"] | first} for one in (a, b))
    return merged if all(words) and merged == other else None


def _words(schema: Schema) -> list[str]:
    values = [schema["const"]] if "const" in schema else schema.get("enum", [])
    return values if all(isinstance(value, str) for value in values) else []


def _nullable(schema: Schema) -> Schema:
    options = schema.get("anyOf", [schema])
    return schema if NULL in options else {"anyOf": [*options, NULL]}


def _not_null(schema: Schema) -> Schema:
    if not (options := [option for option in schema.get("anyOf", ()) if option != NULL]):
        return schema
    return _union(options) | {key: value for key, value in schema.items() if key != "anyOf"}


def _only(supported: frozenset[str], node: Schema) -> Schema:
    """Move every other keyword into the description, where the model can still read it."""
    notes = [f"{key}: {value}" for key, value in node.items() if key not in supported and key != "title"]
    description = ", ".join(filter(None, [node.get("description"), *notes]))
    return {key: node[key] for key in node if key in supported} | ({"description": description} if description else {})
