import pytest

from gitm.memory.snapshot import Snapshot
from gitm.records.settings import Parts
from gitm.runtime.playing import PlaySession
from gitm.runtime.settings import Settings
from gitm.runtime.world_factory import PreparedWorld
from gitm.world.embedded.owner import OwnerBody


class Household:
    """A play session on flat ground, with its owner Alex at the spawn and a wall of logs beyond the protected land."""

    def __init__(self, scene):
        self.scene, self.replies = scene, []
        scene.fill("chest", (2, 64, 2))
        for z in range(-12, 13, 6):
            scene.tree((30, 64, z), "birch", height=6)

    def start(self, *, owners=("Alex",), keeps_time=False, inventory=None, on_reply=None, **settings):
        scene, settings = self.scene, Settings(**{"time_limit": 1800, "parts": Parts(memory=False)} | settings)
        body = scene.spawn(**inventory or {})
        self.owner = OwnerBody(scene.world, "Alex", (0, 64, 0))
        prepared = PreparedWorld(scene.world, body, owners=owners, owner=self.owner)
        components = scene.resources.components(settings.model, settings.parts, Snapshot(), has_owner=True)
        self.session = PlaySession(
            scene.resources,
            settings,
            components,
            prepared,
            [scene.events.append],
            on_reply=on_reply or self.replies.append,
        )
        self.session.keeps_time = keeps_time
        return self.session

    def run(self, *lines):
        """As from a pipe."""
        orders = self.session.script(lines)
        self.session.finish()
        self.session.serve()
        return orders

    def play(self, seconds):
        self.session.serve(self.scene.world.tick + seconds * 20)

    def says(self, text, *, after=0, **how):
        self.scene.world.after(after * 20, lambda: self.owner.speak(text, **how))

    @property
    def said(self):
        """The bot's lines in the chat."""
        return [line for line in self.scene.world.chat if line.speaker == self.scene.body.username]

    @property
    def statuses(self):
        return [(order["text"], order["status"]) for order in self.session.summary()["orders"]]


@pytest.fixture
def household(scene):
    return Household(scene)
