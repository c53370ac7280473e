from functools import partial
from typing import Annotated

import typer

from gitm.cli import options, output
from gitm.cli.groups import grouped
from gitm.cli.model_options import PartSwitches


@grouped
def mcp(
    *,
    owner: options.Owners = None,
    seed: Annotated[int, typer.Option(help="Picks the world, or the spawn on a save.")] = 0,
    place: options.PlayOptions,
    auth: options.Auth = "offline",
) -> None:
    """Let an assistant play the bot: an MCP server on standard input and output."""
    import anyio

    from gitm.interface.action_table import actions_for
    from gitm.report.replay.snapshot import first_person_png
    from gitm.runtime.playing import open_play
    from gitm.servers.mcp.server import McpServer

    settings = place.settings(None, PartSwitches(), auth, owners=owner)
    open_session = partial(open_play, settings, seed, place.inventory, tell=output.tell)
    actions = actions_for(has_owner=bool(settings.owners) or not settings.server)
    anyio.run(McpServer(open_session, actions, first_person_png, output.tell).serve_stdio)
