"""Resolves what people and models call a thing to its id."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping

from gitm.game.dimensions.end_portal import STRONGHOLD
from gitm.game.facts import GameFacts

LONGEST_NAME = 4  # words
PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))


class UnknownNameError(ValueError):
    """No item, block, mob or biome has this name. The message suggests near misses."""

    def __init__(self, text: str, suggestions: list[str]) -> None:
        hint = f" Did you mean {' or '.join(suggestions)}?" if suggestions else ""
        super().__init__(f"Nothing is called {text!r}.{hint}")
        self.suggestions = suggestions


def resolve(facts: GameFacts, text: str, *, groups: bool = True, blocks: bool = False) -> str:
    """Return the id of the item meant by the text or, where allowed, of the group, block, mob or biome."""
    tables: list[Collection[str]] = [facts.items, *([facts.groups] if groups else [])]
    tables += [facts.blocks, facts.mobs, [STRONGHOLD], facts.floors, facts.biomes] if blocks else []
    typed = _spell(text)
    if any(typed in table for table in tables):
        return typed
    known = {name for table in tables for name in table}
    if found := _match(facts, typed, known):
        return found
    if title := _match(facts, typed, facts.item_titled):
        return facts.item_titled[title]
    close = difflib.get_close_matches(typed, sorted(known), n=3, cutoff=0.7)
    if typed in facts.groups:
        close = list(facts.groups[typed][:3])
    raise UnknownNameError(text.strip(), close or sorted(name for name in known if name.endswith(f"_{typed}"))[:3])


def exactly(facts: GameFacts, text: str, known: Collection[str]) -> str | None:
    """Return the one of those names that the text means, with no look for a near miss."""
    return _match(facts, _spell(text), known)


def mentioned(facts: GameFacts, text: str) -> list[str]:
    """Return the items and groups that a text names, in its order. Of two names that overlap, the longer counts."""
    words, known = re.findall(r"[a-z0-9]+", text.lower()), {*facts.items, *facts.groups}
    found: list[str] = []
    while words:
        phrases = ((size, exactly(facts, "_".join(words[:size]), known)) for size in range(LONGEST_NAME, 0, -1))
        size, name = next((pair for pair in phrases if pair[1]), (1, None))
        words, found = words[size:], [*found, *filter(None, [name])]
    return list(dict.fromkeys(found))


def biome(facts: GameFacts, text: str) -> str:
    if found := exactly(facts, text, facts.biomes):
        return found
    raise UnknownNameError(text.strip(), difflib.get_close_matches(_spell(text), facts.biomes) or list(facts.biomes))


def _spell(text: str) -> str:
    return re.sub(r"[\s_'-]+", "_", text.strip().lower().removeprefix("minecraft:")).strip("_")


def _match(facts: GameFacts, typed: str, known: Collection[str]) -> str | None:
    for form in _forms(typed):
        for name in (form, facts.renamed.get(form), facts.aliases.get(form), facts.biome_aliases.get(form)):
            if name in known:
                return name
    return None


def _forms(typed: str) -> Iterator[str]:
    for form in (typed, re.sub(r"^gold_", "golden_", re.sub(r"^wood_", "wooden_", typed))):
        yield form
        yield from (form.removesuffix(plural) + singular for plural, singular in PLURALS if form.endswith(plural))
        yield form + "s"
        yield form.removeprefix("any_")
        yield form.replace("s_of_", "_of_")


def counts(items: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {item}" for item, count in items.items())
