"""Set-up commands, as each version of the game wants them."""

import pytest

from gitm.world.commands import CommandError, read_command
from gitm.world.minecraft.bridge import Bridge
from gitm.world.minecraft.syntax import CommandSyntax, VersionIds

OLD = VersionIds(
    items={"bow": ("bow", 0), "spruce_log": ("log", 1), "enchanted_book": ("enchanted_book", 0)},
    blocks={"spruce_log": ("log", 1), "dirt": ("dirt", 0)},
    enchantments={"power": 48},
    effects={"night_vision": 16},
)
POWER = '{Enchantments:[{id:"minecraft:power",lvl:2}]}'
BOW, BOOK = f"give @p bow{POWER}", f"give @p enchanted_book{POWER}"
HOLD = "replaceitem entity @s weapon.mainhand minecraft:bow"


def written(facts, version, text):
    syntax = CommandSyntax(version, OLD if version == "1.12.2" else VersionIds(), facts, "gitm")
    return "\n".join(syntax.lines(read_command(facts, text), (10, 64, -5)))


@pytest.mark.parametrize(
    ("version", "text", "lines"),
    [
        ("1.12.2", "give @a spruce_log 70", "/give gitm log 64 1\n/give gitm log 6 1"),
        ("1.13", "give @a spruce_log 70", "/give gitm spruce_log 70"),
        ("1.12.2", BOW, "/give gitm bow 1 0 {ench:[{id:48,lvl:2}]}"),
        ("1.20.4", BOW, '/give gitm bow{Enchantments:[{id:"power",lvl:2}]} 1'),
        ("1.20.5", BOW, "/give gitm bow[enchantments={levels:{power:2}}] 1"),
        ("1.21.5", BOW, "/give gitm bow[enchantments={power:2}] 1"),
        ("1.16.5", BOOK, '/give gitm enchanted_book{StoredEnchantments:[{id:"power",lvl:2}]} 1'),
        ("26.1", BOOK, "/give gitm enchanted_book[stored_enchantments={power:2}] 1"),
        ("1.12.2", HOLD, "/replaceitem entity gitm slot.weapon.mainhand bow 1 0"),
        ("1.16.5", HOLD, "/replaceitem entity gitm weapon.mainhand bow 1"),
        ("1.17", HOLD, "/item replace entity gitm weapon.mainhand with bow 1"),
        ("1.17", "replaceitem entity @s weapon.offhand shield", "/give gitm shield 1"),
        ("1.12.2", "fill ~ ~ ~ ~1 70 ~ spruce_log replace dirt", "/fill 10 64 -5 11 70 -5 log 1 replace dirt 0"),
        ("1.21.4", "setblock ~2 ~-1 ~ chest[facing=west] keep", "/fill 12 63 -5 12 63 -5 chest[facing=west] keep"),
        ("1.12.2", "effect give @a night_vision 99 250 true", "/effect gitm 16 99 250"),
        ("1.13", "effect give @a night_vision", "/effect give gitm night_vision 30 0"),
        ("1.12.2", "summon iron_golem ~2 ~ ~", "/summon villager_golem 12.5 64 -4.5"),
        ("1.21.1", "summon boat", "/summon boat 10.5 64 -4.5"),
        ("1.21.2", 'summon boat ~ ~ ~ {Passengers:[{id:"tnt"}]}', "/summon oak_boat 10.5 64 -4.5"),
        ("1.21.4", "tp @a ~ ~-10 3", "/tp gitm 10.5 54 3.5"),
        ("1.21.4", "setworldspawn", "/setworldspawn 10 64 -5"),
        ("1.21.4", "time set night", "/time set 13000"),
        ("1.21.4", "time add 50", "/time add 50"),
        ("1.21.4", "weather rain 100", "/weather rain"),
        ("1.21.10", "gamerule doDaylightCycle false", "/gamerule doDaylightCycle false"),
        ("1.21.11", "gamerule doMobSpawning true", "/gamerule spawn_mobs true"),
    ],
)
def test_a_command_names_the_player_and_its_place_in_the_servers_syntax(facts, version, text, lines):
    assert written(facts, version, text) == lines


@pytest.mark.parametrize(
    ("version", "text", "reason"),
    [
        ("1.21.4", "fill ~ ~ ~ ~40 ~40 ~40 dirt", "the limit is 32,768"),
        ("1.21.4", "tp @s ~ ~-200 ~", "outside the world"),
        ("1.21.4", f"summon {'a' * 240}", "a server reads 256"),
        ("1.12.2", "give @s trident", "1.12.2 has no trident"),
        ("1.12.2", "give @s bow 37", "more than 36 stacks"),
    ],
)
def test_a_command_that_cannot_be_sent_fails(facts, version, text, reason):
    with pytest.raises(CommandError, match=reason):
        written(facts, version, text)


def test_the_driver_knows_an_old_versions_ids(node, facts):
    old, newer = (
        VersionIds(**Bridge.shared(print).call("ids", version=v, renamed=facts.renamed)) for v in ("1.12.2", "1.16.5")
    )
    assert [old.items[name] for name in ("spruce_log", "lapis_lazuli")] == [["log", 1], ["dye", 4]]
    blocks = [old.blocks[name] for name in ("water", "furnace", "oak_slab", "grass_block")]
    assert blocks == [["water", 0], ["furnace", 2], ["wooden_slab", 0], ["grass", 0]]
    assert (old.enchantments["power"], old.effects["night_vision"]) == (48, 16)
    assert newer.blocks["short_grass"] == ["grass", 0]
