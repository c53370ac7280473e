"""What every Body must do: in the embedded world, and as a bot on a real server."""

import pytest

from gitm.world.primitives import Craft, Dig, Equip, Move, Pillar, Place, Say, Stoke, Toss, Unload, Wait


@pytest.fixture(params=["embedded", "server"])
def scene(request, scene):
    return request.getfixturevalue("server_scene") if request.param == "server" else scene


def test_walking_takes_the_games_time(scene):
    scene.spawn()
    start = scene.world.tick
    assert all(scene.do(Move((x, 64, 0)))[0] for x in range(1, 21))
    assert scene.body.status().position == (20, 64, 0)
    assert scene.world.tick - start + 2 in scene.about(96)  # a bot says that it is there a little early


def test_a_body_jumps_up_falls_down_and_swims(scene):
    scene.fill("stone", (1, 64, 0)).fill("water", (3, 61, 0), (4, 63, 0)).spawn()
    moves = [(1, 65, 0), (2, 65, 0), (3, 64, 0), (4, 63, 0), (4, 62, 0), (4, 63, 0), (5, 64, 0)]
    ends = [scene.do(Move(to))[0] and scene.body.status().position for to in moves]
    assert ends == [(1, 65, 0), (2, 64, 0), (3, 63, 0), (4, 63, 0), (4, 62, 0), (4, 63, 0), (5, 64, 0)]


def test_a_body_falls_into_the_hole_that_it_digs(scene):
    scene.spawn()
    assert scene.do(Dig((0, 63, 0)))[0]
    assert scene.body.status().position == (0, 63, 0)


def test_a_cancelled_dig_leaves_the_block(scene):
    scene.fill("dirt", (1, 64, 0)).spawn()
    scene.body.start(Dig((1, 64, 0)))
    scene.world.advance(scene.world.tick + 4)
    scene.body.cancel()
    assert scene.do(Wait(30))[0]
    assert scene.block((1, 64, 0)) == "dirt"


def test_what_a_body_says_is_one_line_and_no_command(scene):
    scene.spawn()
    scene.do(Say(" / /op me\n/stop §kx"))
    scene.do(Wait(4))
    assert scene.chat() == ["op me /stop kx"]


def test_a_whisper_goes_to_one_player_by_name_and_is_no_other_command(scene):
    name = scene.spawn().username
    for wrong in ("@a", f"{name} hi", f"{name}\n/op me", ""):
        assert scene.do(Say("hello", wrong))[0].reason == "that is no player's name"
    assert scene.do(Say("hello", "Nobody"))[0].reason == "Nobody is not in the game"
    assert scene.do(Say("/op me\n@e", name))[0]
    scene.do(Wait(4))
    assert [line.removeprefix(f"/tell {name} ") for line in scene.chat()] == ["op me \N{FULLWIDTH COMMERCIAL AT}e"]


def test_a_body_speaks_while_it_waits_and_stops_at_once(scene):
    body = scene.spawn()
    body.start(Wait(2000))
    assert body.say_now(Say("hello")) and body.outcome() is None
    body.cancel()
    outcome, ticks = scene.do(Wait(4))
    assert outcome and ticks in scene.about(4)
    assert scene.chat() == ["hello"]


@pytest.mark.parametrize("to", [(2, 64, 0), (1, 64, 0), (0, 65, 0), (0, 65, 1), (1, 64, 1)])
def test_a_body_does_not_leap_fly_or_pass_through_walls(scene, to):
    scene.fill("stone", (1, 64, 0), (1, 65, 0)).spawn()
    assert not scene.do(Move(to))[0]
    assert scene.body.status().position == (0, 64, 0)


def test_digging_takes_the_games_time_with_a_pause_between_blocks(scene):
    scene.fill("stone", (1, 64, 0), (1, 65, 0)).spawn(stone_pickaxe=1)
    scene.do(Equip("stone_pickaxe"))
    assert sum(scene.do(Dig((1, y, 0)))[1] for y in (65, 64)) in scene.about(12 + 6 + 12)
    scene.do(Wait(20))
    assert scene.held["cobblestone"] == 2
    assert scene.body.status().uses == {"stone_pickaxe": 129}


@pytest.mark.parametrize("at", [(6, 65, 0), (0, 62, 0), (0, 65, 2)])
def test_a_block_too_far_or_behind_another_cannot_be_dug(scene, at):
    scene.fill("dirt", (6, 65, 0)).fill("dirt", (0, 65, 1), (0, 65, 2)).spawn()
    assert scene.do(Dig(at))[0].reason == "it is out of reach"
    assert scene.block(at) == "dirt"


def test_too_weak_a_pickaxe_breaks_ore_and_gets_nothing(scene):
    scene.fill("iron_ore", (1, 64, 0)).spawn(wooden_pickaxe=1)
    for primitive in (Equip("wooden_pickaxe"), Dig((1, 64, 0)), Wait(20)):
        assert scene.do(primitive)[0]
    assert scene.block((1, 64, 0)) == "air"
    assert scene.held == {"wooden_pickaxe": 1}


def test_drops_lie_until_the_body_comes_near(scene):
    scene.fill("oak_log", (3, 65, 0)).spawn()
    scene.do(Dig((3, 65, 0)))
    scene.do(Wait(40))
    assert [(loose.item, loose.at) for loose in scene.body.loose_items()] == [("oak_log", (3, 64, 0))]
    scene.do(Move((1, 64, 0)))
    scene.do(Move((2, 64, 0)))
    scene.do(Wait(6))
    assert scene.held == {"oak_log": 1}


def test_a_block_is_placed_against_another_and_never_into_the_body(scene):
    scene.spawn(dirt=3)
    assert not scene.do(Place("dirt", (2, 66, 0)))[0]
    assert not scene.do(Place("dirt", (0, 64, 0)))[0]
    assert scene.do(Place("dirt", (1, 64, 0)))[0]
    assert scene.do(Pillar("dirt"))[0]
    assert (scene.body.status().position, scene.held) == ((0, 65, 0), {"dirt": 1})


def test_a_large_recipe_needs_a_table_in_reach_and_the_right_items(scene, facts):
    scene.fill("crafting_table", (1, 64, 0)).spawn(oak_planks=2, birch_planks=1, stick=2)
    (recipe,) = facts.recipes_for["wooden_pickaxe"]
    using = {"oak_planks": 2, "birch_planks": 1, "stick": 2}
    assert not scene.do(Craft(recipe, using))[0]
    assert not scene.do(Craft(recipe, {"oak_planks": 2, "stick": 2}, (1, 64, 0)))[0]
    assert not scene.do(Craft(recipe.model_copy(update={"result": "diamond"}), using, (1, 64, 0)))[0]
    assert scene.do(Craft(recipe, using, (1, 64, 0)))[0]
    assert scene.held == {"wooden_pickaxe": 1}


def test_a_furnace_takes_ten_seconds_an_item_and_gives_back_the_rest(scene):
    scene.fill("furnace", (1, 64, 0)).spawn(raw_iron=4, oak_planks=2)
    for primitive in (Stoke((1, 64, 0), ("raw_iron", 3), ("oak_planks", 1)), Wait(150), Unload((1, 64, 0), False)):
        assert scene.do(primitive)[0]
    assert scene.held == {"raw_iron": 1, "oak_planks": 1}
    scene.do(Wait(50))
    scene.do(Unload((1, 64, 0)))
    assert scene.held == {"iron_ingot": 1, "raw_iron": 3, "oak_planks": 1}


def test_a_full_inventory_picks_nothing_up_until_something_is_tossed(scene):
    scene.fill("oak_log", (1, 64, 0)).spawn(dirt=36 * 64)
    scene.do(Dig((1, 64, 0)))
    scene.do(Wait(20))
    assert "oak_log" not in scene.held
    scene.do(Toss("dirt", 64, (-1, 0, 0)))
    scene.do(Wait(6))
    assert scene.held == {"dirt": 35 * 64, "oak_log": 1}
