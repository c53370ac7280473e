"""Answers an MCP client's calls from a play session."""

import base64
import itertools
import json
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Protocol, TypeVar

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from gitm import __version__, paths
from gitm.agent.owners.order import Order
from gitm.interface.action_table import ActionTable
from gitm.interface.player import Player
from gitm.objectives.orders import Step
from gitm.records.errors import GitmError, InputError
from gitm.records.plans import Action
from gitm.runtime.playing import PlaySession
from gitm.servers.mcp import reports, tools
from gitm.servers.mcp.host import Connection, SessionHost
from gitm.servers.mcp.reports import Report

T = TypeVar("T")
POLL_SECONDS = 0.02
PROGRESS_SECONDS = 1  # between two reports of progress
KEPT_NOTICES = 20


class SessionOpener(Protocol):
    def __call__(self, *, on_reply: Callable[[str], None]) -> AbstractContextManager[PlaySession]: ...


class McpServer:
    """Offers one session's tools. `draw` makes the PNG of what a player sees when it faces that way."""

    def __init__(
        self,
        open_session: SessionOpener,
        actions: ActionTable,
        draw: Callable[[Player, str], bytes],
        tell: Callable[[str], None],
    ) -> None:
        self._actions, self._draw = actions, draw
        self._said = deque[str](maxlen=KEPT_NOTICES)
        self._host = SessionHost(partial(open_session, on_reply=self._said.append), tell)

    def protocol_server(self) -> Server[Any]:
        """Return the SDK's server for these tools, not yet bound to a transport."""
        return Server(
            "gitm",
            version=__version__,
            instructions=paths.shipped("prompts", "mcp.md").read_text("utf-8"),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )

    async def serve_stdio(self) -> None:
        """Serve until the client closes standard input. The world opens meanwhile, so the handshake never waits."""
        server = self.protocol_server()
        async with stdio_server() as (reader, writer):
            self._host.join()
            try:
                await server.run(reader, writer, server.create_initialization_options())
            finally:
                self._host.close()

    async def _list_tools(self, context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools.list_tools(self._actions))

    async def _call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            request = self._read(params.name, params.arguments or {})
            call = await _Call.begin(self._host, context)
            report, pictures = await call.answer(request), []
            if isinstance(request, tools.Observe) and request.picture:
                png = await call.in_world(partial(self._draw, call.session.interface.player, request.facing))
                pictures = [types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png")]
        except GitmError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        said = [self._said.popleft() for _ in range(len(self._said))]
        if said := [line for line in said if line != report.get("reply")]:
            report["said"] = said
        text = json.dumps(report, ensure_ascii=False)
        return types.CallToolResult(
            content=[types.TextContent(text=text), *pictures],
            structured_content=json.loads(text),
            is_error=report.get("status") in ("failed", "refused"),
        )

    def _read(self, name: str, arguments: dict[str, Any]) -> tools.Tool | Action:
        if name not in tools.TOOLS and name not in self._actions:
            raise InputError(f"There is no tool called {name[:40]!r}.")
        try:
            return (
                tools.TOOLS[name].model_validate(arguments)
                if name in tools.TOOLS
                else Action(name=name, args=arguments)
            )
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))[:40]}: {fault['msg']}" for fault in error.errors()[:3])
            raise InputError("; ".join(faults)) from None


class _Call:
    """One call of a tool. While it waits, it reports progress; and if the client cancels it, its order is cancelled."""

    session: PlaySession

    def __init__(self, connection: Connection, context: ServerRequestContext[Any]) -> None:
        self._connection, self._context, self._reports = connection, context, itertools.count(1)

    @classmethod
    async def begin(cls, host: SessionHost, context: ServerRequestContext[Any]) -> "_Call":
        connection = host.join()
        call, joined = cls(connection, context), connection.joined
        if not await call._wait(joined.done, tools.WAIT_SECONDS, lambda: "Joining the world."):
            raise InputError("gitm is still starting, which takes a minute or two the first time. Call again.")
        call.session = joined.result()
        return call

    async def answer(self, request: tools.Tool | Action) -> Report:
        session = self.session
        match request:
            case Action():
                return await self._follow(session.submit_action(request), tools.WAIT_SECONDS)
            case tools.GiveOrder():
                return await self._follow(session.order(request.text), request.wait_seconds)
            case tools.Stop():
                return await self._follow(session.stop(), tools.WAIT_SECONDS)
            case tools.Status():
                await self._wait(
                    lambda: all(map(_is_settled, tuple(session.orders.queue))), request.wait_seconds, self._doing
                )
                return await self.in_world(partial(reports.status, session))
            case tools.Plan():
                return await self.in_world(partial(reports.steps_to, session, request.goal))
            case tools.SearchKnowledge():
                return await anyio.to_thread.run_sync(reports.search_results, session, request.query, request.top)
        return await self.in_world(partial(reports.observation, session))

    async def in_world(self, work: Callable[[], T]) -> T:
        future: Future[T] = self.session.call(work)
        await self._wait(future.done, float("inf"), self._doing)
        return future.result()

    async def _follow(self, order: Order, seconds: float) -> Report:
        try:
            await self._wait(partial(_is_settled, order), seconds, self._doing)
        except anyio.get_cancelled_exc_class():
            self.session.cancel_order(order)
            raise
        return await self.in_world(partial(reports.outcome, self.session, order))

    async def _wait(self, is_ready: Callable[[], bool], seconds: float, progress: Callable[[], str]) -> bool:
        """Wait until it is ready or the time is up, and return which. A session that is lost raises its cause."""
        next_report = anyio.current_time() + POLL_SECONDS * 10
        with anyio.move_on_after(seconds):
            while not (is_ready() or self._connection.failure):
                if anyio.current_time() >= next_report:
                    next_report = anyio.current_time() + PROGRESS_SECONDS
                    await self._context.session.report_progress(next(self._reports), message=progress())
                await anyio.sleep(POLL_SECONDS)
        if self._connection.failure:
            self._connection.is_reported = True
            raise self._connection.failure
        return is_ready()

    def _doing(self) -> str:
        return self.session.orders.answer(Step("status"))


def _is_settled(order: Order) -> bool:
    """Whether it has ended, or has begun something that lasts until the next order, such as following."""
    return order.has_ended or (order.is_lasting and order.status == "running")
