"""An action is a class: its name, its docstring and its fields are what the planner is shown."""

from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from gitm.game import names
from gitm.game.palette import HEIGHT, MIN_Y
from gitm.interface.player import ActionError, Player
from gitm.llm.exchange import object_schema
from gitm.world.scheduler import Routine


def _resolve(text: str, info: ValidationInfo) -> str:
    assert info.context is not None
    return names.resolve(info.context, text, blocks=True)


Name = Annotated[str, Field(max_length=80), AfterValidator(_resolve)]
Height = Annotated[int, Field(ge=MIN_Y, lt=MIN_Y + HEIGHT)]
Count = Annotated[int, Field(ge=1, le=2304)]


class ActionSpec(BaseModel):
    """The base of every action."""

    model_config = ConfigDict(frozen=True, extra="ignore")
    name: ClassVar[str]
    needs_team: ClassVar[bool] = False
    is_mining: ClassVar[bool] = False  # and so denied to a teammate who may not mine

    @property
    def longest(self) -> int:
        """The game seconds after which it is broken off."""
        return 900

    @classmethod
    def description(cls) -> str:
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def arguments_schema(cls) -> dict[str, Any]:
        """Return the JSON schema of its arguments."""
        schema = cls.model_json_schema()
        return object_schema(schema["properties"], schema.get("required", []))

    def run(self, player: Player) -> Routine[str]:
        """Carry the action out and say what came of it, or raise ActionError."""
        raise NotImplementedError


def held_item(player: Player, name: str) -> str:
    for item in player.facts.members(name):
        if item in player.status.inventory:
            return item
    raise ActionError(f"no {name} is held")
