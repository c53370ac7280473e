"""An action is a class: its name, its docstring and its fields are what the planner is shown."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from gitm.game import digging, names
from gitm.interface.player import ActionError, Player
from gitm.world.scheduler import Routine


def _resolve(text: str, info: ValidationInfo) -> str:
    assert info.context is not None
    return names.resolve(info.context, text, blocks=True)


Name = Annotated[str, Field(max_length=80), AfterValidator(_resolve)]
Count = Annotated[int, Field(ge=1, le=2304)]


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore")
    name: ClassVar[str]

    @property
    def longest(self) -> int:
        """The game seconds after which it is broken off."""
        return 900

    def run(self, player: Player) -> Routine[str]:
        """Carry the action out and say what came of it, or raise ActionError."""
        raise NotImplementedError


def held_item(player: Player, name: str) -> str:
    for item in player.facts.members(name):
        if player.count([item]):
            return item
    raise ActionError(f"no {name} is held")


def require_pickaxe(player: Player) -> None:
    if not digging.tunnelling_uses(player.facts, player.status.uses):
        raise ActionError("no pickaxe is held that has the wear left to dig through rock")
