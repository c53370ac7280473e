"""A mineflayer bot. It is a Body, and since its clock is the wall's, also its own World."""

import base64
import threading
import time
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from gitm import paths
from gitm.game.facts import GameFacts
from gitm.game.palette import HEIGHT, MIN_Y, Cells, Palette, Position
from gitm.game.timing import CAST, DAY, HURT_COOLDOWN, JUMP_PEAK, TICKS_PER_SECOND
from gitm.records.errors import DisconnectedError, InfrastructureError
from gitm.world.body import Creature, EyeFlight, Line, LooseItem, Person, Status
from gitm.world.chat_log import ChatLog
from gitm.world.mechanics.legality import RefusedError, check_whisper
from gitm.world.minecraft.bridge import Bridge
from gitm.world.minecraft.clock import ServerClock
from gitm.world.minecraft.disconnects import Disconnect
from gitm.world.minecraft.orders import BotSenses, order_for
from gitm.world.minecraft.readings import read_creatures, read_eye_flight, read_status
from gitm.world.minecraft.server import RESTART_SECONDS, Server
from gitm.world.primitives import DONE, Attack, Outcome, Primitive, Say, Shoot, Wait
from gitm.world.statistics import Statistics
from gitm.world.volume import Chunk, Mirror

POLL = 4  # ticks; how long a reflex may have to wait
FLIGHT = 40  # ticks after a shot within which the death of its target is put down to it
MOST_RECONNECTS = 3  # in a row, each of which is thrown out again at once
STAY_SECONDS = 10  # after which a reconnect has worked, and is forgiven
RECONNECT_PAUSE = 5  # seconds; servers throttle joining
JOIN_SECONDS = {"offline": 40, "microsoft": 900}
DISCONNECTED = Outcome(False, "the bot was disconnected")  # a server's words are not for the planner


@dataclass(frozen=True)
class Login:
    """The name and the kind of account with which a bot joins."""

    username: str = "gitm"
    auth: str = "offline"


class Bot:
    """Implements Body and World on a real server, and joins again after a disconnect."""

    dig_speed = strength = 1.0

    def __init__(
        self,
        server: Server,
        login: Login,
        facts: GameFacts,
        palette: Palette,
        tell: Callable[[str], None],
        clock: ServerClock | None = None,  # to share with teammates
    ) -> None:
        self.name = server.name
        self._server, self._login, self._facts, self._palette, self._tell = server, login, facts, palette, tell
        self._bridge = Bridge.shared(tell)
        self.session = self._reconnects = 0
        self._earlier: Status | None = None  # as it was when the last connection ended
        self._outcome: Outcome | None = DONE
        self._refusal = ""
        self._next: Attack | None = None  # it is judged only once the arm is ready
        self._struck = self._equipped = -DAY  # the ticks of the last blow, and of the last change of the held item
        self._held: str | None = None
        self._creatures: list[Creature] = []
        self._statistics = Statistics(self, facts, palette)
        self._sent: Primitive = Wait(0)
        self._fallen: set[int] = set()  # the mobs that have died since it was sent
        self._shot: dict[int, int] = {}  # when each mob that an arrow may still be flying at was shot at
        self._team: list[str] = []
        self._heard = ChatLog()
        self._clock = clock or ServerClock()
        self._return: Iterator[bool] | None = None  # the steps of joining again
        self._failure: InfrastructureError | None = None  # why it will not join again
        for _ in self._first_join():
            time.sleep(1 / TICKS_PER_SECOND)
        self.start_clock()

    @property
    def tick(self) -> int:
        return self._clock.tick

    @property
    def is_away(self) -> bool:
        """Whether it is disconnected. Until it has joined again, its senses are frozen and no primitive ends."""
        return self._return is not None

    def advance(self, until: int) -> None:
        ticks = max(0, min(POLL, until - self.tick))
        if self._return:
            time.sleep(ticks / TICKS_PER_SECOND)
            self._go_on_returning(self._return)
        elif (news := self._poll(ticks))["ended"]:
            self._return, self._outcome = self._rejoin(Disconnect.read(news)), None
            self._go_on_returning(self._return)
        elif news["outcome"] == "" and self._next:
            attack, self._next = self._next, None
            self._send(attack)
        elif news["outcome"] is not None:
            reason = self._refusal or news["outcome"]
            self._outcome = Outcome(not reason, reason)
            if self._outcome:
                self._count(self._sent)

    def think(self, work: Callable[[], None]) -> threading.Thread | None:
        """Work in a thread. Quick work is waited for, since the next look at the thread comes a whole poll later."""
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        thread.join(POLL / TICKS_PER_SECOND)
        return thread if thread.is_alive() else None

    def status(self) -> Status:
        return self._status._replace(tick=self.tick, deeds=self._statistics.counts)

    def biome(self) -> str:
        return self._biome

    def blocks(self) -> Mirror:
        return self._mirror

    def properties(self, at: Position) -> Mapping[str, str]:
        found: dict[str, str] = {} if self.is_away else self._bridge.call("properties", id=self.session, at=at)
        return found

    def loose_items(self) -> list[LooseItem]:
        return self._loose

    def creatures(self) -> list[Creature]:
        return self._creatures

    def thrown_eye(self) -> EyeFlight | None:
        return self._eye_flight

    def players(self) -> list[Person]:
        return self._players

    def is_online(self, name: str) -> bool:
        return name.lower() in self._online

    def heard(self) -> ChatLog:
        return self._heard

    def listen_to(self, team: Sequence[str]) -> None:
        """Hear these players from now on. Nobody else is heard."""
        self._team = list(team)
        self._online = {name.lower() for name in self._bridge.call("listen", id=self.session, team=self._team)}

    def say_now(self, line: Say) -> bool:
        if line.to is not None:
            try:
                check_whisper(line.to)
            except RefusedError:
                return True
        return not self.is_away and bool(self._bridge.call("speak", id=self.session, line=vars(line)))

    def start(self, primitive: Primitive) -> None:
        self._outcome, self._refusal, self._next = None, "", None
        if self.is_away:
            return
        if isinstance(primitive, Attack) and (ticks := self._ticks_until_blow() - self._run_up(primitive)) > 0:
            self._next = primitive
            self._send(Wait(ticks))
        else:
            self._send(primitive)

    def outcome(self) -> Outcome | None:
        return self._outcome

    def cancel(self) -> None:
        if self._outcome is None:
            self._outcome = Outcome(False, "cancelled")
            with suppress(InfrastructureError):  # this also runs while a failure is being reported
                self._bridge.call("cancel", id=self.session)

    def close(self) -> None:
        with suppress(InfrastructureError):
            self._bridge.call("close", id=self.session)

    def catch_up(self, *, clock: bool = False) -> None:
        """Wait until the senses show what someone else has just done to the bot and its world, or to the clock."""
        self._outcome, self._refusal, self._next, self._sent = None, "", None, Wait(0)
        if not self.is_away:
            self._bridge.call("start", id=self.session, primitive={"kind": "catchup", "clock": clock})
        while self.outcome() is None:
            self.advance(self.tick + POLL)

    def start_clock(self) -> None:
        """Play starts now, at tick 0."""
        self._struck, self._equipped = -DAY, 0
        self._clock.reset()

    def _ticks_until_blow(self) -> int:
        """Return the attack cooldown left, which both a blow and a change of the held item start."""
        swing = self._facts.items[self._held or "stick"].swing  # a stick hits as a fist does
        return max(self._struck + max(HURT_COOLDOWN, swing), self._equipped + swing) - self.tick

    def _run_up(self, attack: Attack) -> int:
        """Return the ticks from the order to the blow, in which the cooldown goes on."""
        return JUMP_PEAK if self._senses().jumps_for(attack) else 0

    def _senses(self) -> BotSenses:
        self._mirror.fetch_around(self._status.position, CAST + 1)
        return BotSenses(
            self._facts, self._palette, self._mirror, self._status, self._creatures, self._players, self.properties
        )

    def _send(self, primitive: Primitive) -> None:
        now = self._senses()
        self._sent, self._fallen = primitive, set()
        self._statistics.begin(primitive)
        try:
            order = order_for(primitive, now)
            if isinstance(primitive, Attack):
                self._struck = self.tick + 1 + self._run_up(primitive)
        except RefusedError as refusal:
            order, self._refusal = {"kind": "wait", "ticks": 1}, str(refusal)
        self._bridge.call("start", id=self.session, primitive=order)

    def _count(self, primitive: Primitive) -> None:
        if isinstance(primitive, Attack) and primitive.mob not in self._fallen:
            self._statistics.begin(primitive)  # so that a mob that has only vanished, as an enderman does, is no kill
        self._statistics.end(primitive)

    def _count_arrow_kills(self, fallen: Sequence[int]) -> None:
        """Count the mobs that have died just after a shot at them. Old servers do not say whose arrow hit."""
        if isinstance(self._sent, Shoot) and self._sent.mob is not None and self._outcome is None:
            self._shot[self._sent.mob] = self.tick
        elif isinstance(self._sent, Attack):  # which counts its own kill
            self._shot.pop(self._sent.mob, None)
        self._shot = {mob: tick for mob, tick in self._shot.items() if self.tick <= tick + FLIGHT}
        for mob in self._creatures:
            if mob.id in fallen and mob.id in self._shot:
                self._statistics.shot_dead(mob.name)

    def _first_join(self) -> Iterator[bool]:
        if refusal := (yield from self._join(JOIN_SECONDS[self._login.auth])):
            reason, address = refusal.reason, self._server.address
            unverified = self._login.auth == "offline" and any(word in reason.lower() for word in ("verif", "authent"))
            advice = " Try --auth microsoft." if unverified else ""
            raise refusal.error(self._bridge, address, f"Could not join {address}: {reason.rstrip('.')}.{advice}")

    def _join(self, seconds: float) -> Generator[bool, None, Disconnect | None]:
        """Try once, and return why it failed, if it did. It yields wherever it would wait, to hold no teammate up."""
        server = self._server
        self.session = self._bridge.call(
            "open",
            60,
            **vars(server),
            **vars(self._login),
            profilesFolder=str(paths.home("logins")),
            team=self._team,
            palette=self._palette.names,
            renamed=self._facts.renamed,
            crops={crop.block: (crop.young, crop.stages) for crop in self._facts.crops},
        )
        deadline = time.monotonic() + seconds
        try:
            while not (news := self._ask(0))["senses"]:
                if news["ended"] or time.monotonic() > deadline:
                    self.close()
                    return Disconnect.read(news) if news["ended"] else Disconnect("it sent no world in time")
                yield True
            self._forget_blocks()
            self.username: str = news["username"]  # a Microsoft account has its own
            self.world_id: str = news["worldId"]
            self._take_in(news["senses"])
            if news["gameMode"] != "survival":
                raise InfrastructureError(
                    f"{self._login.username} is in {news['gameMode']} mode on {server.address}, and plays only in "
                    f"survival. Open to LAN with Game Mode: Survival, or run /gamemode survival {self._login.username}."
                )
        except BaseException:
            self.close()
            raise
        self._joined_at = time.monotonic()
        self._clock.set_present(self._login.username, True)
        return None

    def _rejoin(self, last: Disconnect) -> Iterator[bool]:
        """Try to join until it works, the server has had its time to restart, or a person turns the bot away."""
        name, address = self._login.username, self._server.address
        self.close()
        self._clock.set_present(name, False)
        self._earlier = self._status
        if time.monotonic() > self._joined_at + STAY_SECONDS:
            self._reconnects = 0
        deadline = time.monotonic() + RESTART_SECONDS
        self._check_may_rejoin(last, deadline)
        self._tell(f"Disconnected, {last.reason.rstrip('.')}. {name} tries to join for {RESTART_SECONDS:g} seconds.")
        while True:
            due = time.monotonic() + RECONNECT_PAUSE
            while time.monotonic() < due:
                yield True
            refusal = yield from self._join(JOIN_SECONDS["offline"])  # an account is signed in by now
            if refusal is None or refusal.in_game:
                self._reconnects += 1
            if refusal is None:
                self._tell(f"{name} has joined {address} again.")
                return
            self._check_may_rejoin(refusal, deadline)

    def _check_may_rejoin(self, last: Disconnect, deadline: float) -> None:
        name, address, reason = self._login.username, self._server.address, last.reason.rstrip(".")
        if last.is_by_a_person(self._bridge, address):
            raise DisconnectedError(f"{name} was {reason}. That seems a person's wish, so it stays off {address}.")
        if self._reconnects >= MOST_RECONNECTS:
            raise InfrastructureError(f"Gave up on {address} after {MOST_RECONNECTS} reconnects: {reason}.")
        if time.monotonic() > deadline:
            raise DisconnectedError(f"Gave up on {address} after {RESTART_SECONDS:g} seconds: {reason}.")

    def _go_on_returning(self, steps: Iterator[bool]) -> None:
        """Take one step of joining again. A failure is raised at every later call too, as a caller may swallow it."""
        if self._failure:
            raise self._failure
        try:
            if not next(steps, False):
                self._return, self._outcome = None, DISCONNECTED
        except InfrastructureError as error:
            self._failure = error
            raise

    def _ask(self, ticks: int) -> Any:
        news = self._bridge.call("poll", id=self.session, wait=ticks)
        for notice in news["notices"]:
            self._tell(notice)
        return news

    def _poll(self, ticks: int) -> Any:
        news = self._ask(ticks)
        if senses := news["senses"]:
            if senses["dimension"] != self._status.dimension:
                self._forget_blocks()
            self._take_in(senses)
        return news

    def _take_in(self, senses: Any) -> None:
        self._status = read_status(self._facts, senses, self.tick, self._earlier)
        if self._status.held != self._held:
            self._held, self._equipped = self._status.held, self.tick + 1
        self._count_arrow_kills(senses["fallen"])
        self._creatures = read_creatures(self._facts, senses)
        self._eye_flight = read_eye_flight(senses)
        self._players = [Person(name, tuple(at)) for name, at in senses["players"]]
        for line in senses["heard"]:
            self._heard.append(Line(*line))
        self._online = {name.lower() for name in senses["online"]}
        for pickup in senses["pickups"]:
            self._statistics.favours.picked_up(*pickup)
        self._fallen.update(senses["fallen"])
        self._biome: str = senses["biome"]
        self._loose = [LooseItem(name, tuple(at)) for name, at in senses["loose"]]
        for x, y, z, block in senses["changes"]:
            if MIN_Y <= y < MIN_Y + HEIGHT:
                self._mirror[x, y, z] = block
        for x, z in senses["arrivals"]:
            self._mirror.forget((x, z))

    def _forget_blocks(self) -> None:
        self._mirror = Mirror(self._chunk, self._palette.ids["air"])

    def _chunk(self, chunk: Chunk) -> Cells:
        """Fetch a chunk. One that has not come yet is unknown, until its arrival makes the mirror ask again."""
        if self.is_away or not (packed := self._bridge.call("chunk", id=self.session, x=chunk[0], z=chunk[1])):
            return np.zeros((16, 16, HEIGHT), dtype=np.uint16)
        data = bytearray(zlib.decompress(base64.b64decode(packed)))  # a kernel is compiled anew for a read-only array
        return np.frombuffer(data, dtype="<u2").reshape(16, 16, HEIGHT)
