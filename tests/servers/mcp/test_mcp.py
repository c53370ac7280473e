"""`gitm mcp` as a process, through the SDK's own client."""

import base64
import io
import json
import os
import socket
import sys

import anyio
import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from gitm.interface.action_table import ACTIONS, actions_for
from gitm.servers.mcp.tools import ARGUMENTS, list_tools

PAPER = ("--preset", "paper", "--difficulty", "peaceful")


def talk(script, *options):
    async def run():
        server = StdioServerParameters(command=sys.executable, args=["-m", "gitm", "mcp", *options], env={**os.environ})
        with anyio.fail_after(400):
            async with Client(server) as client:
                while "still starting" in (await client.call_tool("status")).content[0].text:
                    pass
                await script(client)

    anyio.run(run)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def finish(client, tool, **arguments):
    """Call a tool, and wait for its work however slow the machine is."""
    if (report := await call(client, tool, **arguments))["status"] in ("queued", "running"):
        status = await call(client, "status", wait_seconds=300)
        return status | status["orders"][-1]
    return report


def test_an_order_gets_a_diamond_and_reports_progress_and_a_cancelled_call_stops_the_bot():
    async def script(client):
        reports = []

        async def cancel_at_once(progress, total, message):
            reports.append(message)
            scope.cancel()

        with anyio.CancelScope() as scope:
            await client.call_tool("order", {"text": "get 64 emeralds"}, progress_callback=cancel_at_once)
        assert (await call(client, "status", wait_seconds=30))["orders"][-1]["status"] == "cancelled"
        assert reports[0]

        assert (await call(client, "order", text="get 64 emeralds", wait_seconds=0))["status"] in ("queued", "running")
        await call(client, "stop")
        assert [order["status"] for order in (await call(client, "status"))["orders"][-2:]] == ["cancelled", "done"]

        report = await finish(client, "order", text="obtain diamond")
        assert (report["status"], report["inventory"]["diamond"] >= 1) == ("done", True)

    talk(script, *PAPER)


def test_single_actions_get_a_diamond_by_the_steps_that_plan_lists():
    async def script(client):
        for _ in range(60):
            if not (steps := (await call(client, "plan", goal="diamond"))["steps"]):
                break
            step = steps[0]
            if step["method"] == "gather":
                await finish(client, "explore", object=step["source"][0])
            action = {"gather": "mine"}.get(step["method"], step["method"])
            await finish(client, action, object=step.get("any_of") or step["object"], count=step["count"])
        assert (await call(client, "observe"))["inventory"].get("diamond")

    talk(script, *PAPER)


def test_the_tools_are_listed_and_look_search_and_refuse():
    async def script(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {"observe", "order", "status", "stop", "plan", "search_knowledge", "come", *ACTIONS} <= tools.keys()
        for tool in tools.values():
            jsonschema.Draft202012Validator.check_schema(tool.input_schema)
            assert tool.description
        assert "observe" in client.instructions

        pictures = []
        for facing in ("north", "south"):
            _, image = (await client.call_tool("observe", {"picture": True, "facing": facing})).content
            pictures.append(Image.open(io.BytesIO(base64.b64decode(image.data))))
        assert pictures[0].tobytes() != pictures[1].tobytes()
        assert len(pictures[0].getcolors(1 << 20)) > 100
        assert (
            "iamond" in (await call(client, "search_knowledge", query="where do I find diamonds"))["results"][0]["text"]
        )

        for tool, arguments, told in [
            ("fly", {}, "no tool called 'fly'"),
            ("order", {}, "text: Field required"),
            ("order", {"text": "x" * 5000}, "at most 1000"),
            ("plan", {"goal": "3 lasers"}, "laser"),
            ("craft", {"object": "stick", "count": -1}, "count"),
            ("craft", {"object": "stone_pickaxe"}, "you hold 0"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert (result.is_error, told in result.content[0].text) == (True, True), result.content[0].text
        assert (await call(client, "craft", object="stick", count=4))["change"] == {"oak_planks": -2, "stick": 4}

    talk(script, *PAPER, "--inventory", "oak_planks=2")


@pytest.mark.real_time(10)
def test_a_server_that_is_not_open_yet_is_named_and_tried_again_at_each_call(driver):
    async def script(client):
        for _ in range(2):
            result = await client.call_tool("observe")
            assert (result.is_error, "Open to LAN" in result.content[0].text) == (True, True)

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        talk(script, "--server", f"127.0.0.1:{closed.getsockname()[1]}")


def test_arguments_are_explained_to_an_assistant_and_not_to_a_planner():
    actions = actions_for(has_owner=True)
    schemas = {tool.name: tool.input_schema["properties"] for tool in list_tools(actions)}
    for action, arguments in ARGUMENTS.items():
        for name, told in arguments.items():
            assert schemas[action][name]["description"] == told
            assert "description" not in actions[action].arguments_schema()["properties"][name]
    assert schemas["deliver"]["count"]["default"] == 1 and "default" not in schemas["store"]["count"]
