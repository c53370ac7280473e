"""Where an episode is played: generated or flat terrain, a save, or a server."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from gitm.game.palette import Position, shifted
from gitm.game.rows import OVERWORLD, Dimension
from gitm.game.timing import PRESETS
from gitm.interface.perception.work_area import WorkArea
from gitm.knowledge.facts import GAME_VERSION
from gitm.knowledge.indexing import Progress
from gitm.records.errors import InputError
from gitm.records.teams import GROUND, Team, name_of
from gitm.runtime.resources import Resources, load_resources
from gitm.runtime.settings import Settings
from gitm.runtime.warm_up import warm_up
from gitm.runtime.world_checks import arena_of, check_team, check_world, checked_owners
from gitm.tasks import blueprints
from gitm.tasks.arena import ArenaLayout
from gitm.tasks.task import Task
from gitm.world.body import Body, World
from gitm.world.commands import Command, CommandError, read_command
from gitm.world.embedded import operator as embedded
from gitm.world.embedded.owner import OwnerBody
from gitm.world.embedded.terrain.blocks import Terrain
from gitm.world.embedded.terrain.dimensions import generated_terrain
from gitm.world.embedded.terrain.flat import ABOVE_SEA_LEVEL, FlatTerrain
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain
from gitm.world.embedded.terrain.save_folders import SaveFolders
from gitm.world.embedded.terrain.saves import SavedTerrain
from gitm.world.embedded.world import EmbeddedWorld
from gitm.world.minecraft.bot import Bot, Login
from gitm.world.minecraft.bridge import Bridge
from gitm.world.minecraft.operator import ServerOperator
from gitm.world.minecraft.party import Party
from gitm.world.minecraft.server import find_server
from gitm.world.teardown import dismantle

DEFAULT_OWNER = "Owner"  # the name for the embedded world, where the user has given none


@dataclass(frozen=True)
class PreparedWorld:
    """An open world with its task set up and its bodies in it."""

    world: World
    body: Body
    warnings: Sequence[str] = ()
    take_away: Callable[[str], None] | None = None  # an item, where the world allows it
    mates: Sequence[Body] = ()
    work_area: WorkArea | None = None  # of an arena
    block_at: Callable[[Position], str] | None = None  # where a building is scored
    team: Team | None = None  # the task's, with its blueprint where it is to be built
    placed: Callable[[], Mapping[Position, str]] | None = None  # the body's blocks that still stand
    carry_out: Callable[[Command], None] | None = None  # a command during play, where the world allows it
    owners: tuple[str, ...] = ()  # the players whom the agent works for
    owner: OwnerBody | None = None  # the first of them, who stands at the spawn of the embedded world
    cleanup: ExitStack = field(default_factory=ExitStack)  # run on leaving, while the world is still open

    @property
    def bodies(self) -> list[Body]:
        return [self.body, *self.mates]


@dataclass(frozen=True)
class Terrains:
    """Makes the terrain of each dimension of one world."""

    resources: Resources
    seed: int
    save: Path | None = None
    is_flat: bool = False  # its Overworld
    warnings: list[str] = field(default_factory=list)  # it gets a line for each dimension that the save lacks

    def has(self, dimension: Dimension) -> bool:
        return not self.save or SaveFolders(self.save).find(dimension) is not None

    def own(self, dimension: Dimension) -> Terrain:
        """Return the world's own terrain. Raise InputError if it is a save without that dimension."""
        palette, pack = self.resources.palette, self.resources.pack
        if self.save:
            return SavedTerrain(self.save, self.resources.facts, palette, self.seed, dimension)
        if dimension != OVERWORLD:
            return generated_terrain(palette, self.seed, dimension)
        if self.is_flat:
            return FlatTerrain(palette, layers=ABOVE_SEA_LEVEL)
        return GeneratedTerrain(palette, self.seed, pack.ores if pack else ())

    def __call__(self, dimension: Dimension) -> Terrain:
        """Return the terrain that a portal leads to. What a save lacks is generated, as the game would do."""
        if self.has(dimension):
            return self.own(dimension)
        self.warnings.append(f"The save has no {dimension.title()}, so that was generated from seed {self.seed}.")
        return generated_terrain(self.resources.palette, self.seed, dimension)


def make_world(
    resources: Resources, settings: Settings, seed: int, *, is_flat: bool = False, warnings: list[str] | None = None
) -> EmbeddedWorld:
    """Make the embedded world. It adds to `warnings` during play."""
    terrains = Terrains(resources, seed, settings.save, is_flat, [] if warnings is None else warnings)
    return EmbeddedWorld(
        resources.facts,
        resources.palette,
        terrains.own(settings.dimension),
        PRESETS[settings.preset],
        seed,
        settings.difficulty,
        start=settings.dimension,
        respawn=OVERWORLD if terrains.has(OVERWORLD) else None,
        other_terrain=terrains,
    )


class WorldFactory:
    """Opens the world that the settings name, for one episode or session after another."""

    def __init__(self, settings: Settings, tell: Callable[[str], None] = lambda text: None) -> None:
        self._settings, self._tell = settings, tell
        self._server = find_server(Bridge.shared(tell), settings.server) if settings.server else None
        self.game_version = self._server.version if self._server else GAME_VERSION

    def resources(self, progress: Progress = iter) -> Resources:
        if not self._server:
            return load_resources(self.game_version, progress)
        self._tell(f"Found {self._server.name}. Using the facts of {self.game_version}, which are built once.")
        resources = load_resources(self.game_version, progress)
        warm_up(resources.facts, resources.palette)
        return resources

    @contextmanager
    def enter(
        self,
        resources: Resources,
        seed: int,
        task: Task | None = None,
        username: str | None = None,
        owners: Sequence[str] = (),
    ) -> Iterator[PreparedWorld]:
        """Open a world with the task set up. Leaving closes it, and frees the memory of all that played in it."""
        username, resources = username or self._settings.username, resources.for_task(task, seed)
        check_world(self._settings, [task] if task else [])
        if task and task.team:
            if owners:
                raise InputError("A team works for no owner: leave out --agents.")
            opened = self._open_team(resources, seed, task, task.team, username)
        else:
            opened = self._open_solo(resources, seed, task, username, checked_owners(owners, username))
        with opened as prepared, prepared.cleanup:
            yield prepared

    @contextmanager
    def _open_solo(
        self, resources: Resources, seed: int, task: Task | None, name: str, owners: tuple[str, ...]
    ) -> Iterator[PreparedWorld]:
        settings, inventory, texts = self._settings, task.inventory if task else {}, task.set_up(seed) if task else []
        warnings: list[str] = []
        if not self._server:
            is_flat = bool(task and task.is_flat)
            with closing(make_world(resources, settings, seed, is_flat=is_flat, warnings=warnings)) as world:
                operator = embedded.EmbeddedOperator(body := world.spawn(inventory, biome=settings.biome))
                checked_owners(owners, body.username)
                warnings += _carry_out(resources, texts, operator.carry_out)
                yield PreparedWorld(
                    world,
                    body,
                    warnings,
                    operator.take_away,
                    block_at=lambda at: body.level.block(at).name,
                    placed=lambda: body.statistics.standing(body.level.block),
                    carry_out=operator.carry_out,
                    owners=owners,
                    owner=OwnerBody(world, owners[0], body.position) if owners else None,
                )
            return
        login = Login(name, settings.auth)
        with closing(Bot(self._server, login, resources.facts, resources.palette, self._tell)) as bot:
            warnings = [f"The spawn of a server cannot be put in {settings.biome}."] * bool(settings.biome)
            if texts := [*_gifts(inventory), *texts]:
                with self._operator(resources, task, bot) as remote:
                    warnings += _carry_out(resources, texts, remote.carry_out)
            if owners:
                checked_owners(owners, bot.username)  # an account has a name of its own
                bot.listen_to(owners)
            yield PreparedWorld(bot, bot, warnings, owners=owners)
        dismantle(bot.blocks())

    @contextmanager
    def _open_team(self, resources: Resources, seed: int, task: Task, team: Team, stem: str) -> Iterator[PreparedWorld]:
        inventories = [Counter(task.inventory) + Counter(role.inventory) for role in team.roles]
        check_team(self._settings, task, team)
        if not self._server:
            with _embedded_team(resources, self._settings, seed, team, inventories) as prepared:
                yield prepared
            return
        logins = [Login(name_of(number, stem)) for number in range(len(team.roles))]
        with closing(Party(self._server, logins, resources.facts, resources.palette, self._tell)) as party:
            warnings = list(team.warnings)
            if any(inventories) or team.blueprint:
                with self._operator(resources, task, party) as remote:
                    for bot, inventory in zip(party.bots, inventories, strict=True):
                        warnings += _carry_out(resources, _gifts(inventory), partial(remote.carry_out, player=bot))
                    if team.blueprint:
                        team, notes = _bring_to_a_site(resources, team, party, remote)
                        warnings += notes
            yield PreparedWorld(
                party, party.bots[0], warnings, mates=party.bots[1:], block_at=party.block_at, team=team
            )
        dismantle(*(bot.blocks() for bot in party.bots))

    def _operator(self, resources: Resources, task: Task | None, bots: Bot | Party) -> closing[ServerOperator]:
        """Join the server as its operator, to set a task up for these bots."""
        assert self._server
        name = self._settings.operator_for(task)
        return closing(ServerOperator(self._server, name, bots, resources.facts, self._tell))

    def check(self, resources: Resources, tasks: Sequence[Task], seed: int) -> str:
        """Raise any fault in the settings before anything is played, and return the world's name."""
        playable = [task for task in tasks if not task.unsupported]
        check_world(self._settings, playable)
        teams = [(task, task.team) for task in playable if task.team]
        for task, team in teams:
            check_team(self._settings, task, team)
        if self._server:
            for task in playable:
                team = task.team or Team(roles=())
                if task.inventory or task.set_up(seed) or team.blueprint or any(role.inventory for role in team.roles):
                    self._settings.operator_for(task)
            return self._server.name
        with closing(make_world(resources, self._settings, seed)) as world:
            world.spawn(self._settings.inventory, biome=self._settings.biome)
            name = world.name
        return ", ".join(sorted({_own_world(task) or name for task in playable} or {name}))


def _own_world(task: Task) -> str | None:
    """Name the world that a task is played in whatever the settings say, if it has one."""
    arena = arena_of(task.team)
    return arena.name if arena else FlatTerrain.name if task.is_flat else None


@contextmanager
def _embedded_team(
    resources: Resources, settings: Settings, seed: int, team: Team, inventories: Sequence[Counter[str]]
) -> Iterator[PreparedWorld]:
    if arena := arena_of(team):
        terrain, preset = FlatTerrain(resources.palette, arena.name), PRESETS[settings.preset]
        world = EmbeddedWorld(
            resources.facts, resources.palette, terrain, preset, seed, settings.difficulty, spawns_mobs=False
        )
    else:
        world = make_world(resources, settings, seed)
    with closing(world):
        layout = arena.lay_out(world, team, seed) if arena else ArenaLayout()
        places = iter(layout.spawns)
        first = world.spawn(inventories[0], next(places, None), None if arena else settings.biome)
        mates = [world.spawn(held, next(places, first.position)) for held in inventories[1:]]
        yield PreparedWorld(
            world,
            first,
            team.warnings,
            mates=mates,
            work_area=layout.work_area,
            block_at=lambda at: first.level.block(at).name,
            team=team,
        )


def _bring_to_a_site(resources: Resources, team: Team, party: Party, remote: ServerOperator) -> tuple[Team, list[str]]:
    """The team with its blueprint moved to where there is room, and warnings."""
    xs, ys, zs, _ = zip(*team.blueprint, strict=True)
    shift = party.find_site((min(xs), GROUND + 1, min(zs)), (max(xs), max(ys), max(zs)))
    warnings = [f"The blueprint is moved by {shift}, onto bare and level ground."] * any(shift)
    for bot, at in zip(party.bots, blueprints.spawns(team.blueprint, len(party.bots)), strict=True):
        text = "tp @s {} {} {}".format(*shifted(at, *shift))
        warnings += _carry_out(resources, [text], partial(remote.carry_out, player=bot))
    moved = tuple((*shifted((x, y, z), *shift), name) for x, y, z, name in team.blueprint)
    return team.model_copy(update={"blueprint": moved}), warnings


def _gifts(inventory: Mapping[str, int]) -> list[str]:
    return [f"give @s {item} {count}" for item, count in inventory.items()]


def _carry_out(resources: Resources, texts: Sequence[str], carry_out: Callable[[Command], None]) -> list[str]:
    """Run set-up commands, and return a warning for each that failed."""
    warnings = []
    for text in texts:
        try:
            carry_out(read_command(resources.facts, text))
        except CommandError as error:
            warnings.append(f"The command {text[:120]!r} failed: {error}.")
    return warnings
