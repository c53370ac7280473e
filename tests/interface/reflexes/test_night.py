"""Nights and monsters at someone's base."""

import pytest

from gitm.game import timing
from gitm.game.palette import shifted
from gitm.interface.action_table import actions_for
from gitm.interface.skills import night
from gitm.interface.skills.indoors import is_indoors
from gitm.records.events import Reacted, Stepped
from gitm.world.embedded.owner import OwnerBody
from gitm.world.embedded.rules.survival import SurvivalRules
from gitm.world.mechanics.legality import RefusedError
from tests import bases
from tests.bases import HOME, move_in, run

LATE = timing.SUNLESS.stop - 1500
BED = shifted(HOME, *bases.BED)


def causes(scene):
    return [event.primitive.split()[0] for event in scene.events if isinstance(event, Stepped)]


def reflexes(scene):
    return [event.reflex for event in scene.events if isinstance(event, Reacted)]


def test_it_looks_through_the_houses_for_a_bed_and_sleeps(scene):
    player, _ = move_in(scene, (9, 64, 3))
    scene.set_time(timing.SUNLESS.start)
    assert run(scene, night.spend_night(player)) == "slept until morning"
    assert bases.changed(scene.world, HOME) == {}


def test_it_waits_indoors_when_someone_lies_in_the_bed(scene):
    player, _ = move_in(scene)
    scene.world.spawn({}, shifted(BED, 1, 1, 0))
    scene.set_time(LATE)
    assert run(scene, night.spend_night(player)) == "waited for the morning indoors"
    assert "sleep" not in causes(scene)


def test_it_tries_the_bed_once_when_others_stay_awake(scene, monkeypatch):
    def sleep(self, primitive):
        yield 200
        raise RefusedError("the night did not pass")

    monkeypatch.setattr(SurvivalRules, "sleep", sleep)
    player, _ = move_in(scene)
    scene.set_time(LATE - 1000)
    assert run(scene, night.spend_night(player)) == "waited for the morning indoors"
    assert causes(scene).count("sleep") == 1


def test_a_room_is_indoors_and_a_pen_or_a_porch_is_not(scene):
    scene.fill("oak_planks", (-3, 67, -3), (3, 67, 3))
    player, _ = move_in(scene)
    assert is_indoors(player, (-6, 64, -2))
    assert not is_indoors(player, HOME)
    assert not is_indoors(player, (0, 64, 7))


def test_unarmed_at_night_it_goes_to_bed_instead_of_digging_in(scene):
    move_in(scene, dirt=20)
    scene.set_food(20)
    scene.set_time(timing.NIGHT.start + 300)
    assert scene.act("wait", seconds=2).reflexes == {"take shelter": 1}
    assert scene.world.time_of_day not in timing.SUNLESS
    assert {"dig", "place"}.isdisjoint(causes(scene))


def test_with_no_house_it_digs_in_off_the_land(scene):
    player, _ = move_in(scene, home=None)
    player.base.set_home(HOME)
    scene.set_food(20)
    scene.set_time(LATE)
    assert scene.act("wait", seconds=2).reflexes["take shelter"] == 1
    assert player.position[1] < 63
    assert not player.base.protects(player.position)


@pytest.mark.parametrize(("health", "walls_in"), [(9, False), (4, True)])
def test_it_walls_itself_in_on_the_land_only_when_about_to_die_and_takes_the_walls_down(scene, health, walls_in):
    player, _ = move_in(scene, home=None, dirt=20)
    player.base.set_home(HOME)
    scene.set_food(20)
    scene.body.vitals.health = health
    scene.summon("skeleton", (3, 64, 0))
    scene.set_time(timing.SUNLESS.start)
    scene.act("wait", seconds=1)
    assert reflexes(scene)[0] == "flee skeleton"
    placed = [
        tuple(map(int, e.primitive.split()[1:4]))
        for e in scene.events
        if isinstance(e, Stepped) and "place" in e.primitive
    ]
    placed = [at for at in placed if player.base.protects(at)]
    assert bool(placed) == walls_in
    assert {scene.block(at) for at in placed} <= {"air"}


def test_a_creeper_is_led_off_the_land_before_it_is_fought(scene):
    player, _ = move_in(scene, (4, 64, 3), iron_sword=1)
    scene.set_food(20)
    scene.level.mobs.summon("creeper", (-4, 64, 3))
    assert "lead creeper away" in scene.act("wait", seconds=40).reflexes
    blows = [event.position for event in scene.events if isinstance(event, Stepped) and "attack" in event.primitive]
    assert blows
    assert not any(map(player.base.protects, blows))
    assert bases.changed(scene.world, HOME) == {}


@pytest.mark.parametrize(("action", "args"), [("come", {"to": "Alex"}), ("go_to", {"at": [0, 64, 9]})])
def test_unarmed_at_night_it_still_goes_where_an_owner_close_by_wants_it(scene, action, args):
    player, _ = move_in(scene, home=None, dirt=20)
    player.base.set_owners([OwnerBody(scene.world, "Alex", (12, 64, 0)).username])
    player.scan()
    scene.set_food(20)
    scene.set_time(LATE)
    scene.interface.actions = actions_for(has_owner=True)
    feedback = scene.act(action, **args)
    assert (feedback.ok, feedback.reflexes) == (True, {})


def test_a_guest_digs_no_pit_that_it_could_not_roof(scene):
    scene.fill("sand", (-3, 58, -3), (3, 63, 3))
    move_in(scene, home=None)
    scene.set_food(20)
    scene.set_time(LATE)
    assert "take shelter" in scene.act("wait", seconds=2).reflexes
    assert bases.work_done(scene) == []
