import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.interface.interface import Interface
from gitm.world.primitives import Say


@pytest.fixture
def guest(scene):
    def guest(**inventory):
        scene.interface = Interface(
            scene.spawn(**inventory), scene.kit.facts, scene.kit.palette, scene.events.append, guest=True
        )
        return scene

    return guest


def test_a_guest_goes_round_a_wall_that_another_would_break(scene, guest):
    scene.fill("glass", (3, 64, -12), (3, 67, 12)).fill("oak_log", (10, 64, 0), (10, 66, 0))
    assert guest().act("mine", object="log").ok
    assert {scene.block((3, y, z)) for y in range(64, 68) for z in range(-12, 13)} == {"glass"}


@pytest.mark.parametrize("block", ["oak_planks", "chest", "oak_door", "cobblestone", "torch", "wheat"])
def test_a_guest_does_not_mine_what_looks_player_made_even_when_told_to(scene, guest, block):
    scene.fill(block, (1, 64, 0))
    assert not guest(iron_pickaxe=1).act("mine", object=block).ok
    assert scene.block((1, 64, 0)) == block


def test_a_guest_leaves_the_logs_of_a_house_and_fells_a_tree(scene, guest):
    scene.fill("oak_log", (2, 64, 0), (2, 66, 0)).fill("oak_planks", (2, 64, 1), (2, 66, 2))
    scene.fill("birch_log", (-15, 64, 0), (-15, 67, 0))
    assert guest().act("mine", object="log").change == {"birch_log": 1}


def test_a_guest_uses_anothers_table_and_leaves_it_but_keeps_out_of_their_furnace(scene, guest):
    scene.fill("crafting_table", (1, 64, 0)).fill("furnace", (-1, 64, 0))
    guest(cobblestone=8, sand=1, coal=1, stone_pickaxe=1)
    assert not scene.act("smelt", object="glass").ok
    assert scene.act("craft", object="furnace").ok
    assert scene.act("smelt", object="glass").ok
    assert scene.act("dig_down", ylevel=45).state.inventory["furnace"] == 1
    assert [scene.block((x, 64, 0)) for x in (1, -1)] == ["crafting_table", "furnace"]


def test_a_guest_digs_back_down_its_own_pillar(scene, guest):
    guest(iron_pickaxe=1).act("dig_down", ylevel=45)
    scene.act("go_up")
    assert scene.act("dig_down", ylevel=45).ok


@given(st.text(st.sampled_from("/ \n\t§\u200b\u2028a🙂") | st.characters(), max_size=300))
def test_no_text_becomes_a_command(text):
    line = Say(text).text
    assert not line.startswith(("/", " "))
    assert line.isprintable()
    assert len(line.encode("utf-16-le")) <= 400
