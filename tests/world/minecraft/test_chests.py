"""A bot's given chest on a server, from one run to the next."""

from gitm.interface.living.chests import give_chest
from gitm.memory.world_store import WorldStore
from tests.interface.living.test_recall import join

CHEST, OTHERS = (9, 64, 0), (0, 64, 2)


def test_it_remembers_its_chest_and_what_it_put_there(server_scene, tmp_path):
    scene, store = server_scene, WorldStore(tmp_path / "worlds.db")
    scene.put("chest", [CHEST, OTHERS])
    player, recall = join(scene, store, scene.settings, stick=5)
    assert give_chest(player, (9, 64, 2)) == CHEST
    assert scene.act("store", object="stick").ok
    recall.save()
    player, _ = join(scene, store, scene.settings)
    assert (player.base.chests, player.base.notices()) == ({CHEST: {"stick": 5}}, [])
    assert scene.act("take", object="stick", count=2).state.stored == {"stick": 3}
    assert scene.held == {"stick": 2}
