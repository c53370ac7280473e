import pytest

from tests.world.embedded.entities.test_mobs import MIDNIGHT


@pytest.fixture
def night(scene):
    scene.world.difficulty = "normal"
    scene.set_time(MIDNIGHT)
    return scene
