import pytest

from gitm.knowledge import embedder
from gitm.knowledge.base import KnowledgeBase
from gitm.records.errors import InputError
from gitm.records.plans import Goal


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("where do I find diamonds", "Getting diamonds"),
        ("how to craft an iron_pickaxe", "Iron Pickaxe"),
        ("what lights up a cave", "Torches and light"),
        ("which fuel smelts the most", "Fuel for a furnace"),
    ],
)
def test_a_question_finds_its_answer(knowledge, query, title):
    assert title in [document.title for document, _ in knowledge.search(query, 3)]


def test_every_item_has_a_document(knowledge, facts):
    assert {document.name for document in knowledge.documents if document.kind == "item"} == set(facts.items)


@pytest.mark.parametrize(
    ("item", "advice"), [("diamond", "y = -56"), ("raw_iron", "y = 18"), ("cobblestone", "dig down")]
)
def test_a_goals_info_holds_the_retrieved_article(knowledge, item, advice):
    assert advice in knowledge.info(Goal(object=item, count=1, method="gather"))


def test_the_index_is_read_from_disk_the_second_time(facts, home):
    embedded = []
    hits = KnowledgeBase(facts, lambda texts: embedded.extend(texts) or texts).search("torch", 1)
    assert (embedded, hits[0][0].name) == ([], "torch")


def test_a_local_copy_of_the_model_is_used(knowledge, tmp_path, monkeypatch):
    expected = embedder.MiniLM().embed_query("stone")
    (tmp_path / "onnx").mkdir()
    for name, file in zip(embedder.FILES, embedder._files(), strict=True):
        (tmp_path / name).symlink_to(file)
    monkeypatch.setenv("GITM_EMBEDDING_MODEL", str(tmp_path))
    assert embedder.MiniLM().embed_query("stone") == expected
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(InputError, match=r"tokenizer\.json does not exist"):
        embedder.MiniLM()
