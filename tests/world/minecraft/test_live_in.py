"""The short form of `benchmarks.live_in`: `gitm play` in a process of its own, judged by its owner's client."""

from contextlib import closing

import pytest

from benchmarks.live_in.owner import Owner
from benchmarks.live_in.visit import STOCK, live_in
from tests import bases

HOME = 0, 64, 0


class Admin:
    def __init__(self, squid):
        self.squid = squid

    def kill_bot(self):
        self.squid.order("kill", key="death.attack.generic")

    def restart(self):
        self.squid.order("stop", reason="Server closed")
        self.squid.order("start")


@pytest.mark.real_time(120)
def test_it_takes_orders_at_a_base_through_a_death_and_a_restart_and_harms_nothing(server_scene, squid, home):
    for at, name, properties in bases.layout(HOME):
        squid.order("setBlock", block=name, at=at, properties=properties)
    server_scene.tree((28, 64, 3))
    for x, _, z in bases.COWS:
        squid.order("summon", name="cow", at=(x, 64, z), shows={})
    squid.order("set", spawn=HOME, inventory=STOCK)
    with closing(Owner(squid.address)) as owner:
        squid.order("set", inventory={})
        report = live_in(owner, Admin(squid), squid.address, short=True, minutes=0, patience=90)
    assert all(report["orders"].values()), report["orders"]
    assert (report["base_changed"], report["lawn_changed"], report["chests_touched"]) == ({}, {}, [])
    assert (report["cows"], report["cows_hurt"]) == ([2, 2], 0)
    assert (report["exit_status"], report["bot"]["deaths"], report["bot"]["home"]) == (130, 1, list(HOME))
