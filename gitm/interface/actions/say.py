"""Speaking in the chat."""

from typing import Annotated

from pydantic import Field

from gitm.interface.actions.spec import Spec
from gitm.interface.player import ActionError, Player
from gitm.world import primitives
from gitm.world.scheduler import Routine


class Say(Spec):
    """Say one line in the chat."""

    name = "say"
    text: Annotated[str, Field(max_length=1000)]

    def run(self, player: Player) -> Routine[str]:
        line = primitives.Say(self.text)
        if not line.text:
            raise ActionError("there is nothing to say")
        if not (outcome := (yield from player.do(line))):
            raise ActionError(outcome.reason)
        return "said it"
