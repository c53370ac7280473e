import fcntl
import os
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gitm.knowledge.base import KnowledgeBase
from gitm.knowledge.facts import load_facts
from gitm.llm.config import NAMES
from gitm.runtime.garbage import collect_seldom
from gitm.runtime.resources import load_resources
from gitm.world.minecraft.install import install_driver
from tests import order
from tests.scenes import Scene
from tests.world.minecraft.stage import ServerScene, Squid, install_squid

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    collect_seldom()
    config.addinivalue_line("markers", "real_time(seconds): the test mostly waits, for about so long")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    items[:] = order.dealt(items, getattr(config, "workerinput", {}).get("workercount", 1))


@contextmanager
def in_turn(lock):
    """One worker at a time, so that the first makes what the others then find."""
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory, worker_id):
    """One for all of pytest's workers, so that they download and index once."""
    return tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent


@pytest.fixture(scope="session", autouse=True)
def session_home(common_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GITM_HOME", str(home := common_folder / "home"))
        providers = [name for name in os.environ if name.startswith(("OPENAI_", "AZURE_", "ANTHROPIC_", "OLLAMA_"))]
        for name in (*providers, *(f"GITM_{name.upper()}" for name in NAMES), "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield home


@pytest.fixture
def home(session_home, knowledge, tmp_path, monkeypatch):
    """An empty GITM_HOME but for the cache, which takes a while to fill."""
    (folder := tmp_path / "home").mkdir()
    (folder / "cache").symlink_to(session_home / "cache")
    monkeypatch.setenv("GITM_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def facts():
    return load_facts()


@pytest.fixture(scope="session")
def resources(session_home, common_folder):
    with in_turn(common_folder / "kit.lock"):
        return load_resources()


@pytest.fixture(scope="session")
def knowledge(resources):
    return resources.knowledge


@pytest.fixture(scope="session")
def search_index(knowledge, common_folder):
    """For a test that searches our own documents, which takes an index of them all."""
    with in_turn(common_folder / "search.lock"):
        KnowledgeBase(knowledge).search("stone", 1)


@pytest.fixture
def scene(resources):
    return Scene(resources)


@pytest.fixture
def nether(resources):
    scene = Scene(resources, "nether")
    scene.world.difficulty = "normal"
    return scene


@pytest.fixture(scope="session")
def outside_data():
    folder = Path(os.environ.get("GITM_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the outside data is absent; see docs/development.md")
    return folder


@pytest.fixture(scope="session")
def node():
    if not (shutil.which("node") and shutil.which("npm")):
        (pytest.fail if os.environ.get("GITM_TEST_NEEDS_NODE") else pytest.skip)("this needs Node.js and npm")


@pytest.fixture(scope="session")
def driver(node, session_home, common_folder):
    with in_turn(common_folder / "driver.lock"):
        install_driver(print)


@pytest.fixture(scope="session")
def squid(driver, common_folder, worker_id):
    with in_turn(common_folder / "squid.lock"):
        install_squid(common_folder / "squid")
    with closing(Squid(common_folder / "squid", worker_id)) as squid:
        yield squid


@pytest.fixture
def server_scene(resources, squid):
    with closing(ServerScene(resources, squid)) as scene:
        yield scene
