import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gitm.evaluation.episode import Kit
from gitm.knowledge.base import KnowledgeBase
from gitm.knowledge.facts import load_facts
from tests.scenes import Scene

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GITM_HOME", str(home := tmp_path_factory.mktemp("home")))
        for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield home


@pytest.fixture
def home(session_home, knowledge, tmp_path, monkeypatch):
    """An empty GITM_HOME but for the index, which takes a while to make."""
    folder = tmp_path / "home"
    (folder / "cache").mkdir(parents=True)
    for index in (session_home / "cache").glob("*.faiss"):
        os.link(index, folder / "cache" / index.name)
    monkeypatch.setenv("GITM_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def facts():
    return load_facts()


@pytest.fixture(scope="session")
def knowledge(facts, session_home):
    return KnowledgeBase(facts)


@pytest.fixture(scope="session")
def kit(facts):
    return Kit.of(facts, lambda goal: f"About {goal.object}.")


@pytest.fixture
def scene(kit):
    return Scene(kit)


@pytest.fixture(scope="session")
def outside_data():
    folder = Path(os.environ.get("GITM_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the outside data is absent; see docs/development.md")
    return folder
