"""Keeps a play session running in a thread of its own, beside the protocol's event loop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from gitm.records.errors import GitmError, InfrastructureError
from gitm.runtime.playing import PlaySession

LEAVE_SECONDS = 10  # that closing waits for the bot to save and log out


@dataclass
class Connection:
    """One attempt to join the world, and the session that came of it."""

    joined: Future[PlaySession] = field(default_factory=Future)
    failure: Exception | None = None  # why it did not join, or why the session ended
    is_reported: bool = False  # whether a call has been answered with the failure


class SessionHost:
    """Joins the world, and joins again on demand after a failure.

    An assistant starts its MCP servers when it starts, which may be long before the player opens a world.
    """

    def __init__(
        self, open_session: Callable[[], AbstractContextManager[PlaySession]], tell: Callable[[str], None]
    ) -> None:
        self._open_session, self._tell = open_session, tell
        self._connection: Connection | None = None
        self._thread: threading.Thread | None = None
        self._is_closing = False

    def join(self) -> Connection:
        """Return the present connection, or else begin a new one. A session that was lost is first reported."""
        last = self._connection
        if last and not (last.failure and (last.is_reported or last.joined.exception())):
            return last
        connection = self._connection = Connection()
        self._thread = threading.Thread(target=self._serve, args=(connection,), name="world", daemon=True)
        self._thread.start()
        return connection

    def close(self) -> None:
        self._is_closing, connection = True, self._connection
        if self._thread and connection and connection.joined.done() and not connection.failure:
            connection.joined.result().close()
            self._thread.join(LEAVE_SECONDS)

    def _serve(self, connection: Connection) -> None:
        try:
            with self._open_session() as session:
                connection.joined.set_result(session)
                if not self._is_closing:
                    session.serve()
        except Exception as error:
            is_expected = isinstance(error, GitmError)
            connection.failure = error if is_expected else InfrastructureError(f"gitm failed: {error!r}")
            if not connection.joined.done():
                connection.joined.set_exception(connection.failure)
            if not is_expected:
                raise
            self._tell(f"Error: {error}")
