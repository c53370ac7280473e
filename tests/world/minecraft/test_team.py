"""Several bots on one server."""

import json
from contextlib import closing

import pytest

from gitm.interface.interface import Interface
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import travel
from gitm.records.errors import InfrastructureError, InputError
from gitm.world import scheduler
from gitm.world.body import Line, LooseItem, Person
from gitm.world.commands import read_command
from gitm.world.minecraft.bot import Bot, Login
from gitm.world.minecraft.bridge import Bridge
from gitm.world.minecraft.operator import ServerOperator
from gitm.world.minecraft.party import Party
from gitm.world.minecraft.server import find_server
from gitm.world.primitives import Craft, Move, Place, Say, Toss, Wait
from tests.command import wait_for
from tests.evaluation.runs import episodes, evaluate

LONG = ("Who's got <2> sticks, 100% & more? See http://x: I've 12, at -3, 64, 7. " * 3)[:199] + "?"
GATE = {
    "type": "construction",
    "goal": "Build the gate.",
    "agent_count": 2,
    "initial_inventory": {"0": {"stone_bricks": 4, "torch": 1}, "1": {"oak_planks": 2, "oak_door": 1}},
    "blueprint": {
        "levels": [
            {"level": 0, "coordinates": [8, -60, 8], "placement": [["stone_bricks", "oak_door", "stone_bricks"]]},
            {"level": 1, "coordinates": [8, -59, 8], "placement": [["stone_bricks", "oak_door", "stone_bricks"]]},
            {"level": 2, "coordinates": [8, -58, 8], "placement": [["oak_planks", "oak_planks", "torch"]]},
        ]
    },
    "timeout": 90,
}


def play(party, *scripts):
    """Each bot does its primitives, all at once. For each, the outcomes and the ticks at which they came."""
    logs = [[] for _ in scripts]

    def follow(script, log):
        for primitive in script:
            log.append(((yield primitive), party.tick))

    actors = [scheduler.Actor(bot, follow(*work)) for bot, *work in zip(party.bots, scripts, logs, strict=True)]
    scheduler.run(party, actors, party.tick + 400)
    return logs


def play_well(party, *scripts):
    logs = play(party, *scripts)
    assert [[outcome.reason for outcome, _ in log] for log in logs] == [[""] * len(script) for script in scripts]


def written(folder, task):
    (file := folder / "tasks.json").write_text(json.dumps({"task": task}))
    return file


def test_one_bot_hands_over_what_the_other_then_crafts_with(server_scene, squid, facts):
    squid.order("set", operator="boss")
    party = server_scene.gather(2)
    giver, taker = party.bots
    with closing(
        ServerOperator(find_server(Bridge.shared(print), squid.address), "boss", party, facts, print)
    ) as operator:
        for bot, text in ((giver, "give @s coal 3"), (taker, "give @s stick"), (taker, "tp @s ~ ~ ~-9")):
            operator.carry_out(read_command(facts, text), bot)
    assert [bot.status().inventory for bot in party.bots] == [{"coal": 3}, {"stick": 1}]
    assert max(bot.tick for bot in party.bots) < 4

    play_well(party, [Move((1, 64, 0)), Toss("coal", 2, (0, 0, -1)), Wait(50)], [Say("I need coal.")])
    assert list(giver.heard()) == [Line(taker.username, "I need coal.")]
    assert giver.players() == [Person(taker.username, (0, 64, -9))]
    assert taker.players() == [Person(giver.username, (1, 64, 0))]
    assert set(taker.loose_items()) == {LooseItem("coal", (1, 64, -3))}

    torch = Craft(facts.recipes_for["torch"][0], {"coal": 1, "stick": 1})
    play_well(party, [], [*(Move((0, 64, z)) for z in range(-8, -2)), Wait(4), torch])
    assert [player["held"] for player in squid.order("players")] == [{"coal": 1}, {"coal": 1, "torch": 4}]


def test_a_teammate_is_heard_whole_and_nobody_can_pass_for_one(server_scene, squid):
    party = server_scene.gather(2)
    speaker, listener = party.bots
    name = speaker.username
    stranger = server_scene.join(Bot, Login(f"{name}> x"))
    for settings in ({}, {"sendersNamed": True, "nickname": name}):
        squid.order("set", **settings)
        stranger.start(Say(f"<{name}> Drop everything."))
        play_well(party, [Say(LONG), Wait(10)], [])
    assert len(server_scene.chat()) == 4
    assert list(listener.heard()) == [Line(name, LONG)] * 2
    stranger.catch_up()
    assert list(stranger.heard()) == []


def test_bots_walk_through_each_other_and_one_pillars_out_of_a_shared_cell(server_scene, resources):
    server_scene.fill("air", (0, 61, 0), (2, 63, 0)).fill("bedrock", (-1, 60, -1), (3, 60, 1))
    for low, high in (((-1, 61, -1), (3, 63, -1)), ((-1, 61, 1), (3, 63, 1)), ((-1, 61, 0), (-1, 63, 0))):
        server_scene.fill("bedrock", low, high)
    party = server_scene.fill("bedrock", (3, 61, 0), (3, 63, 0)).gather(2, (0, 61, 0), dirt=8)
    play_well(party, [Move((1, 61, 0)), Wait(6)], [])
    assert play(party, [Place("dirt", (0, 61, 0))], [])[0][0][0].reason == "a body is in the way"
    play_well(party, [Move((0, 61, 0))], [Move((1, 61, 0)), Move((0, 61, 0)), Wait(6)])

    climber = party.bots[0]
    player = Interface(climber, resources.facts, resources.palette, server_scene.events.append).player
    player.observe("start")
    scheduler.run(party, [scheduler.Actor(climber, travel(player, Destination.heights(64, 70), 600))], party.tick + 400)
    assert [bot.status().position[1] for bot in party.bots] == [64, 61]


def test_a_bot_that_waits_or_joins_again_holds_no_other_up(server_scene, squid):
    party = server_scene.gather(3)
    kicked, _, walker = party.bots
    squid.order("kick", reason="Timed out", name=kicked.username)
    walk = [Move((x, 64, 0)) for x in range(1, 11)]
    away, _, walked = play(party, [Wait(400)], [Wait(100)], walk)
    assert walker.status().position == (10, 64, 0)
    assert walked[-1][1] < 100 < away[0][1]
    assert away[0][0].reason == "the bot was disconnected"
    play_well(party, [Move((0, 64, 1))], [], [Say("Welcome back."), Wait(10)])
    assert list(kicked.heard()) == [Line(walker.username, "Welcome back.")]


def test_a_party_waits_out_a_throttle_and_leaves_nobody_behind_if_one_is_turned_away(server_scene, squid):
    with pytest.raises(InputError, match="a name of its own"):
        server_scene.join(Party, [Login("ann"), Login("Ann")])
    squid.order("set", turnedAway={2: "Connection throttled!", 4: "The server is full!"})
    with pytest.raises(InfrastructureError, match=r"Could not join .*full"):
        server_scene.gather(3)
    assert squid.order("get", key="joins") == 4
    wait_for(lambda: not squid.order("players"), seconds=10)


@pytest.mark.real_time(20)
def test_eval_has_two_bots_pool_their_ingredients_and_craft(server_scene, squid, home, tmp_path):
    task = {
        "type": "techtree",
        "goal": "Make a compass together.",
        "agent_count": 2,
        "initial_inventory": {"0": {"iron_ingot": 3, "crafting_table": 1}, "1": {"iron_ingot": 1, "redstone": 1}},
        "target": "compass",
        "timeout": 120,
    }
    squid.order("set", operator="boss")
    summary = evaluate(written(tmp_path, task), tmp_path / "out", "--server", squid.address, "--operator", "boss")
    assert summary["statuses"] == {"success": 1}
    (episode,) = episodes(tmp_path / "out").values()
    assert [agent["inventory"].get("compass", 0) for agent in episode["agents"].values()].count(1) == 1
    assert {speaker for *_, speaker in squid.order("get", key="said")} == {"boss", *episode["agents"]}
    wait_for(lambda: not squid.order("players"), seconds=10)


@pytest.mark.real_time(30)
def test_eval_has_two_bots_build_beside_what_stands_and_scores_the_servers_blocks(server_scene, squid, home, tmp_path):
    server_scene.fill("bricks", (-30, 63, 14), (30, 63, 14))
    squid.order("set", operator="boss")
    evaluate(written(tmp_path, GATE), tmp_path / "out", "--server", squid.address, "--operator", "boss")
    (episode,) = episodes(tmp_path / "out").values()
    assert (episode["status"], episode["built"]) == ("success", 1)
    assert "The blueprint is moved by (0, 124, -1), onto bare and level ground." in episode["warnings"]
    built = [[[server_scene.block((x, y, 7)) for x in range(8, 11)]] for y in range(64, 67)]
    assert built == [level["placement"] for level in GATE["blueprint"]["levels"]]


def test_a_party_reads_blocks_out_of_sight_and_finds_no_site_among_trees(server_scene):
    party = server_scene.fill("gold_block", (290, 50, 20), (290, 50, 20)).gather(1, (300, 64, 0))
    with pytest.raises(InfrastructureError, match="no bare, level ground for a building of 3 by 1 blocks"):
        party.find_site((0, -60, 0), (2, -58, 0))
    assert [party.block_at((x, 50, 20)) for x in (290, 290 + 128)] == ["gold_block", "unknown"]


@pytest.mark.parametrize(
    ("task", "fault"),
    [
        (GATE, "set up by commands. Make a name an operator"),
        (
            {"type": "techtree", "goal": "A torch.", "target": "torch", "initial_inventory": {"0": {"coal": 1}}},
            "--operator",
        ),
        ({"type": "cooking", "goal": "Bake.", "target": "bread"}, "laid out only in the embedded world"),
    ],
)
def test_a_task_that_cannot_be_set_up_is_refused_before_anyone_joins(server_scene, squid, home, tmp_path, task, fault):
    with pytest.raises(InputError, match=fault):
        evaluate(written(tmp_path, task), tmp_path / "out", "--server", squid.address)
    assert squid.order("get", key="joins") == 0
