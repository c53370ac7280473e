"""An action counts what it made, whatever a reflex does with it meanwhile."""

from dataclasses import replace

from gitm.world.primitives import Craft


def test_bread_that_is_eaten_at_once_was_still_made(scene):
    scene.spawn(wheat=3, crafting_table=1)
    scene.set_food(4)
    feedback = scene.act("craft", object="bread")
    assert (feedback.message, feedback.reflexes) == ("made 1 bread", {"eat bread": 1})


def test_potatoes_that_are_eaten_from_the_furnace_were_still_made(scene):
    scene.fill("furnace", (1, 64, 0)).spawn(potato=2, coal=1)
    scene.act("wait", seconds=1)
    scene.interface.keep({"potato": 2})
    scene.set_food(6)
    feedback = scene.act("smelt", object="baked_potato", count=2)
    assert (feedback.message, feedback.reflexes) == ("made 2 baked_potato", {"eat baked_potato": 1})


def test_armour_that_is_put_on_before_the_craft_has_ended_is_made_once(scene):
    """A server hands the result over while the window is still being closed."""
    body = scene.spawn(iron_ingot=14, crafting_table=1)
    scene.set_food(20)
    start, outcome, started = body.start, body.outcome, []
    body.start = lambda primitive: (started.append(primitive), start(primitive))
    body.outcome = lambda: None if started and isinstance(started[-1], Craft) else outcome()
    feedback = scene.act("craft", object="iron_leggings")
    assert (feedback.message, feedback.reflexes) == ("made 1 iron_leggings", {"wear iron_leggings": 1})
    assert scene.held == {"iron_ingot": 7, "iron_leggings": 1}


def test_a_result_that_the_server_shows_late_is_waited_for(scene):
    inventory = scene.spawn(oak_log=1).inventory
    add = inventory.add

    def add_later(pile):
        late, pile.count = replace(pile), 0
        scene.world.after(15, lambda: add(late))

    inventory.add = add_later
    assert scene.act("craft", object="oak_planks").message == "made 4 oak_planks"
