"""What a player remembers of its world from one run to the next."""

import pytest

from gitm.interface.interface import Interface
from gitm.memory.world_store import WorldStore
from gitm.records.building import BuildingSite
from gitm.records.settings import Parts
from gitm.runtime.settings import Settings
from gitm.runtime.storage.worlds import load_world, world_name
from tests.scenes import Scene

SERVER = Settings(time_limit=1, server="localhost:25565")
CHESTS = [(3, 64, 0), (3, 64, 3), (-3, 64, 3)]
FAR_CHEST = (300, 64, 0)


@pytest.fixture
def store(tmp_path):
    return WorldStore(tmp_path / "worlds.db")


def join(scene, store, settings=SERVER, at=(0, 64, 0), **inventory):
    """Start a run: a new agent, which knows nothing but what is stored. A scene played before keeps its body."""
    body = scene.body or scene.spawn(at, **inventory)
    scene.interface = Interface(body, scene.resources.facts, scene.resources.palette, scene.events.append, guest=True)
    return scene.interface.player, load_world(scene.interface.player, settings, 0, store)


def settle(scene, store, settings=SERVER, **inventory):
    scene.put("chest", CHESTS)
    player, recall = join(scene, store, settings, **inventory)
    player.base.set_home((1, 64, 1))
    player.base.name_place("old farm", (200, 70, -40))
    player.base.set_mine((30, 64, 30))
    player.workshop.note_building("house", BuildingSite(origin=(9, 64, 9), unbuilt=({"planks": 4},)))
    for at in CHESTS:
        player.base.note_chest(at)
    player.base.note_chest(FAR_CHEST, {"diamond": 2})
    player.places.note("cow", (150, 64, 0))
    player.places.note_death((90, 12, 5))
    recall.save()
    return player, recall


def test_the_next_run_knows_what_this_one_did(scene, store):
    first, _ = settle(scene, store)
    second, _ = join(scene, store)
    assert second.base == first.base
    assert second.workshop.building_sites == first.workshop.building_sites != {}
    assert second.base.unopened == set(CHESTS)
    assert second.places.deaths == [(90, 12, 5)]
    assert scene.interface.state().places["cow"] == (150, 64, 0)


@pytest.mark.parametrize("change", ["contents", "given again"])
def test_the_next_run_knows_which_chest_was_given_last(scene, store, change):
    first, recall = settle(scene, store)
    if change == "contents":
        first.base.note_chest(CHESTS[0], {"coal": 1})
    else:
        first.base.give_chest(CHESTS[0])
    recall.save()
    assert list(join(scene, store)[0].base.chests) == list(first.base.chests)


def test_its_furnace_is_its_own_again_but_not_a_block_that_has_taken_the_place_of_its_table(scene, store):
    player, recall = join(scene, store, furnace=1, crafting_table=1)
    assert scene.act("place", object="furnace").ok
    assert scene.act("place", object="crafting_table").ok
    furnace, table = player.places.placed
    recall.save()
    later = Scene(scene.resources).fill("furnace", furnace).fill("oak_planks", table)
    player, _ = join(later, store)
    assert not player.protection.belongs_to_others(furnace)
    assert player.protection.belongs_to_others(table)
    assert "crafting_table" not in later.interface.state().places


def test_its_bed_is_its_own_again(scene, store):
    player, recall = join(scene, store, white_bed=1)
    assert scene.act("place", object="white_bed").ok
    (bed,) = player.places.placed
    recall.save()
    player, _ = join(scene, store)
    assert player.may_use(bed) and player.places.nearest(["white_bed"], player.position) == bed


def test_one_missing_chest_is_forgotten_on_sight_and_nothing_else(scene, store):
    settle(scene, store)
    (later := Scene(scene.resources)).put("chest", CHESTS[1:])
    player, recall = join(later, store)
    recall.save()
    assert [entry.at for entry in store.load(recall.name).of_kind("chest")] == [*CHESTS[1:], FAR_CHEST]
    assert player.base.notices() == ["The chest at 3 64 0 is gone, so I forgot it."]
    assert player.base.mine


def test_on_the_same_terrain_without_its_things_it_keeps_only_the_places(scene, store):
    settle(scene, store)
    player, recall = join(Scene(scene.resources), store)
    recall.save()
    assert (player.base.chests, player.base.mine, player.places.deaths) == ({}, None, [])
    assert (player.base.home, list(player.base.places)) == ((1, 64, 1), ["old farm"])
    assert "forgot the rest" in player.base.notices()[-1]
    assert not store.load(recall.name).of_kind("chest", "mine", "build", "death")


@pytest.mark.parametrize(("block", "low", "high", "feet"), [("air", 58, 63, 58), ("grass_block", 70, 70, 71)])
def test_lower_or_higher_terrain_is_another_world(scene, store, block, low, high, feet):
    player, recall = join(scene, store)
    player.base.set_home((500, 64, 500))
    player.base.note_chest(FAR_CHEST, {"diamond": 2})
    recall.save()
    later = Scene(scene.resources).fill(block, (-24, low, -24), (24, high, 24))
    player, recall = join(later, store, at=(0, feet, 0))
    later.act("go_to", at=[8, feet, 8])
    recall.save()
    assert player.base.notices() == [
        "This is not the world that I remember, so I forgot my old home, places and chests."
    ]
    assert not store.load(recall.name).of_kind("home", "chest")


def test_a_cellar_dug_around_it_is_no_other_world(scene, store):
    settle(scene, store)
    later = Scene(scene.resources).fill("oak_planks", (6, 60, 6), (17, 65, 17)).fill("air", (7, 61, 7), (16, 64, 16))
    player, _ = join(later, store, at=(11, 61, 11))
    assert player.base.notices() == []


def test_what_it_was_told_in_this_run_outlasts_noticing_the_reset(scene, store):
    settle(scene, store)
    later = Scene(scene.resources).fill("air", (-24, 61, -24), (70, 63, 24))
    player, _ = join(later, store, at=(68, 61, 0))
    assert player.base.places
    player.base.set_home((68, 61, 0))
    assert later.act("go_to", at=[0, 61, 0]).ok
    assert (player.base.home, player.base.places, player.base.chests) == ((68, 61, 0), {}, {})


def test_an_embedded_world_keeps_only_its_places(scene, store):
    embedded = Settings(time_limit=1)
    settle(scene, store, embedded)
    player, _ = join(Scene(scene.resources), store, embedded)
    assert (player.base.home, player.base.chests, player.workshop.building_sites) == ((1, 64, 1), {}, {})
    assert player.base.notices() == []


def test_a_server_that_tells_of_another_seed_has_another_world(scene, store):
    settle(scene, store)
    (later := Scene(scene.resources)).put("chest", CHESTS)
    later.world.seed = 1
    player, recall = join(later, store)
    recall.save()
    assert "not the world that I remember" in player.base.notices()[0]
    assert not store.load(recall.name).of_kind("home", "place", "chest")


def test_a_world_opened_to_lan_is_known_on_its_new_port_by_where_the_bot_stands_and_what_it_holds(scene, store):
    settle(scene, store, stick=3)
    other_port = Settings(time_limit=1, server="127.0.0.1:54321")
    stranger = Scene(scene.resources)
    assert join(stranger, store, other_port, stick=4)[0].base.home is None
    assert join(scene, store, other_port)[0].base.home == (1, 64, 1)
    assert [name.partition("@")[2] for name in store.names()] == ["localhost:54321"]


def test_worlds_are_told_apart():
    def name(username="gitm", seed=0, **settings):
        return world_name(Settings(time_limit=1, **settings), seed, username)

    assert name(server=" LocalHost") == name("GITM", 5, server="[::1]:25565") == "gitm@localhost:25565"
    others = name("bob", server="localhost"), name(server="localhost:1"), name(), name(seed=1), name(save="/saves/a")
    assert len({name(server="localhost"), *others}) == 6


def test_without_memory_nothing_is_read_or_written(scene, store):
    settle(scene, store, SERVER.model_copy(update={"parts": Parts(memory=False)}))
    assert not store.path.exists()


def test_a_failed_save_is_told_once_and_made_up_for(scene, store):
    player, recall = settle(scene, store)
    whole = store.path.read_bytes()
    store.path.write_bytes(b"not a database" * 100)
    player.base.set_home((2, 64, 2))
    recall.save()
    recall.save()
    assert player.base.notices() == ["I cannot save what I know of this world: file is not a database."]
    store.path.write_bytes(whole)
    recall.save()
    assert store.load(recall.name).of_kind("home")[0].at == (2, 64, 2)
