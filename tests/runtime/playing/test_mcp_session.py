"""The MCP server over a session whose clock runs, as on a server, and which can be lost."""

import threading
from contextlib import contextmanager

import anyio
from mcp import Client

from gitm.interface.action_table import actions_for
from gitm.records.errors import DisconnectedError
from gitm.servers.mcp.server import McpServer


def talk(household, script, **how):
    """Run a script with a client, an event that cuts the connection, and one that says that the bot has left."""
    cut, left, world = threading.Event(), threading.Event(), household.scene.world

    def advance(until, advance=world.advance):
        if cut.is_set():
            cut.clear()
            raise DisconnectedError("The server stayed down.")
        advance(until)

    @contextmanager
    def open_session(*, on_reply):
        session = household.start(keeps_time=True, on_reply=on_reply, **how)
        try:
            yield session
        finally:
            session.leave()

    async def run():
        server = McpServer(open_session, actions_for(has_owner=True), None, lambda text: left.set())
        with anyio.fail_after(120):
            async with Client(server.protocol_server()) as client:
                await script(client, cut, left)
        household.session.close()

    world.advance = advance
    anyio.run(run)


def test_a_server_that_is_lost_between_calls_is_reported_once_with_the_orders_that_it_cost(household):
    async def script(client, cut, left):
        assert (await client.call_tool("order", {"text": "stay"})).structured_content["status"] == "running"
        cut.set()
        assert await anyio.to_thread.run_sync(left.wait, 30)
        lost = await client.call_tool("status")
        assert lost.is_error and "stayed down" in lost.content[0].text
        again = await client.call_tool("status")
        assert any('cancelled 1 order: "stay"' in line for line in again.structured_content["said"])

    talk(household, script)


def test_reflexes_run_between_calls(household, scene):
    async def script(client, cut, left):
        await client.call_tool("status")
        household.session.call(lambda: scene.set_food(6))
        while scene.held.get("bread") == 3:
            await anyio.sleep(0.05)
        assert (await client.call_tool("status")).structured_content["orders"] == []

    scene.world.difficulty = "normal"
    talk(household, script, inventory={"bread": 3})
