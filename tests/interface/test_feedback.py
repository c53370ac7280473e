import pytest

NO_TABLE, NO_FURNACE = (f"it takes a {name}, and none is held or near" for name in ("crafting_table", "furnace"))


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("explore", {"object": "log"}, "oak_log was in sight already, 3 blocks away; none was collected"),
        (
            "explore",
            {"object": "log", "strategy": "around"},
            "oak_log was in sight already, 3 blocks away; none was collected",
        ),
        ("explore", {"object": "plains"}, "this is plains already"),
        ("approach", {"object": "log"}, "within reach of oak_log; none was collected"),
        ("dig_down", {"ylevel": 64}, "at y=64 already; nothing was dug"),
        ("dig_down", {"ylevel": 70}, "at y=64 already, below 70; nothing was dug"),
        ("dig_down", {"ylevel": 9, "object": "log"}, "oak_log was in sight already, 3 blocks away; nothing was dug"),
        ("go_up", {}, "on the surface already, at y=64"),
    ],
)
def test_an_action_with_nothing_to_do_says_so(scene, name, args, message):
    scene.tree((3, 64, 0)).spawn()
    feedback = scene.act(name, **args)
    assert (feedback.ok, feedback.message, scene.world.tick) == (True, message, 0)


@pytest.mark.parametrize(
    ("held", "name", "args", "message"),
    [
        (
            {"oak_planks": 1},
            "craft",
            {"object": "wooden_pickaxe"},
            f"it takes 3 planks and 2 stick; you hold 1 planks and 0 stick; {NO_TABLE}",
        ),
        (
            {"oak_planks": 8},
            "craft",
            {"object": "chest", "count": 2},
            f"it takes 16 planks; you hold 8 planks; {NO_TABLE}",
        ),
        (
            {"oak_planks": 3},
            "craft",
            {"object": "stick", "count": 8},
            "made 4 of 8: the rest takes 2 planks; you hold 1 planks",
        ),
        (
            {"raw_iron": 1},
            "smelt",
            {"object": "iron_ingot", "count": 3},
            f"it takes 3 raw_iron; you hold 1 raw_iron; {NO_FURNACE}; the fuel held smelts 0 of 3",
        ),
        (
            {"raw_iron": 3, "furnace": 1, "oak_planks": 1},
            "smelt",
            {"object": "iron_ingot", "count": 3},
            "the fuel held smelts 1 of 3",
        ),
        (
            {"wooden_pickaxe": 1},
            "mine",
            {"object": "raw_iron"},
            "got 0 of 1: no raw_iron is in sight; iron_ore takes a stone_pickaxe or better; you hold wooden_pickaxe",
        ),
        ({"stone_pickaxe": 1}, "mine", {"object": "raw_iron"}, "got 0 of 1: no raw_iron is in sight"),
    ],
)
def test_one_failure_tells_all_that_is_lacking(scene, held, name, args, message):
    scene.spawn(**held)
    feedback = scene.act(name, **args)
    assert (feedback.ok, feedback.message) == (False, message)


def test_a_monster_that_was_given_up_is_still_a_threat(scene):
    scene.world.difficulty = "normal"
    scene.spawn()
    for name, at in (("creeper", (9, 64, 0)), ("creeper", (0, 64, 20)), ("cow", (0, 64, -5))):
        scene.summon(name, at)
    scene.act("go_up")
    mobs = scene.interface.player.mobs
    for mob in mobs.in_sight:
        mobs.give_up(mob, 0, visible=True)
    state = scene.act("go_up").state
    assert "creeper" not in state.nearby
    assert {name: (one.distance, one.count) for name, one in state.threats.items()} == {"creeper": (9, 2)}
