"""Chat lines, and a log of them that does not grow without bound."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

KEPT_LINES = 2000  # more than a team may say in an episode


@dataclass(frozen=True, slots=True)
class Line:
    """One chat message."""

    speaker: str
    text: str
    is_whisper: bool = False


class ChatLog:
    """Numbers lines from 0 as they come, and keeps the latest. `log[n:]` gives those kept from number n on."""

    def __init__(self) -> None:
        self._lines: deque[Line] = deque(maxlen=KEPT_LINES)
        self._count = 0

    def append(self, line: Line) -> None:
        self._lines.append(line)
        self._count += 1

    def __len__(self) -> int:
        """Return how many lines have come, with those that are forgotten."""
        return self._count

    def __iter__(self) -> Iterator[Line]:
        return iter(tuple(self._lines))

    def __getitem__(self, numbers: slice) -> list[Line]:
        start, stop, _ = numbers.indices(self._count)
        forgotten = self._count - len(self._lines)
        return list(islice(self._lines, max(0, start - forgotten), max(0, stop - forgotten))) if start < stop else []
