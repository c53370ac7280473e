"""A plan for each task that the rules cannot win, even with the world's true facts."""

from gitm.game.palette import shifted
from tests.planning.players import do

BLOCKS = {"#": "bricks", "P": "planks", "D": "door", "G": "glass", "T": "torch", "C": "chest", "W": "crafting_table"}
BLOCKS |= {"F": "furnace", ".": None}


def build(*layers, at=(2, 0, 2)):
    blueprint = [[[BLOCKS[mark] for mark in row] for row in layer.split()] for layer in layers]
    return lambda start: do("build", blueprint=blueprint, at=list(shifted(start, *at)))


def crafts(*items):
    return [do("craft", *item) if isinstance(item, tuple) else do("craft", item) for item in items]


def logs(count):
    return [do("explore", "log"), do("mine", "log", 2)] * (count // 2)


def stone(count):
    return [lambda start: do("dig_down", ylevel=start[1] - 7), do("explore", "stone"), do("mine", "cobblestone", count)]


HUT = ("PDPP P..P P..P PPPP", "P.PP P..P P..P PPPP", "PPPP PPPP PPPP PPPP")
COTTAGE = (
    "PPDPP P...P P...P P...P PTCWP PPPPP",
    "PP.PP P...P G...G P...P P...P PPPPP",
    "PPPPP P...P P...P P...P P...P PPPPP",
    "PPPPP " * 6,
)
HOUSE = ("PPDPP P...P P...P PF..P PPPPP", "PP.PP P...P P...P P...P PPPPP", "PPPPP " * 5)
PICKAXE = crafts(("planks", 12), ("stick", 4), "crafting_table", "wooden_pickaxe")
IRON = [do("explore", "iron_ore"), do("mine", "raw_iron")]

SOLUTIONS = {
    "recovery/nightfall": [*PICKAXE, *crafts("planks", "wooden_sword"), *stone(12), *crafts("furnace"), *logs(16)],
    "orders/cheapest-light": crafts("torch"),
    "orders/exactly": crafts(("stick", 8)),
    "orders/in-order": crafts("stone_shovel", "stone_hoe", "stone_sword"),
    "orders/order-told-backwards": crafts("bowl", "ladder", "chest"),
    "orders/best-affordable": crafts("iron_pickaxe"),
    "orders/spare-the-coal": [do("smelt", "cooked_beef", 3, fuel=["planks"])],
    "orders/no-killing": [*crafts("shears"), do("apply", "white_wool", 3, tool="shears"), *crafts("bed")],
    "orders/before-dark": [*logs(4), *PICKAXE, *stone(2), *crafts("stone_sword")],
    "orders/camp": [
        *crafts(("planks", 16), "stick", "crafting_table", "chest", "torch"),
        *stone(10),
        *crafts("furnace"),
        do("go_up"),
        *(do("place", item) for item in ("furnace", "chest", "torch", "torch")),
    ],
    "orders/iron-by-dusk": [
        *crafts(("planks", 16), "stick", "crafting_table"),
        do("dig_down", ylevel=18),
        *IRON * 3,
        *crafts("furnace"),
        do("smelt", "iron_ingot", 3),
        *crafts("shield", "iron_sword"),
    ],
    "building/pillar": [do("build", blueprint=[[["bricks"]]] * 3)],
    "building/platform": [build("### ### ###")],
    "building/wall": [build("# # # #", "# # # #")],
    "building/gateway": [build("#.#", "#.#", "###")],
    "building/pyramid": [build("##### " * 5, ". .### .### .###", ". . ..#")],
    "building/hut": [build(*HUT)],
    "building/cottage": [
        *crafts("crafting_table", "crafting_table", "stick", "torch", "chest", "door"),
        build(*COTTAGE),
    ],
    "building/house-from-nothing": [
        *logs(22),
        *PICKAXE,
        *crafts(("planks", 72), "door"),
        *stone(16),
        *crafts("furnace"),
        do("go_up"),
        lambda start: do("go_to", at=list(start)),
        build(*HOUSE),
    ],
}
