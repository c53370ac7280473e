"""The scripted owner: a second player who walks, talks, and looks at blocks, chests and animals."""

import json
import math
import re
import time
from collections import Counter
from pathlib import Path

from gitm.interface.interface import Interface
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import travel
from gitm.records.plans import Action
from gitm.runtime.resources import load_resources
from gitm.world import scheduler
from gitm.world.minecraft.bot import Bot, Login
from gitm.world.minecraft.bridge import Bridge
from gitm.world.minecraft.install import packages_folder
from gitm.world.minecraft.server import find_server
from gitm.world.primitives import OpenChest, Say, Stash, Wait

NAME, BOT = "Owner", "gitm"


class OwnerError(Exception):
    """The owner could not do its own part."""


class Owner:
    """Each method plays in real time until it is through. The owner has no reflexes, and breaks nothing."""

    def __init__(self, address):
        bridge = Bridge.shared(print)
        import javascript

        self._hurts = javascript.require(str(Path(__file__).with_name("hurts.js")))
        self._hurts.watch(str(packages_folder()))
        server = find_server(bridge, address)
        self.resources = load_resources(server.version)
        self.body = Bot(server, Login(NAME), self.resources.facts, self.resources.palette, print)
        self.body.listen_to([BOT])
        self.home, self.replies, self._read = self.body.status().position, [], 0
        self._started = time.monotonic()

    def close(self):
        self.body.close()

    @property
    def seconds(self):
        return time.monotonic() - self._started

    def at(self, offset):
        return tuple(a + b for a, b in zip(self.home, offset, strict=True))

    def offset_of(self, at):
        return tuple(a - b for a, b in zip(at, self.home, strict=True))

    def do(self, primitive):
        self.body.start(primitive)
        while self.body.outcome() is None:
            self.body.advance(self.body.tick + 4)
        heard = self.body.heard()
        for line in heard[self._read :]:
            self.replies.append(line)
            self.log(f"{BOT}{' whispers' * line.is_whisper}: {line.text}")
        self._read = len(heard)
        return self.body.outcome()

    def log(self, text):
        print(f"{self.seconds:6.0f} {text}", flush=True)

    def say(self, text, *, whispers=False):
        self.wait_for(lambda: self.body.is_online(BOT), 150)
        self.log(f"{NAME}{' whispers' * whispers}: {text}")
        self.do(Say(text, BOT if whispers else None))

    def wait_for(self, condition, seconds):
        end = time.monotonic() + seconds
        while not (found := condition()) and time.monotonic() < end:
            self.do(Wait(5))
        return found

    def wait(self, seconds):
        self.wait_for(lambda: False, seconds)

    def reply(self, pattern, since):
        """The bot's first line from that number on in which the pattern is found."""
        return next((line for line in self.replies[since:] if re.search(pattern, line.text)), None)

    def walk_to(self, offset, *, to_touch=False):
        """Walk into that cell, or within reach of the block there. A creeper may have taken the cell's floor."""
        interface = Interface(self.body, self.resources.facts, self.resources.palette, lambda event: None, guest=True)
        interface.player.base.set_home(self.home)
        start = self.body.status().position

        def walk():
            at = self.at(offset)
            yield from interface.run(Action(name="go_to", args={"at": list(at)}))
            aim = Destination.touching(at) if to_touch else Destination.around(at, 0, below=0, above=0)
            yield from travel(interface.player, aim, 600, lambda: False)

        scheduler.run(self.body, [scheduler.Actor(self.body, walk())], self.body.tick + 1800)
        self.log(f"{NAME} has walked from {start} to {self.body.status().position}")

    def holds(self, name):
        return self.count(name, self.body.status().inventory)

    def count(self, name, items):
        return sum(items.get(item, 0) for item in self.resources.facts.members(name))

    def distance_of_bot(self, offset):
        return min((math.dist(one.at, self.at(offset)) for one in self.body.players() if one.name == BOT), default=999)

    def chest(self, offset, put=()):
        """Put items into a chest, and return what it holds."""
        if not self.do(OpenChest(self.at(offset))):
            self.walk_to(offset, to_touch=True)
        for primitive in [*(Stash(self.at(offset), *pair) for pair in dict(put).items()), OpenChest(self.at(offset))]:
            if not (self.do(primitive) or self.do(primitive)):
                raise OwnerError(f"The owner could not use the chest at {offset}: {self.body.outcome().reason}.")
        return Counter(self.body.status().chest)

    def blocks(self, cells):
        """Each cell's block, with a door's or a gate's properties, as the server has told them."""
        mirror = self.body.blocks()
        mirror.centre_on(self.home)
        mirror.fetch_around(self.home, 32)
        blocks = {at: self.resources.palette.blocks[mirror[at]] for at in cells}
        return {at: (one.name, dict(self.body.properties(at)) if one.swings else {}) for at, one in blocks.items()}

    def explosions(self):
        """Where there was one since the owner joined, as offsets from home."""
        return [self.offset_of(at) for at in json.loads(self._hurts.explosions())]

    def hurts(self):
        """The mobs that were hurt or killed since the last call, each as its name and position."""
        return [(name, tuple(at)) for name, at in json.loads(self._hurts.take())]
