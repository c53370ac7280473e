"""Speaking in the chat."""

from typing import Annotated

from pydantic import Field

from gitm.interface.actions.spec import ActionSpec
from gitm.interface.player import ActionError, Player
from gitm.world.scheduler import Routine


class SayAction(ActionSpec):
    """Say a line in the chat."""

    name = "say"
    text: Annotated[str, Field(max_length=1000)]

    def run(self, player: Player) -> Routine[str]:
        if not (outcome := (yield from player.say(self.text))):
            raise ActionError(outcome.reason)
        return "said it"
