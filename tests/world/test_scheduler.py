import pytest

from gitm.world.primitives import Dig, Move, Wait
from gitm.world.scheduler import INTERRUPTED, Actor, run, think


def follow(world, log, name, *primitives):
    for primitive in primitives:
        outcome = yield primitive
        log.append((world.tick, name, outcome))


def test_two_bodies_act_at_once_on_one_clock(scene):
    world, log = scene.fill("oak_log", (1, 64, 0)).world, []
    digger, walker = world.spawn({}, (0, 64, 0)), world.spawn({}, (0, 64, 5))
    actors = [
        Actor(digger, follow(world, log, "digger", Dig((1, 64, 0)))),
        Actor(walker, follow(world, log, "walker", *(Move((x, 64, 5)) for x in range(1, 21)))),
    ]
    run(world, actors, 1000)
    assert [tick for tick, name, _ in log if name == "digger"] == [60]
    assert log[0][1] == log[-1][1] == "walker"
    assert world.tick == 94  # the walk alone; the dig added nothing


def test_of_two_bodies_digging_one_block_only_one_gets_it(scene):
    world, log = scene.fill("oak_log", (1, 64, 0)).world, []
    bodies = [world.spawn({}, (x, 64, 0)) for x in (0, 2)]
    run(world, [Actor(body, follow(world, log, "", Dig((1, 64, 0)), Wait(20))) for body in bodies], 1000)
    assert sum(body.status().inventory.get("oak_log", 0) for body in bodies) == 1
    assert [outcome.reason for _, _, outcome in log if not outcome] == ["the block changed"]


def test_a_reflex_interrupts_a_dig_which_then_starts_from_nothing(scene):
    world, log = scene.fill("oak_log", (1, 64, 0)).world, []
    body = scene.spawn()
    world.after(30, world.alert)
    pending = [follow(world, log, "reflex", Wait(40))]
    routine = follow(world, log, "main", Dig((1, 64, 0)), Dig((1, 64, 0)))
    run(world, [Actor(body, routine, lambda: pending.pop() if pending else None)], 1000)
    assert [(tick, name) for tick, name, _ in log] == [(70, "reflex"), (70, "main"), (130, "main")]
    assert log[1][2] == INTERRUPTED
    assert log[2][2].ok


def test_the_time_limit_cuts_a_dig_short_and_leaves_the_block(scene):
    body = scene.fill("oak_log", (1, 64, 0)).spawn()
    run(scene.world, [Actor(body, follow(scene.world, [], "", Dig((1, 64, 0))))], 59)
    assert scene.world.tick == 59
    scene.world.advance(200)
    scene.world.advance(200)
    assert scene.block((1, 64, 0)) == "oak_log"


def test_thinking_takes_no_game_time_and_its_errors_reach_the_routine(scene):
    seen = []

    def routine():
        seen.append((yield from think(lambda: 42)))
        with pytest.raises(ZeroDivisionError):
            yield from think(lambda: 1 / 0)
        seen.append(scene.world.tick)

    run(scene.world, [Actor(scene.spawn(), routine())], 100)
    assert seen == [42, 0]
