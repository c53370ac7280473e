"""Keeps a play session running in a thread of its own, beside the protocol's event loop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager

from gitm.records.errors import GitmError, InfrastructureError
from gitm.runtime.playing import PlaySession

LEAVE_SECONDS = 10  # that closing waits for the bot to save and log out


class SessionHost:
    """Joins the world, and joins again on demand after a failure.

    An assistant starts its MCP servers when it starts, which may be long before the player opens a world.
    """

    def __init__(
        self, open_session: Callable[[], AbstractContextManager[PlaySession]], tell: Callable[[str], None]
    ) -> None:
        self._open_session, self._tell = open_session, tell
        self._joined = Future[PlaySession]()
        self._thread: threading.Thread | None = None
        self._is_closing = False
        self.failure: Exception | None = None  # why the last session ended

    def join(self) -> Future[PlaySession]:
        """Return the session that is open or being opened, or else begin to open one."""
        if self._thread is None or self.failure:
            self._joined, self.failure = Future(), None
            self._thread = threading.Thread(target=self._serve, args=(self._joined,), name="world", daemon=True)
            self._thread.start()
        return self._joined

    def close(self) -> None:
        self._is_closing = True
        if self._thread and self._joined.done() and not self.failure:
            self._joined.result().close()
            self._thread.join(LEAVE_SECONDS)

    def _serve(self, joined: Future[PlaySession]) -> None:
        try:
            with self._open_session() as session:
                joined.set_result(session)
                if not self._is_closing:
                    session.serve()
        except Exception as error:
            is_expected = isinstance(error, GitmError)
            self.failure = error if is_expected else InfrastructureError(f"gitm failed: {error!r}")
            if not joined.done():
                joined.set_exception(self.failure)
            if not is_expected:
                raise
            self._tell(f"Error: {error}")
