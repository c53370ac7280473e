"""What an assistant is told of the tools: the session's own, and one for each row of the action table."""

from typing import Annotated, Any, ClassVar, Literal

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from gitm.interface.action_table import ActionTable
from gitm.interface.actions.spec import ActionSpec
from gitm.objectives.parser import LONGEST_GOAL

WAIT_SECONDS = 50  # most clients give a call up after 60
Text = Annotated[str, Field(min_length=1, max_length=LONGEST_GOAL)]
Seconds = Annotated[float, Field(ge=0, le=3600, description="How long to wait for the end, in real seconds.")]


class Tool(BaseModel):
    """The arguments of a tool. Its docstring is what the assistant reads."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)
    name: ClassVar[str]
    is_read_only: ClassVar[bool] = True


class Observe(Tool):
    """Look around: position, time of day, health, inventory, what is in sight and what is remembered.

    Distances are in blocks. North is -z and east is +x. The picture shows what the bot has seen, in gitm's own colours.
    """

    name = "observe"
    picture: bool = Field(False, description="Also return the first-person view.")
    facing: Literal["north", "east", "south", "west"] = Field("north", description="Which way the picture looks.")


class GiveOrder(Tool):
    """Give the bot an order in plain words. It gathers and crafts whatever that takes.

    For example: "get 12 logs", "obtain diamond", "bring me 3 iron ingots", "put it in the chest", "build a house",
    "go home", "follow me", "help". Orders queue. If the status is still `queued` or `running` when the wait is over,
    the bot works on: call `status` to wait again, or `stop`.
    """

    name, is_read_only = "order", False
    text: Text
    wait_seconds: Seconds = WAIT_SECONDS


class Status(Tool):
    """Tell what the bot is doing, and what became of the latest orders and actions. It can wait for them to end."""

    name = "status"
    wait_seconds: Seconds = 0


class Stop(Tool):
    """Cancel the work under way and all that is queued."""

    name, is_read_only = "stop", False


class Plan(Tool):
    """List the steps from what the bot holds to a goal such as "iron pickaxe", in order. It does none of them.

    Each step's `method` says how its `object` is got, from which `source` or `material`, and with which `tool`.
    """

    name = "plan"
    goal: Text


class SearchKnowledge(Tool):
    """Search gitm's knowledge of Minecraft, and any imported wiki: recipes, where things are found, and mobs."""

    name = "search_knowledge"
    query: Text
    top: Annotated[int, Field(ge=1, le=20, description="How many results.")] = 5


TOOLS = {tool.name: tool for tool in (Observe, GiveOrder, Status, Stop, Plan, SearchKnowledge)}
# By action and argument, what a planner learns from its prompt and an assistant has to be told.
ARGUMENTS = {
    "mine": {
        "object": "The block, or the item that it drops. The reply repeats this name, and `change` has what was got: "
        "stone gives cobblestone, and iron_ore gives raw_iron."
    },
    "craft": {
        "object": "The item to make.",
        "count": "How many items to make, not how often to use the recipe.",
        "materials": "Held items to use first where the recipe leaves a choice, such as birch_planks. Rarely needed.",
    },
    "smelt": {
        "object": "The product, and not what goes in: iron_ingot, not raw_iron.",
        "materials": "Held items to smelt first where several give the product, such as birch_log. Rarely needed.",
        "fuel": "Held items to burn first. Other held fuel is burnt if they are not enough.",
    },
    "deliver": {
        "count": 'How many to hand over: 1 if it is left out, however many are held. "everything" ignores it.',
        "to": "An owner's name. By default the first owner.",
    },
    "store": {"count": "How many to store: all that are held if it is left out."},
    "take": {"count": "How many to take: 1 if it is left out."},
}


def list_tools(actions: ActionTable) -> list[types.Tool]:
    own = (
        types.Tool(
            name=name,
            description=" ".join((tool.__doc__ or "").split()),
            input_schema={key: value for key, value in tool.model_json_schema().items() if key != "description"},
            annotations=types.ToolAnnotations(read_only_hint=tool.is_read_only),
        )
        for name, tool in TOOLS.items()
    )
    rows = (
        types.Tool(name=name, description=spec.description(), input_schema=_schema(spec))
        for name, spec in actions.items()
    )
    return [*own, *rows]


def _schema(spec: type[ActionSpec]) -> dict[str, Any]:
    """Return the schema that a planner gets, except that `count` may be left out, and arguments are explained."""
    required = [name for name, field in spec.model_fields.items() if field.is_required()]
    schema = spec.arguments_schema()
    for name, argument in schema["properties"].items():
        if told := ARGUMENTS.get(spec.name, {}).get(name):
            argument["description"] = told
        if name == "count" and isinstance(default := spec.model_fields[name].default, int):
            argument["default"] = default
    return schema | {"required": required}
