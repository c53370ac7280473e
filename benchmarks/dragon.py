"""Fights the Ender Dragon from the obsidian platform, as the agent does and as a baseline that only swings a sword.

python -m benchmarks.dragon [--seeds FIRST LAST] [--world SAVE] [--fighters agent sword] [--arrows N]
    [--shield] [--minutes N]

Both have iron armour, an iron sword and pickaxe, a bow, arrows, food and blocks, and the same reflexes. The baseline
goes to the middle, and walks up to the dragon and strikes it whenever that comes down. A death ends the fight.
"""

import argparse
import math
import time
from pathlib import Path
from typing import NamedTuple

from gitm.game.dimensions import end
from gitm.game.hitboxes import cell_of
from gitm.game.rows import END
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.interface import Interface
from gitm.interface.navigation.routes import Destination
from gitm.interface.player import Player
from gitm.interface.skills.boss import arena
from gitm.interface.skills.fighting import combat
from gitm.records.plans import Action
from gitm.runtime.resources import load_resources
from gitm.runtime.settings import Settings
from gitm.runtime.world_factory import make_world
from gitm.world import scheduler
from gitm.world.embedded.levels.end_platform import make_end_platform
from gitm.world.embedded.world import EmbeddedWorld
from gitm.world.mechanics.large_mobs import part_in_reach
from gitm.world.primitives import Attack
from gitm.world.scheduler import Routine

ARMOUR = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots")
KIT = dict.fromkeys((*ARMOUR, "iron_sword", "iron_pickaxe", "bow"), 1) | {"cooked_beef": 16, "cobblestone": 128}
ARROWS = 16


class Fight(NamedTuple):
    """How a fight ended."""

    is_won: bool
    summary: str


def swing_a_sword(player: Player) -> Routine[None]:
    while player.status.boss_health is not None:
        player.scan()
        dragon = next((mob for mob in player.mobs.in_sight if mob.name == end.DRAGON), None)
        if (
            dragon
            and part_in_reach(player.voxel_map.cells, player.palette.flags, player.position, dragon.hitboxes)
            is not None
        ):
            yield from combat.equip_weapon(player, dragon)
            yield from player.do(Attack(dragon.id))
            continue
        aim = arena.ground_at((0, 0), 8)
        if dragon and dragon.perched:
            aim = Destination.around(cell_of(*dragon.hitboxes[end.HEAD][:3]), 1, below=4, above=0)
        if (yield from arena.head_for(player, aim)):
            yield from arena.pause(player)


def attack(interface: Interface, failures: list[str]) -> Routine[None]:
    """Call the action until it succeeds, or fails at once."""
    while True:
        start = interface.status.tick
        if (feedback := (yield from interface.run(Action(name="attack", args={"object": end.DRAGON})))).ok:
            return
        failures.append(feedback.message)
        if interface.status.tick == start:
            return


def fight(world: EmbeddedWorld, fighter: str, arrows: int = ARROWS, minutes: float = 30, shields: int = 0) -> Fight:
    body = world.spawn(KIT | {"arrow": arrows, "shield": shields}, make_end_platform(world.level(END)))
    interface, failures = Interface(body, world.facts, world.palette, lambda event: None), list[str]()
    routine = attack(interface, failures) if fighter == "agent" else swing_a_sword(interface.player)
    last, lowest = body.status(), (math.inf, 1.0)

    def is_over() -> bool:
        nonlocal last, lowest
        if (now := body.status()).deaths:
            return True
        last, lowest = now, (min(lowest[0], now.health), min(lowest[1], now.boss_health or 0))
        return False

    actor = scheduler.Actor(body, routine, interface.reflexes.check)
    scheduler.run(world, [actor], round(minutes * 60 * TICKS_PER_SECOND), is_over)
    now, used = (
        body.status(),
        {item: KIT.get(item, arrows) - last.inventory.get(item, 0) for item in ("arrow", "cooked_beef")},
    )
    is_won = f"kill {end.DRAGON}" in now.deeds
    ending = "won" if is_won else f"killed by {now.killed_by} at {last.position}" if now.deaths else "not won"
    summary = (
        f"{ending} after {world.tick // TICKS_PER_SECOND} s; {now.deeds.get(f'kill {end.CRYSTAL}', 0)} crystals, "
        f"{used['arrow']} arrows, {used['cooked_beef']} meals; least health {lowest[0]:.0f}, "
        f"the dragon's {lowest[1]:.0%}"
    )
    return Fight(is_won, "; ".join([summary, *(() if now.deaths else failures[-1:])]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs=2, default=(1000, 1009), metavar=("FIRST", "LAST"))
    parser.add_argument("--world", type=Path, help="a save, whose End is used in place of generated ones")
    parser.add_argument("--fighters", nargs="+", choices=("agent", "sword"), default=("agent", "sword"))
    parser.add_argument("--arrows", type=int, default=ARROWS)
    parser.add_argument("--shield", action="store_true")
    parser.add_argument("--minutes", type=float, default=30)
    options, resources = parser.parse_args(), load_resources()
    settings = Settings(time_limit=60 * options.minutes, difficulty="normal", dimension=END, save=options.world)
    seeds = range(options.seeds[0], options.seeds[1] + 1)
    for fighter in options.fighters:
        wins, started = 0, time.process_time()
        for seed in seeds:
            result = fight(
                world := make_world(resources, settings, seed), fighter, options.arrows, options.minutes, options.shield
            )
            world.close()
            wins += result.is_won
            print(fighter, seed, result.summary, flush=True)
        print(f"{fighter}: won {wins} of {len(seeds)}, in {time.process_time() - started:.0f} s of CPU.")


if __name__ == "__main__":
    main()
