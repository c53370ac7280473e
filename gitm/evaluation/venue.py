"""Where an episode is played: generated terrain, a save, or a server."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager

from gitm.evaluation.episode import Settings
from gitm.evaluation.kit import Kit, load_kit
from gitm.game.timing import PRESETS
from gitm.knowledge.base import Progress
from gitm.knowledge.facts import GAME_VERSION
from gitm.world.body import Body, World
from gitm.world.embedded.generator.generated import GeneratedTerrain
from gitm.world.embedded.saves import SavedTerrain
from gitm.world.embedded.world import EmbeddedWorld
from gitm.world.minecraft.bot import Bot, Login
from gitm.world.minecraft.bridge import Bridge
from gitm.world.minecraft.server import find_server


def make_world(kit: Kit, settings: Settings, seed: int) -> EmbeddedWorld:
    save, palette = settings.save, kit.palette
    terrain = SavedTerrain(save, kit.facts, palette, seed) if save else GeneratedTerrain(palette, seed)
    return EmbeddedWorld(kit.facts, palette, terrain, PRESETS[settings.preset], seed, settings.difficulty)


class Venue:
    def __init__(self, settings: Settings, tell: Callable[[str], None] = lambda text: None) -> None:
        self._settings, self._tell = settings, tell
        self._server = find_server(Bridge.shared(tell), settings.server) if settings.server else None
        self.game_version = self._server.version if self._server else GAME_VERSION

    def kit(self, progress: Progress = iter) -> Kit:
        if self._server:
            self._tell(f"Found {self._server.name}. Using the facts of {self.game_version}, which are built once.")
        return load_kit(self.game_version, progress)

    @contextmanager
    def enter(
        self, kit: Kit, seed: int, inventory: Mapping[str, int], username: str | None = None
    ) -> Iterator[tuple[World, Body]]:
        settings = self._settings
        if self._server:
            login = Login(username or settings.username, settings.auth)
            with closing(Bot(self._server, login, kit.facts, kit.palette, self._tell)) as bot:
                yield bot, bot
        else:
            world = make_world(kit, settings, seed)
            yield world, world.spawn(inventory, biome=settings.biome)
