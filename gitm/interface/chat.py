"""What an agent hears of its teammates and owners, and how much it may say."""

from collections.abc import Sequence

from gitm.world.body import Body, Line

MAX_LINES = 200  # of one agent in an episode; one that works for owners stays for days, and has no such limit
PAUSE, BURST = 20, 5  # ticks for a line, and lines without a pause; a server takes more for spam


class Chat:
    """Reads teammates' and owners' messages, and limits the rate and number of the agent's own."""

    def __init__(self, body: Body) -> None:
        self._body, self.name = body, body.username
        self.spoken = self._read = self._quiet_from = 0
        self._owners: frozenset[str] = frozenset()
        self.join((), is_on=True)

    def listen_to(self, owners: Sequence[str]) -> None:
        """Hear these players too, whatever the letter case of their names."""
        self._owners = frozenset(name.lower() for name in owners)

    def join(self, team: Sequence[str], *, is_on: bool) -> None:
        """Join a team, given as every name in order, this agent's too."""
        self.team, self.is_on = tuple(team), is_on
        self.mates = tuple(name for name in team if name != self.name)

    def has_news(self) -> bool:
        return any(self._is_heard(line) for line in self._body.heard()[self._read :])

    def news(self) -> list[Line]:
        """Return what teammates and owners have said since the last call. Other players are ignored."""
        heard = self._body.heard()
        lines, self._read = heard[self._read :], len(heard)
        return [line for line in lines if self._is_heard(line)]

    def refusal(self) -> str | None:
        if not self.is_on:
            return "the chat is off"
        return f"all {MAX_LINES} messages are spent" if self.spoken >= MAX_LINES and not self._owners else None

    def take_turn(self, tick: int) -> int:
        """Count a line, and give the tick from which it may be said."""
        self.spoken += 1
        self._quiet_from = max(self._quiet_from, tick) + PAUSE
        return self._quiet_from - BURST * PAUSE

    def _is_heard(self, line: Line) -> bool:
        return self.is_on and (line.speaker in self.mates or line.speaker.lower() in self._owners)
