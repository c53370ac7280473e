"""Scores a model's first decomposition of 30 items, by the text that it is given.

The rows with a wiki need one to be imported, with `gitm kb build --from WIKI`.

Usage: python -m benchmarks.decomposition MODEL BASE_URL FOLDER    (run again, it asks only what the folder lacks)
"""

import sys
from collections.abc import Callable
from pathlib import Path

from gitm import paths
from gitm.decomposer.llm.route_reply import RouteReply, route_question
from gitm.decomposer.llm.validation import is_true
from gitm.game.facts import GameFacts
from gitm.knowledge.base import KnowledgeBase
from gitm.knowledge.imports import open_imported
from gitm.llm.client.chat import ChatClient
from gitm.llm.exchange import Answer
from gitm.llm.replies import BadReplyError, read_reply
from gitm.records.settings import ModelSettings
from gitm.runtime.resources import load_resources

# At even steps through those of the paper's 262 items that have a route here, in the order of their names, less the
# steps to a diamond, on which the prompt was tuned, and the prompt's examples.
ITEMS = """
    acacia_boat anvil birch_door book brown_mushroom clay compass dark_oak_boat diamond_block diamond_pickaxe
    emerald_block flint_and_steel gold_block golden_helmet gravel iron_bars iron_hoe item_frame ladder
    leather_chestplate melon_seeds oak_stairs rabbit redstone sandstone snowball spruce_stairs stone_hoe sugar vine
"""


def is_right(facts: GameFacts, chat: ChatClient, item: str, file: Path, text_on: Callable[[str], str]) -> bool:
    """The same prompt and schema as in play, and the check behind a result's `first_try_decompositions`."""
    if not file.exists():
        paths.write_whole(file, chat.answer(route_question(item, text_on(item))).model_dump_json().encode())
    try:
        return is_true(facts, item, read_reply(Answer.model_validate_json(file.read_bytes()), RouteReply))
    except BadReplyError:
        return False


if __name__ == "__main__":
    model, base_url, folder = sys.argv[1:]
    resources, chat, items = load_resources(), ChatClient(ModelSettings(model=model, base_url=base_url)), ITEMS.split()
    facts, shipped = resources.facts, KnowledgeBase(resources.knowledge)
    texts = {"none": lambda item: "", "shipped": lambda item: shipped.on_item(item).text}
    if imported := open_imported():
        library = KnowledgeBase(resources.knowledge, imported)
        texts["shipped-and-wiki"] = lambda item: library.on_item(item).text
        texts["wiki"] = lambda item: library.imported_on(item).text
    for name, text_on in texts.items():
        wrong = [item for item in items if not is_right(facts, chat, item, Path(folder, name, f"{item}.json"), text_on)]
        print(f"{model}, text {name}: {len(items) - len(wrong)} of {len(items)} right. Wrong: {' '.join(wrong)}")
