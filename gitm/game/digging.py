"""How long a block takes to break, what it gives, and which tools are worth wearing out."""

import math
from collections.abc import Container, Iterable, Mapping

from gitm.game.facts import GameFacts
from gitm.game.rows import SILK_TOUCH, Block, Drop, Item

NO_SILK_TOUCH = ("farmland", "dirt_path", "spawner", "trial_spawner", "budding_amethyst", "reinforced_deepslate")
RESERVE = 10  # uses of the best pickaxe that are kept for ore and not spent on tunnels


def can_harvest(block: Block, tool: Item | None) -> bool:
    return not block.harvest or (tool is not None and tool.name in block.harvest)


def dig_ticks(
    block: Block, tool: Item | None, boost: float = 1, *, submerged: bool = False, afloat: bool = False
) -> int:
    """Return the ticks until a breakable block breaks. One tick means at once, with no pause after it."""
    assert block.hardness is not None, f"{block.name} cannot be broken"
    speed = boost
    if tool and tool.tool:
        speed *= tool.speed if tool.tool == block.tool else block.blades.get(tool.tool, 1)
    speed /= (5 if submerged else 1) * (5 if afloat else 1)
    work = block.hardness * (30 if can_harvest(block, tool) else 100)
    return max(1, math.ceil(round(work / speed, 6)))


def drops(block: Block, tool: Item | None, *, silk: bool = False) -> tuple[Drop, ...]:
    if not can_harvest(block, tool):
        return ()
    sheared = tool and tool.tool == "shears" and "sheared" in block.traits
    silken = silk and block.shape == "solid" and block.name not in NO_SILK_TOUCH
    return (Drop(item=block.name),) if sheared or silken else block.drops


def wear(block: Block, tool: Item) -> int:
    """Return the durability that breaking the block costs the tool."""
    if tool.tool is None or (not block.hardness and tool.tool != "shears"):
        return 0
    return 2 if tool.tool == "sword" else 1


def tools_giving(block: Block, item: str) -> tuple[str, ...]:
    """Return the tools with which the block gives the item; empty when a bare hand will do."""
    if any(drop.item == item for drop in block.drops):
        return block.harvest
    return (SILK_TOUCH,) if "silken" in block.traits else ("shears",)


def sifted(facts: GameFacts, blocks: Iterable[str], items: Container[str]) -> list[str]:
    """Return the blocks that drop themselves until they give the items, as gravel does until it gives flint."""
    return [name for name in blocks if name not in items and any(it.item == name for it in facts.blocks[name].drops)]


def sifted_for(facts: GameFacts, item: str) -> list[str]:
    """Return the natural blocks that are sifted for an item."""
    return sifted(facts, facts.dropped_by.get(item, ()), [item])


def spare_uses(facts: GameFacts, uses: Mapping[str, int]) -> dict[str, int]:
    """Return the uses left in each kind of tool, less the reserve of the pickaxe that can mine the most."""
    spare = dict(uses)
    pickaxes = [name for name in uses if facts.items[name].tool == "pickaxe"]
    if pickaxes:
        spare[max(pickaxes, key=lambda name: facts.items[name].durability)] -= RESERVE
    return {name: left for name, left in spare.items() if left > 0}


def tunnelling_uses(facts: GameFacts, uses: Mapping[str, int]) -> int:
    """Return how many blocks of tunnel the pickaxes are good for. A wooden one counts only while there is no better."""
    pickaxes = [name for name in uses if facts.items[name].tool == "pickaxe"]
    counted = [name for name in pickaxes if name != "wooden_pickaxe"] or pickaxes
    spare = spare_uses(facts, uses)
    return sum(spare.get(name, 0) for name in counted)


def worn_pickaxes(facts: GameFacts, uses: Mapping[str, int]) -> list[str]:
    """Return the pickaxes that are down to their reserve, if no other is left to tunnel with."""
    pickaxes = [name for name in uses if facts.items[name].tool == "pickaxe" and uses[name] <= RESERVE]
    return [] if tunnelling_uses(facts, uses) else pickaxes


def harvestable(facts: GameFacts, blocks: tuple[str, ...], uses: Mapping[str, int]) -> tuple[str, ...]:
    """Return those of the blocks that the tools can harvest, or all of them if there is none."""
    harvest = {name: facts.blocks[name].harvest for name in blocks}
    return tuple(name for name, tools in harvest.items() if not tools or any(tool in uses for tool in tools)) or blocks
