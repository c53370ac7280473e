"""What is remembered of each dimension from one run to the next."""

import sqlite3
from contextlib import closing

from gitm import paths
from gitm.memory.world_store import WorldStore
from tests.interface.living.test_recall import CHESTS, join, settle


def travel(scene, player, dimension):
    scene.body.travel(dimension, (0, 64, 0))
    player.observe("look")
    player.look_around()


def test_each_entry_is_restored_and_checked_only_in_its_own_dimension(scene, tmp_path):
    player, recall = settle(scene, store := WorldStore(tmp_path / "worlds.db"))
    travel(scene, player, "nether")  # which has no chest where the Overworld has three
    player.base.name_place("fortress gate", (100, 70, 0))
    player.base.note_chest((300, 64, 0), {"quartz": 1})
    player.places.note_death((90, 12, 5))
    recall.save()
    keys = {entry.key for entry in store.load(recall.name).entries}
    assert {"chest 300 64 0", "chest 300 64 0 in nether", "death 90 12 5", "death 90 12 5 in nether"} <= keys

    player, recall = join(scene, store)
    assert (player.base.home, list(player.base.places), player.base.stored()) == (
        None,
        ["fortress gate"],
        {"quartz": 1},
    )
    assert player.base.find_home() == ("overworld", (1, 64, 1))
    assert "cow" not in scene.interface.state().places
    recall.save()
    assert {entry.key for entry in store.load(recall.name).entries} == keys
    travel(scene, player, "overworld")
    assert set(CHESTS) < set(player.base.chests)
    assert scene.interface.state().places["cow"] == (150, 64, 0)
    assert player.base.notices() == []


def test_there_is_one_home_and_one_place_of_a_name(scene, tmp_path):
    player, recall = settle(scene, store := WorldStore(tmp_path / "worlds.db"))
    travel(scene, player, "nether")
    player.base.set_home((5, 64, 5))
    player.base.name_place("old farm", (6, 64, 6))
    recall.save()
    entries = store.load(recall.name).of_kind("home", "place")
    assert [(entry.key, entry.dimension) for entry in entries] == [("home", "nether"), ("place old farm", "nether")]
    assert not player.base.of("overworld").protects((1, 64, 1))


def test_a_file_from_before_dimensions_is_all_of_the_overworld(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "worlds.db")) as db, db:
        db.executescript(paths.shipped("memory_store", "world_migrations", "001_worlds.sql").read_text())
        db.execute("PRAGMA user_version = 1")
        db.execute("INSERT INTO worlds VALUES ('seed:7', '', '2026-12-01')")
        db.execute("""INSERT INTO entries VALUES (1, 'seed:7', 'chest 3 64 -7', '{"kind":"chest","at":[3,64,-7]}')""")
    (entry,) = WorldStore(path).load("seed:7").entries
    assert (entry.key, entry.dimension) == ("chest 3 64 -7", "overworld")
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
