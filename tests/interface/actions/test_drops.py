"""Worlds in which nothing drops, and bad luck that must not be taken for one."""

import pytest


def turn_drops_off(scene):
    scene.level.scatter = lambda drops, at: None


def forest(scene):
    for x in range(4, 40, 6):
        scene.tree((x, 64, 0))
    return scene


def test_without_block_drops_the_run_ends_after_a_few_logs_and_says_why(scene):
    forest(scene).spawn()
    turn_drops_off(scene)
    result = scene.solve("log")
    assert (result.status, result.deeds["mine oak_log"]) == ("gave_up", 4)
    assert "nothing drops" in result.reason
    assert result.game_seconds < 30


def test_no_more_is_dug_than_asked_where_drops_that_lie_together_look_like_one(scene):
    body = scene.fill("oak_log", (3, 64, 0), (3, 67, 0)).spawn()
    separate = body.loose_items
    body.loose_items = lambda: separate()[:1]
    assert scene.act("mine", object="log", count=2).change == {"oak_log": 2}


def test_misses_add_up_over_actions_and_no_other_name_starts_it_again(scene):
    scene.fill("oak_log", (2, 64, 0), (2, 65, 0)).tree((60, 64, 0)).spawn()
    turn_drops_off(scene)
    assert "no log is in sight" in scene.act("mine", object="log").message
    scene.act("explore", object="log")
    for name in ("log", "oak_log"):
        assert "nothing drops" in scene.act("mine", object=name).message
    assert scene.body.status().deeds["mine oak_log"] == 4


def test_without_mob_loot_the_herd_is_spared(scene):
    scene.spawn(diamond_sword=1)
    for z in range(-6, 6):
        scene.summon("cow", (4, 64, z))
    turn_drops_off(scene)
    for _ in range(3):
        feedback = scene.act("attack", object="beef")
    assert "nothing drops" in feedback.message
    assert scene.body.status().deeds["kill cow"] == 4


@pytest.mark.parametrize(("block", "item"), [("gravel", "flint"), ("short_grass", "wheat_seeds")])
def test_a_drop_that_comes_by_chance_is_waited_for(scene, block, item):
    scene.fill(block, (2, 64, -9), (20, 64, 9)).spawn(diamond_shovel=1)
    assert scene.act("mine", object=item, count=8).ok


def test_drops_that_burn_are_not_blamed_on_the_world(scene):
    scene.fill("lava", (2, 63, -3), (2, 63, 3)).fill("oak_log", (2, 65, -3), (2, 65, 3)).tree((-20, 64, 0), "birch")
    scene.spawn()
    assert scene.act("mine", object="log", count=4).ok
    assert scene.body.status().deeds["mine oak_log"] > 4


def test_drops_that_were_seen_but_not_picked_up_are_not_blamed_on_the_world(scene):
    forest(scene).spawn()
    scene.body.inventory.add = lambda pile: None
    assert "nothing drops" not in scene.act("mine", object="log").message
    assert scene.body.status().deeds["mine oak_log"] > 4


def test_gravel_is_set_down_and_dug_again_until_it_gives_flint(scene):
    scene.fill("gravel", (2, 64, 0), (2, 64, 2)).spawn()
    assert scene.act("mine", object="flint", count=3).message == "got 3 flint"


def test_on_uneven_ground_it_digs_a_pit_to_sift_gravel_in(scene):
    scene.fill("dirt", (0, 64, 0)).spawn((0, 65, 0), gravel=3)
    assert scene.act("mine", object="flint").ok


def test_a_swimmer_sifts_its_gravel_ashore_and_leaves_that_on_the_floor(scene):
    scene.fill("water", (-9, 50, -9), (9, 63, 9)).fill("gravel", (-9, 49, -9), (9, 49, 9)).spawn((0, 63, 0), gravel=9)
    assert scene.act("mine", object="flint", count=1).ok
    assert scene.world.tick < 1200
