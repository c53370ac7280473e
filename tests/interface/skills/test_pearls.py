"""The agent among endermen and piglins."""

import pytest

from gitm.decomposer.acquisition import acquisitions_of
from gitm.interface.skills.exploring.roaming import Roaming
from gitm.world import scheduler
from tests.scenes import Scene


def armed(resources, dimension="nether", **inventory):
    scene = Scene(resources, dimension)
    scene.world.difficulty = "normal"
    return scene, lambda: scene.spawn(iron_sword=1, iron_pickaxe=1, **inventory)


def test_it_lures_endermen_to_a_low_roof_and_takes_no_blow(resources):
    scene, spawn = armed(resources, cobblestone=64)
    body = spawn()
    for at in ((9, 64, 3), (-20, 64, 8), (4, 64, -25), (-12, 64, -12), (18, 64, 18), (0, 64, 14), (30, 64, 0)):
        scene.summon("enderman", at)
    assert scene.act("attack", object="ender_pearl", count=2).ok
    assert scene.held["ender_pearl"] == 2 and body.hurt_at < 0


def test_it_goes_round_to_an_enderman_that_could_not_come_before_it_stares(resources):
    scene, spawn = armed(resources, cobblestone=64)
    scene.fill("air", (4, 60, -12), (6, 63, 12))
    body = spawn()
    scene.summon("enderman", (12, 64, 0))
    assert scene.act("attack", object="enderman").ok and body.hurt_at < 0 and body.position[0] > 6


def test_it_builds_no_roof_over_an_enderman_beside_it(resources):
    scene, spawn = armed(resources, cobblestone=64, shield=1, iron_chestplate=1)
    spawn()
    scene.summon("enderman", (1, 64, 0))
    assert scene.act("attack", object="enderman").ok and scene.block((1, 66, 0)) == "air"


def test_a_hunter_prefers_a_wide_floor_on_its_level_to_a_nearer_ledge(resources):
    scene, spawn = armed(resources)
    scene.fill("warped_nylium", (17, 63, -20), (40, 63, 20)).fill("warped_nylium", (-14, 64, 0), (-13, 67, 3))
    spawn()
    scene.act("wait", seconds=1)
    player = scene.interface.player
    player.look_around()
    plan = player.places.floor_plan("enderman")
    plan.survey(player.voxel_map, resources.palette.mask(["warped_nylium"]), player.position)
    assert plan.lookouts(player.position)[0][0] > 0


def test_it_combs_a_small_forest_again_for_as_long_as_that_yields_kills(resources):
    scene, spawn = armed(resources, cobblestone=64)
    scene.fill("warped_nylium", (-28, 63, -28), (28, 63, 28))
    body = spawn()
    scene.act("wait", seconds=1)
    player, strayed = scene.interface.player, []
    source = resources.facts.easiest_source(["enderman"], "nether")
    roaming = Roaming(player, ("enderman",), source, lambda: False)

    def hunt():
        player.look_around()
        for _ in range(20):
            player.mobs.kills["enderman"] += 1
            yield from roaming.advance()
            strayed.append(max(abs(body.position[0]), abs(body.position[2])))

    scheduler.run(scene.world, [scheduler.Actor(body, hunt(), scene.interface.reflexes.check)], 6000)
    assert len(strayed) == 20 and max(strayed) < 32


def test_a_hunt_in_the_nether_stops_when_the_pickaxe_wears_out(resources):
    scene = Scene(resources, "nether")
    scene.world.difficulty = "normal"
    body = scene.spawn(iron_sword=1, wooden_pickaxe=1, cobblestone=3, stick=2, crafting_table=1)
    scene.world.after(5, lambda: body.inventory.take("wooden_pickaxe", 1))
    assert "the pickaxe wore out" in scene.act("attack", object="ender_pearl", count=14).message


def test_its_roof_allows_for_lower_ground_beside_it(resources):
    scene, spawn = armed(resources, cobblestone=64)
    scene.fill("air", (1, 63, -9), (12, 63, 9))
    body = spawn()
    scene.summon("enderman", (7, 63, 0))
    assert scene.act("attack", object="enderman").ok and body.hurt_at < 0


def test_with_few_blocks_it_takes_its_roof_along(resources):
    scene, spawn = armed(resources, netherrack=12)
    scene.fill("glass", (14, 64, -3), (14, 68, 3))
    body = spawn()
    scene.summon("enderman", (-7, 64, 0))
    assert scene.act("attack", object="enderman").ok
    scene.summon("enderman", (28, 64, 0))
    assert scene.act("attack", object="enderman").ok and body.hurt_at < 0
    assert scene.block((0, 66, 0)) == "air"


@pytest.mark.parametrize(("distance", "kit"), [(30, {"cobblestone": 20}), (4, {"shield": 1, "iron_chestplate": 1})])
def test_a_reflex_deals_with_a_roused_enderman_in_the_end(resources, distance, kit):
    scene, spawn = armed(resources, "end", **kit)
    body = spawn()
    scene.act("wait", seconds=1)
    body.blocks().fetch_around(body.position, 48)
    scene.level.mobs.hurt(scene.level.mobs.summon("enderman", (distance, 64, 0)), 0, body)
    scene.act("wait", seconds=30)
    assert body.status().deeds.get("kill enderman") and not body.status().deaths


def test_it_walks_toward_endermen_with_its_head_down(resources):
    scene, spawn = armed(resources, "end")
    spawn()
    endermen = [scene.level.mobs.present[scene.summon("enderman", (40, 64, z))] for z in range(-2, 3)]
    assert scene.act("go_to", at=[25, 64, 0]).ok
    assert not any(mob.view.roused for mob in endermen)


def test_a_wound_of_unknown_cause_is_not_blamed_on_a_neutral_mob(resources, facts):
    scene, spawn = armed(resources, golden_boots=1, iron_boots=1)
    body = spawn()
    scene.act("wait", seconds=2)
    mobs = [
        scene.level.mobs.present[scene.summon(*it)] for it in (("zombified_piglin", (1, 64, 0)), ("piglin", (0, 64, 2)))
    ]
    body.attacked(3, facts.mobs["witch"])
    scene.act("wait", seconds=5)
    assert body.status().worn == ("golden_boots",) and all(mob.health == mob.row.health for mob in mobs)


def test_it_barters_with_several_piglins_at_once(resources):
    scene, spawn = armed(resources, golden_helmet=1, gold_ingot=64)
    spawn()
    for at in ((20, 64, 0), (22, 64, 3), (21, 64, -3)):
        scene.summon("piglin", at)
    assert scene.act("barter", object="obsidian", count=2).ok
    assert scene.world.tick < 120 * (64 - scene.held["gold_ingot"]) * 0.7


@pytest.mark.parametrize(
    ("inventory", "item", "reason"),
    [
        ({"gold_ingot": 1}, "string", "wears no golden_boots"),
        ({"golden_boots": 1}, "string", "no gold_ingot is left"),
        ({"golden_boots": 1, "gold_ingot": 1}, "diamond", "no mob gives diamond"),
    ],
)
def test_a_barter_that_cannot_be_says_why(resources, inventory, item, reason):
    scene, spawn = armed(resources, **inventory)
    spawn()
    assert reason in scene.act("barter", object=item).message


def test_a_route_by_barter_provides_for_the_mean_number_of_ingots(facts):
    (route,) = (route for route in acquisitions_of(facts, "ender_pearl") if route.method == "barter")
    assert route.tries(15) == 230 and route.takes == ((("gold_ingot",), 1),)


def test_it_waits_out_the_anger_of_an_enderman_that_it_has_lost_sight_of(resources):
    scene, spawn = armed(resources, cobblestone=64)
    scene.fill("air", (10, 60, 0), (10, 62, 0))
    scene.fill("lava", (-2, 63, -1), (-2, 63, 1))
    scene.fill("lava", (5, 63, 2), (5, 63, 2))
    scene.fill("lava", (5, 63, -2), (5, 63, -2))
    body = spawn()
    enderman = scene.level.mobs.present[scene.summon("enderman", (10, 64, 0))]

    def vanish():
        enderman.at = 10, 60, 0
        enderman.show(scene.world.tick)

    scene.world.after(62, vanish)
    places = []
    scene.world.after(600, lambda: places.append((body.position, enderman.view.roused)))
    scene.world.after(700, scene.level.mobs.present.clear)
    scene.world.after(701, lambda: scene.summon("enderman", (6, 64, 0)))
    assert scene.act("attack", object="enderman").ok
    assert places == [((0, 64, 0), True)]
