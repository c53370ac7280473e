import pytest

from gitm.interface.interface import Interface
from gitm.records.events import Stepped
from gitm.records.plans import Action, Plan
from gitm.world import scheduler

DUSK, MIDNIGHT = 12600, 18000


def spawn(scene, *, fighting_reflex=True, time=DUSK, **inventory):
    scene.world.difficulty = "normal"
    scene.set_time(time)
    body, resources = scene.spawn(**inventory), scene.resources
    scene.interface = Interface(
        body, resources.facts, resources.palette, scene.events.append, fighting_reflex=fighting_reflex
    )
    return body


def blows(scene):
    return sum(isinstance(event, Stepped) and event.primitive.startswith("attack") for event in scene.events)


def dead_end(scene):
    """A bedrock cell of two blocks, with room for the body and one mob."""
    scene.fill("bedrock", (-1, 63, -1), (2, 66, 1)).fill("air", (0, 64, 0), (1, 65, 0))


def test_a_stance_takes_no_time_and_lasts(scene):
    spawn(scene)
    assert (scene.act("stance", mode="hide").state.stance, scene.world.tick) == ("hide", 0)
    assert scene.act("wait", seconds=1).state.stance == "hide"
    assert not scene.act("stance", mode="dance").ok


def test_kills_by_reflex_are_counted_and_planned_ones_are_not(scene):
    spawn(scene, iron_sword=1)
    scene.summon("cow", (3, 64, 0))
    assert scene.act("attack", object="cow").ok
    scene.level.mobs.summon("zombie", (8, 64, 0))
    scene.act("wait", seconds=15)
    assert scene.interface.reflexes.kills == 1


def test_a_last_blow_counts_though_the_run_ends_within_the_reflex(scene):
    body = spawn(scene, iron_sword=1)
    interface = scene.interface
    scene.level.mobs.summon("skeleton", (3, 64, 0))
    waiting = interface.run(Action(name="wait", args={"seconds": 20}))
    actor = scheduler.Actor(body, waiting, interface.reflexes.check)
    scheduler.run(scene.world, [actor], 400, lambda: "kill skeleton" in body.status().deeds)
    assert (scene.world.tick < 400, interface.reflexes.kills) == (True, 1)


class Idle:
    name = "idle"

    def plan(self, query):
        equip, wait = Action(name="equip", args={"object": "iron_sword"}), Action(name="wait", args={"seconds": 20})
        return Plan(action_list=(equip, wait))


@pytest.mark.parametrize("on", [True, False])
def test_a_planner_that_never_attacks_wins_only_by_the_fighting_reflex(scene, on):
    scene.world.difficulty = "normal"
    scene.set_time(DUSK)
    scene.spawn(iron_sword=1)
    scene.level.mobs.summon("zombie", (6, 64, 0))
    result = scene.solve("kill zombie", 25, planner=Idle(), fighting_reflex=on)
    assert (result.status == "success", result.reflex_kills) == (on, int(on))


@pytest.mark.parametrize("mob", ["zombie", "skeleton", "creeper", "spider"])
@pytest.mark.parametrize(("fighting_reflex", "mode"), [(False, "auto"), (False, "fight"), (True, "hide")])
def test_it_runs_and_does_not_strike(scene, mob, fighting_reflex, mode):
    spawn(scene, fighting_reflex=fighting_reflex, iron_sword=1, dirt=16)
    scene.act("stance", mode=mode)
    scene.level.mobs.summon(mob, (4, 64, 0))
    feedback = scene.act("wait", seconds=10)
    assert (blows(scene), f"flee {mob}" in feedback.reflexes) == (0, True)


@pytest.mark.parametrize("fighting_reflex", [True, False])
def test_cornered_in_hiding_it_strikes_only_with_the_fighting_reflex(scene, fighting_reflex):
    dead_end(scene)
    spawn(scene, fighting_reflex=fighting_reflex, iron_sword=1)
    scene.act("stance", mode="hide")
    scene.level.mobs.summon("zombie", (1, 64, 0))
    scene.act("wait", seconds=4)
    assert bool(blows(scene)) == fighting_reflex


@pytest.mark.parametrize("mob", ["zombie", "skeleton"])
@pytest.mark.parametrize(("fighting_reflex", "mode"), [(False, "auto"), (True, "hide")])
def test_a_planned_attack_is_not_run_from(scene, mob, fighting_reflex, mode):
    spawn(scene, fighting_reflex=fighting_reflex, iron_sword=1)
    scene.act("stance", mode=mode)
    scene.level.mobs.summon(mob, (6, 64, 0))
    feedback = scene.act("attack", object=mob)
    assert (feedback.ok, feedback.reflexes, scene.interface.reflexes.kills) == (True, {}, 0)


@pytest.mark.parametrize(
    ("fighting_reflex", "mode", "digs_in"), [(True, "auto", True), (True, "fight", False), (False, "fight", True)]
)
def test_in_the_fight_stance_it_stays_out_at_night(scene, fighting_reflex, mode, digs_in):
    spawn(scene, fighting_reflex=fighting_reflex, time=MIDNIGHT)
    scene.act("stance", mode=mode)
    assert ("take shelter" in scene.act("wait", seconds=5).reflexes) == digs_in


@pytest.mark.parametrize(("mode", "reflex"), [("auto", "flee zombie"), ("fight", "fight zombie")])
def test_in_the_fight_stance_it_stands_against_the_odds(scene, mode, reflex):
    spawn(scene, iron_sword=1).vitals.health = 4
    scene.act("stance", mode=mode)
    for z in (0, 1):
        scene.level.mobs.summon("zombie", (4, 64, z))
    assert next(iter(scene.act("wait", seconds=1).reflexes)) == reflex
