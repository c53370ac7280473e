"""An agent with a home and an owner, who goes to the Nether."""

from gitm.records.plans import Action
from gitm.servers.mcp.reports import observation, steps_to


def to_the_nether(household, scene, **inventory):
    """Start at home, with a lit portal beyond the protected land, and go through it."""
    scene.fill("obsidian", (40, 63, 29), (40, 67, 32)).fill("nether_portal", (40, 64, 30), (40, 66, 31))
    session = household.start(inventory=inventory, keeps_time=True)
    session.interface.player.places.note("nether_portal", (40, 64, 30))
    session.script(["this is home", "call this place well"])
    order = session.submit_action(Action(name="enter", args={"dimension": "nether"}))
    household.play(30)
    assert scene.body.status().dimension == "nether", order.reply
    return session


def test_home_and_its_protected_land_stay_in_the_overworld(household, scene):
    session = to_the_nether(household, scene)
    player, seen = session.interface.player, observation(session)
    assert not player.base.protects(player.position)
    assert not player.protection.is_off_limits((0, 63, 0))
    assert (seen["dimension"], seen["home"], seen["owners_in_sight"]) == ("nether", [0, 64, 0], {})
    assert seen["dimensions"] == {"home": "overworld", "well": "overworld"}
    where, back = household.run("where are you", "go to well")
    assert "in the Nether, with health" in where.reply
    assert (back.status, scene.body.status().dimension) == ("done", "overworld")
    assert player.base.protects(player.position)


def test_a_client_is_told_the_steps_from_where_the_agent_is(household, scene):
    session = to_the_nether(household, scene, iron_pickaxe=1)
    assert [step["object"] for step in steps_to(session, "quartz and sand")["steps"]] == ["quartz", "overworld", "sand"]


def test_it_comes_back_to_hand_things_over(household, scene):
    to_the_nether(household, scene, quartz=3)
    (order,) = household.run("give me 3 quartz")
    assert (order.status, dict(household.owner.status().inventory)) == ("done", {"quartz": 3}), order.reply


def test_it_goes_home_when_it_is_left_idle(household, scene):
    session = to_the_nether(household, scene)
    household.play(120)
    assert (scene.body.status().dimension, session.interface.player.base.protects(scene.body.position)) == (
        "overworld",
        True,
    )


def test_it_does_not_look_in_the_overworld_for_what_it_lost_in_the_nether(household, scene):
    to_the_nether(household, scene, iron_pickaxe=1)
    scene.world.difficulty = "normal"
    scene.world.after(5, lambda: scene.body.attacked(100, scene.resources.facts.mobs["zombie"]))
    household.play(10)
    said = " ".join(line.text for line in household.said)
    assert "in the Nether and dropped" in said
    assert "I leave my things where I died: they are in the Nether." in said


def test_each_order_for_a_portal_builds_one_beyond_the_protected_land(household, scene):
    player = household.start(inventory={"obsidian": 20, "flint_and_steel": 1, "dirt": 20}).interface.player
    _, *orders = household.run("this is home", "build a nether portal", "make a portal")
    assert [order.status for order in orders] == ["done", "done"], [order.reply for order in orders]
    assert (player.status.deeds["light nether_portal"], player.dimension) == (2, "overworld")
    assert "obsidian" not in scene.held and not player.base.protects(
        player.places.nearest(["nether_portal"], (0, 64, 0))
    )
    assert household.run("where is the portal")[0].reply.startswith("The nearest nether portal that I remember")
