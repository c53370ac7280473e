"""An owner on a server, played by a second bot."""

import pytest

import gitm
from gitm.world.minecraft.bot import Bot, Login
from gitm.world.primitives import Move, Toss, Wait


@pytest.mark.real_time(12)
def test_solve_brings_things_to_an_owner_whose_name_is_in_another_letter_case(server_scene, squid, home):
    owner = server_scene.spawn((9, 64, 2))
    squid.order("set", spawn=(0, 64, 0), inventory={"diamond": 3})
    result = gitm.solve("bring me 2 diamonds", server=squid.address, owner=owner.username.upper(), time_limit=40)
    assert (result.status, result.inventory, result.deeds["give diamond"]) == ("success", {"diamond": 1}, 2)
    owner.catch_up()
    assert owner.status().inventory == {"diamond": 2}


@pytest.mark.real_time(10)
def test_a_throw_that_someone_else_or_the_thrower_picks_up_is_no_gift(server_scene, squid):
    squid.order("set", spawn=(3, 64, 0))
    bystander = server_scene.join(Bot, Login("Mallory"))
    bot = server_scene.spawn(stick=2)
    bot.listen_to(["Alex", "mallory"])
    steps = Toss("stick", 1, (1, 0, 0), to="Alex"), Toss("stick", 1, (-1, 0, 0), to="Alex"), Wait(50)
    for step in (*steps, *(Move((x, 64, 0)) for x in (-1, -2, -3)), Wait(10)):
        assert server_scene.do(step)[0]
    bystander.catch_up()
    assert bystander.status().inventory == server_scene.held == {"stick": 1}
    assert "give stick" not in bot.status().deeds
    assert (bot.is_online("MALLORY"), bot.is_online("Alex")) == (True, False)
