import pytest

from gitm.memory.store import MemoryStore
from gitm.records.plans import State
from gitm.records.settings import Parts
from tests.model_server import queries, sensible, serving, settings


@pytest.fixture
def ask_model(resources, tmp_path):
    def ask_model(text, script=sensible, model="scripted", knowledge=True, assist=True, **inventory):
        """The tree, the queries, and the counts that a result would hold."""
        store = MemoryStore(tmp_path / "memory.db")
        with serving(script) as (url, requests):
            parts = Parts(knowledge=knowledge, assist=assist)
            components = resources.components(
                settings(url, model=model), parts, store.snapshot(), learns=True, store=store
            )
            tree = components.decomposer.decompose(
                components.understand(resources.facts, text), State(inventory=inventory)
            )
        return tree, queries(requests), components.planning_counts(resources.facts)

    return ask_model
