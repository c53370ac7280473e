"""The bot on its way between dimensions."""

import pytest

from gitm.game.dimensions import end
from gitm.interface.interface import Interface
from gitm.world import scheduler
from gitm.world.primitives import WITHHELD, Attack, Dig, Move, Shoot, Stare, ThrowEye, Use, Wait


def senses(bot, at):
    bot.blocks().fetch_around(at, 1)
    status = bot.status()
    return status.dimension, status.position, bot.biome(), bot._palette.names[bot.blocks()[at]]


def test_a_portal_ends_the_wait_and_all_senses_are_of_the_far_side(server_scene):
    bot = server_scene.fill("nether_portal", (1, 64, 0), (1, 65, 0)).spawn(flint=1)
    server_scene.summon("cow", (98, 64, 0))
    assert server_scene.do(Move((1, 64, 0)))[0]
    outcome, ticks = server_scene.do(Wait(600))
    assert (outcome.ok, ticks < 300) == (True, True)
    assert senses(bot, (100, 63, 0)) == ("nether", (100, 64, 0), "nether_wastes", "netherrack")
    assert (bot.creatures(), bot.status().deaths, bot.status().world_spawn) == ([], 0, None)
    assert (server_scene.do(Move((101, 64, 0)))[0].ok, server_scene.held) == (True, {"flint": 1})


def test_a_step_into_the_end_portal_succeeds_and_the_void_is_empty(server_scene):
    bot = server_scene.fill("end_portal", (1, 64, 0)).spawn()
    assert server_scene.do(Move((1, 64, 0)))[0]
    assert bot.status().dimension == "end" or server_scene.do(Wait(600))[0]
    assert senses(bot, (100, -1, 0)) == ("end", (100, 64, 0), "the_end", "air")


def test_it_joins_in_the_nether_comes_back_there_and_respawns_in_the_overworld(server_scene, squid, monkeypatch):
    monkeypatch.setattr("gitm.world.minecraft.bot.RECONNECT_PAUSE", 0.1)
    world_id = server_scene.spawn().world_id
    squid.order("set", dimension="nether")
    bot = server_scene.spawn()
    in_the_nether = ("nether", (0, 64, 0), "nether_wastes", "netherrack")
    assert (senses(bot, (0, 63, 0)), bot.world_id) == (in_the_nether, world_id)
    server_scene.joined[0].close()
    squid.order("kick", reason="Timed out")
    server_scene.do(Wait(400))
    assert senses(bot, (0, 63, 0)) == in_the_nether
    squid.order("afflict", effect="Wither")
    server_scene.do(Wait(3))
    assert bot.status().is_ailing
    squid.order("kill", key="death.attack.lava")
    while not bot.status().deaths:
        bot.advance(bot.tick + 1)
    dimension, position, _, ground = senses(bot, (0, 63, 0))
    assert (dimension, position, ground) == ("overworld", (0, 64, 0), "grass_block")
    assert (bot.status().deaths, bot.status().killed_by, bot.status().is_ailing) == (1, "lava", False)


def test_it_sees_what_the_nethers_mobs_are_about(server_scene):
    bot, summon, at = server_scene.spawn(), server_scene.summon, (3, 64, 0)
    summon("blaze", at, flags=("byte", 0x01))
    summon("ghast", at, is_charging=("boolean", True))
    summon("zombified_piglin", at, mob_flags=("byte", 0x04))
    summon("piglin", at, baby=("boolean", True))
    shown = [
        (mob.name, *(sign for sign in ("drawing", "roused", "spent") if getattr(mob, sign))) for mob in bot.creatures()
    ]
    assert shown == [("blaze", "drawing"), ("ghast", "drawing"), ("zombified_piglin", "roused"), ("piglin", "spent")]


def test_it_meets_an_endermans_eyes_only_when_it_stares(server_scene, squid):
    server_scene.spawn()
    enderman = server_scene.summon("enderman", (5, 64, 0))
    squid.order("set", pitches=[])
    assert all(server_scene.do(primitive)[0] for primitive in (Move((1, 64, 0), head_down=True), Stare(enderman)))
    walking, *_, staring, after = squid.order("get", key="pitches")  # in degrees below the horizon
    assert (walking > 60, -14 < staring < -11, round(after)) == (True, True, 90)


def test_a_bucket_is_filled_at_the_spring_of_a_stream(server_scene):
    for x in range(2, 9):
        for z in range(-2, 3):
            server_scene.set("water", (x, 63, z), level=1)
    server_scene.set("water", (8, 63, 3), level=0).spawn(bucket=1)
    assert server_scene.act("apply", object="water_bucket").message == "got 1 water_bucket"


def test_an_eye_is_watched_in_flight_and_another_goes_into_a_frame(server_scene):
    frame = (2, 64, 0)
    bot = server_scene.set("end_portal_frame", frame, eye=False).spawn(ender_eye=2)
    assert server_scene.do(ThrowEye())[0]
    assert bot.thrown_eye() == (pytest.approx((0.5, 64.9, 0.5)), pytest.approx((12.5, 72.9, 0.5)))
    assert server_scene.do(Use("ender_eye", frame))[0]
    assert (bot.properties(frame)["eye"], server_scene.held) == ("true", {})


def test_it_reads_the_dragon_strikes_a_part_of_it_and_shoots_a_far_crystal(server_scene, squid):
    squid.order("set", dimension="end")
    bot, summon = server_scene.spawn(bow=1, arrow=1), server_scene.summon
    crystal = summon("end_crystal", (-50, 80, 0))
    assert [mob.id for mob in bot.creatures()] == [crystal]
    assert server_scene.do(Shoot(at=(-49.5, 81, 0.5)))[0]
    server_scene.do(Wait(35))
    assert bot.creatures() == []
    squid.order("bossBar", health=0.5)
    summon("area_effect_cloud", (9, 64, 9), radius=("float", 5))
    summon("ender_dragon", (0, 65, 8), phase=("int", 6))
    cloud, dragon = bot.creatures()
    assert (bot.status().boss_health, cloud.hitboxes[0].radius, dragon.perched) == (0.5, 5, True)
    assert dragon.hitboxes[end.HEAD][:3] == pytest.approx((0.5, 64, 2))  # at a yaw of 0, it faces north
    assert server_scene.do(Attack(dragon.id))[0]
    assert squid.order("get", key="struckPart") == 1


def test_in_the_nether_land_on_which_a_server_keeps_refusing_is_left_alone(server_scene, squid, resources):
    squid.order("set", dimension="nether", protected=True)
    server_scene.fill("netherrack", (-2, 63, 1), (2, 63, 1)).spawn(golden_pickaxe=1)  # what the server puts back
    player = Interface(server_scene.body, resources.facts, resources.palette, server_scene.events.append).player

    def dig():
        yield from player.hold("golden_pickaxe")
        for x in range(-2, 3):
            outcomes.append((yield from player.do(Dig((x, 63, 1)))))

    outcomes = []
    scheduler.run(server_scene.world, [scheduler.Actor(server_scene.body, dig())], 2000)
    assert [outcome == WITHHELD for outcome in outcomes] == [True, True, True, False, False]
