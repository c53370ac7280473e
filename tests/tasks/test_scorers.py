"""Every kind of scorer fails an agent that does nothing, and passes one that does the deed."""

import tomllib
from dataclasses import dataclass, field, replace
from typing import get_args

import pytest

from gitm import paths
from gitm.game.item_use import UseMode, use_mode
from gitm.game.timing import DAY
from gitm.memory.snapshot import Snapshot
from gitm.objectives.kinds import KINDS
from gitm.objectives.scoring import are_met, check_objectives
from gitm.records.errors import InputError
from gitm.records.events import ActionStarted
from gitm.records.plans import Action, Objective, Plan, State
from gitm.records.settings import Parts
from gitm.runtime import world_factory
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.tasks.task import Task
from gitm.world.commands import read_command
from gitm.world.embedded.operator import EmbeddedOperator
from gitm.world.primitives import Craft, Dig, Equip, Move, Pillar, Place, Shoot, Toss, Wait

HAND = "replaceitem entity @s weapon.mainhand"
NETHER_KIT = [f"give @s {item}" for item in ("stone_pickaxe", "stone_sword", "oak_log 4", "cobblestone 64")]


@dataclass(frozen=True)
class Case:
    deed: str | None
    name: str
    commands: list[str] = field(default_factory=list)
    count: int = 1
    seconds: int = 120


CASES = {
    "hold": Case(None, "oak_log", ["give @s oak_log", "setblock ~3 ~ ~ oak_log"], count=2),
    "gain": Case("gain", "log", ["give @s birch_log 5", "setblock ~3 ~ ~ oak_log"]),
    "craft": Case("craft", "stick", ["give @s stick 8", "give @s oak_planks 2"]),
    "mine": Case("mine", "coal_ore", [f"{HAND} iron_pickaxe", "give @s coal_ore", "setblock ~3 ~ ~ coal_ore"]),
    "kill": Case("kill", "chicken", [f"{HAND} iron_sword", "give @s chicken", "summon chicken ~1 ~ ~"]),
    "dig": Case("use", "iron_hoe", [f"{HAND} iron_hoe"]),
    "shoot": Case("use", "bow", [f"{HAND} bow", "give @s arrow"]),
    "wear": Case("use", "iron_boots", ["replaceitem entity @s armor.feet iron_boots"]),
    "place": Case("use", "piston", [f"{HAND} piston", "setblock ~1 ~ ~ piston"]),
    "hold in hand": Case("use", "clock", [f"{HAND} clock"]),
    "sow": Case("use", "wheat_seeds", ["give @s wheat_seeds", "give @s iron_hoe", "setblock ~2 ~-1 ~ water"]),
    "find biome": Case("find", "forest"),
    "find biome from within": Case("find", "plains"),
    "find mob": Case("find", "cow", ["summon cow ~12 ~ ~"]),
    "find mob at hand": Case("find", "cow", ["summon cow ~1 ~ ~"]),
    "pillar": Case("build", "pillar", ["give @s dirt 9", "fill ~-3 ~ ~ ~-3 ~3 ~ dirt"]),
    "wall": Case("build", "wall", ["give @s dirt 16", "fill ~-2 ~ ~-4 ~2 ~1 ~-4 dirt"]),
    "burrow": Case("build", "burrow", ["fill ~ ~-3 ~ ~ ~-2 ~ air", "tp @s ~ ~-3 ~", "give @s iron_pickaxe"]),
    "snow_golem": Case("build", "snow_golem", ["give @s snow_block 2", "give @s carved_pumpkin"]),
    "iron_golem": Case("build", "iron_golem", ["give @s iron_block 4", "give @s carved_pumpkin"]),
    "enchant": Case(
        "enchant",
        "iron_sword",
        [
            "give @s iron_sword{Enchantments:[{id:sharpness,lvl:1}]}",
            "give @s iron_sword",
            "give @s lapis_lazuli 3",
            "setblock ~2 ~ ~ enchanting_table",
        ],
    ),
    "equip": Case("equip", "iron_sword", [f"{HAND} iron_sword"]),
    "equip armour": Case("equip", "iron_boots", ["give @s iron_boots"]),
    "eat": Case("eat", "golden_apple", ["give @s golden_apple"]),
    "go to": Case("go_to", "[9, 64, -9]"),
    "enter": Case("enter", "nether", ["give @s obsidian 10", "give @s flint_and_steel", *NETHER_KIT]),
    "light": Case("light", "nether_portal", ["give @s obsidian 10", "give @s flint_and_steel"]),
    "sleep": Case("sleep", "night", ["setblock ~1 ~ ~ red_bed", "time set 23000"]),
    "survive": Case("survive", "day", ["give @s bread 8", "time set 23900"], seconds=1260),
}


def episode_of(scene, case):
    """The forest starts ten blocks from the spawn."""
    scene.terrain.biome = lambda at: "forest" if max(abs(at[0]), abs(at[2])) >= 10 else "plains"
    objective = Objective(name=case.name, count=case.count, deed=case.deed)
    operator = EmbeddedOperator(scene.spawn())
    scene.set_experience(30 * (case.deed == "enchant"))
    for text in case.commands:
        operator.carry_out(read_command(scene.resources.facts, text))
    components = scene.resources.components(None, Parts(starter=False, reuse=False), Snapshot())
    settings = scene.settings.model_copy(update={"time_limit": case.seconds})
    return Episode(scene.resources, Task(id="case", wants=(objective,), one_life=True), settings, 0, components)


def match_of(scene, case):
    episode = episode_of(scene, case)
    return EpisodeSession(episode, world_factory.PreparedWorld(scene.world, scene.body))


def acting(scene, case):
    """For an agent that has taken an action, so that only the scorer can fail it."""
    match = match_of(scene, case)
    match.referee(ActionStarted(0, Action(name="equip")))
    return match


def do_all(scene, *primitives):
    for primitive in primitives:
        outcome, _ = scene.do(primitive)
        assert outcome, (primitive, outcome.reason)


def test_there_is_a_case_for_every_deed_manner_and_build(facts):
    builds = tomllib.loads(paths.shipped("knowledge_base", "tables", "builds.toml").read_text("utf-8"))["builds"]
    without_scorer = {"free", "blueprint", "either"}
    in_no_task_file = {"give", "store", "take", "take_all", "come", "follow", "guard", "construct"}
    assert {case.deed for case in CASES.values()} == KINDS.keys() - without_scorer - in_no_task_file
    assert {use_mode(facts, case.name) for case in CASES.values() if case.deed == "use"} == {*get_args(UseMode)}
    assert {case.name for case in CASES.values() if case.deed == "build"} == {*builds}


@pytest.mark.parametrize("kind", CASES)
def test_an_agent_that_does_nothing_fails(scene, kind):
    match = acting(scene, CASES[kind])
    assert not match.result().success
    do_all(scene, *[Wait(100)] * 12)
    assert not match.result().success


class Idler:
    name = "idler"

    def plan(self, query):
        return Plan(action_list=[Action(name="say", args={"text": "done"}), Action(name="wait", args={"seconds": 30})])


@pytest.mark.parametrize(
    ("case", "deed"),
    [
        (Case("kill", "zombie", [f"{HAND} iron_sword", "time set night", "summon zombie ~2 ~ ~"]), "kill zombie"),
        (Case("use", "iron_boots", ["give @s iron_boots"]), "use iron_boots"),
        (CASES["survive"], "survive day"),
    ],
)
def test_an_agent_that_only_waits_and_talks_fails_though_its_reflexes_do_the_deed(scene, case, deed):
    scene.world.difficulty = "normal"
    episode = episode_of(scene, case)
    episode.components = replace(episode.components, planner=Idler(), runs_errands=False)
    result = EpisodeSession(episode, world_factory.PreparedWorld(scene.world, scene.body)).play()
    assert (result.deeds[deed], result.success) == (1, False)


@pytest.mark.parametrize("kind", CASES)
def test_the_rule_planner_succeeds(scene, kind):
    result = match_of(scene, CASES[kind]).play()
    assert (result.status, result.reason) == ("success", "")


@pytest.mark.parametrize("item", ["iron_sword", "bow", "iron_helmet", "tnt"])
def test_an_item_that_is_only_taken_in_hand_is_not_used(scene, item):
    match = acting(scene, Case("use", item, [f"give @s {item}"]))
    do_all(scene, Equip(item), Move((1, 64, 0)), Toss(item, 1, (1, 0, 0)))
    assert not match.result().success


def test_a_bow_is_not_used_by_digging_with_it_or_drawing_it_empty(scene):
    match = acting(scene, Case("use", "bow", [f"{HAND} bow"]))
    do_all(scene, Dig((1, 63, 0)))
    assert not scene.do(Shoot())[0]
    assert not match.result().success


def test_what_is_thrown_down_and_picked_up_is_not_gained(scene):
    match = acting(scene, Case("gain", "dirt", ["give @s dirt 3"]))
    do_all(scene, Place("dirt", (1, 64, 0)), Dig((1, 64, 0)), Wait(20), Toss("dirt", 3, (1, 0, 0)), Wait(60))
    do_all(scene, Move((1, 64, 0)), Move((2, 64, 0)))
    assert scene.held == {"dirt": 3}
    assert not match.result().success


def test_what_did_not_fit_at_the_start_is_not_gained_later(scene):
    match = acting(scene, Case("gain", "dirt", ["give @s stick 2304", "give @s dirt"]))
    do_all(scene, Toss("stick", 64, (1, 0, 0)), Wait(40), Move((-1, 64, 0)))
    assert not match.result().success


def test_a_block_of_ones_own_is_not_mined(scene):
    match = acting(scene, Case("mine", "coal_ore", [f"{HAND} iron_pickaxe", "give @s coal_ore"]))
    do_all(scene, Place("coal_ore", (1, 64, 0)), Equip("iron_pickaxe"), Dig((1, 64, 0)))
    assert not match.result().success


def test_sand_of_ones_own_is_not_mined_where_it_fell(scene):
    match = acting(scene, Case("mine", "sand", ["give @s sand", "setblock ~2 ~1 ~ stone", "setblock ~ ~ ~1 sand"]))
    do_all(scene, Place("sand", (1, 65, 0)), Wait(30))
    assert scene.block((1, 64, 0)) == "sand"
    do_all(scene, Dig((1, 64, 0)))
    assert not match.result().success
    do_all(scene, Dig((0, 64, 1)))
    assert match.result().success


def test_only_an_ore_counts_in_its_deepslate_form(facts):
    done = {"mine deepslate_iron_ore": 1, "mine deepslate_bricks": 1}
    met = [are_met(facts, [Objective(name=name, deed="mine")], State(deeds=done)) for name in ("iron_ore", "bricks")]
    assert met == [True, False]


def test_crafting_something_else_is_not_the_craft(scene, facts):
    match = acting(scene, Case("craft", "stick", ["give @s stick", "give @s oak_log"]))
    do_all(scene, Craft(facts.recipes_for["oak_planks"][0], {"oak_log": 1}))
    assert not match.result().success


def test_a_mob_that_dies_of_something_else_is_no_kill(scene):
    match = acting(scene, Case("kill", "cow", ["summon cow ~2 ~ ~"]))
    scene.level.mobs.hurt(*scene.level.mobs.present.values(), 100)
    do_all(scene, Wait(5), Move((1, 64, 0)))
    assert not scene.body.creatures()
    assert not match.result().success


def test_walking_in_the_biome_of_the_spawn_does_not_find_it(scene):
    match = acting(scene, Case("find", "plains"))
    do_all(scene, Dig((-1, 63, 0)), Move((1, 64, 0)), Move((2, 64, 0)))
    assert not match.result().success


def test_a_mob_that_stands_beside_an_idle_agent_is_not_found(scene):
    match = acting(scene, Case("find", "cow", ["summon cow ~1 ~ ~"]))
    do_all(scene, Wait(5), Wait(200))
    assert not match.result().success


def test_a_mob_behind_a_wall_is_not_found(scene):
    match = acting(scene, Case("find", "cow", ["fill ~2 ~-1 ~-1 ~4 ~2 ~1 stone hollow", "summon cow ~3 ~ ~"]))
    do_all(scene, Move((1, 64, 0)))
    assert not match.result().success


def test_finishing_a_shape_that_stood_there_is_not_building_it(scene):
    match = acting(scene, Case("build", "pillar", ["give @s dirt 4", "fill ~ ~ ~ ~ ~2 ~ dirt", "tp ~ ~3 ~"]))
    do_all(scene, Pillar("dirt"))
    assert not match.result().success


def test_a_pillar_with_a_gap_is_none(scene):
    match = acting(scene, Case("build", "pillar", ["give @s dirt 4"]))
    do_all(scene, *(Place("dirt", (1, y, 0)) for y in (64, 65, 66)), Dig((1, 64, 0)), Pillar("dirt"))
    do_all(scene, Wait(20), Place("dirt", (1, 67, 0)))
    assert not match.result().success


def test_a_lid_on_a_hole_that_was_there_is_no_burrow(scene):
    match = acting(scene, Case("build", "burrow", ["give @s dirt", "fill ~1 ~-3 ~ ~1 ~-1 ~ air"]))
    do_all(scene, Place("dirt", (1, 63, 0)))
    assert not match.result().success


def test_a_golem_whose_head_comes_first_does_not_come_alive(scene):
    case = CASES["snow_golem"]
    match = match_of(scene, replace(case, commands=[*case.commands, "setblock ~2 ~2 ~ stone"]))
    do_all(scene, Place("snow_block", (1, 64, 0)), Place("carved_pumpkin", (1, 66, 0)), Place("snow_block", (1, 65, 0)))
    assert not match.result().success


def test_a_day_in_which_the_agent_died_is_not_survived(scene):
    match = match_of(scene, CASES["survive"])
    EmbeddedOperator(scene.body).carry_out(read_command(scene.resources.facts, "tp ~ ~60 ~"))
    do_all(scene, Wait(DAY))
    assert (match.result().status, scene.body.status().deeds) == ("died", {})


def test_no_statistic_meets_a_free_task_or_an_empty_one(scene, facts):
    assert not match_of(scene, Case("free", "dirt", ["give @s dirt"])).play().success
    assert not are_met(facts, [], State(inventory={"dirt": 1}))


@pytest.mark.parametrize(
    "objective",
    [Objective(name="cow", deed="mine"), Objective(name="castle", deed="build"), Objective(name="dirt", count=0)],
    ids=str,
)
def test_an_objective_that_the_world_cannot_count_is_refused(facts, objective):
    check_objectives(facts, [Objective(name=case.name, deed=case.deed) for case in CASES.values()])
    with pytest.raises(InputError, match="no goal that gitm knows"):
        check_objectives(facts, [objective])
