"""The chat of the embedded world."""

from gitm.world.chat_log import ChatLog, Line


class ChatRoom(ChatLog):
    """Logs everything that is said, and passes each line on to the logs of those who hear it."""

    def __init__(self) -> None:
        super().__init__()
        self._listeners: list[ChatLog] = []

    def join(self) -> ChatLog:
        """Return a new listener's log, which starts with what has been said aloud."""
        log = ChatLog()
        for line in self:
            if not line.is_whisper:
                log.append(line)
        self._listeners.append(log)
        return log

    def append(self, line: Line, to: ChatLog | None = None) -> None:
        super().append(line)
        for log in self._listeners if to is None else [to]:
            log.append(line)
