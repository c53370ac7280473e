"""Phrases that the feedback of several actions shares."""

from collections.abc import Mapping

from gitm.game.facts import GameFacts

NOT_COLLECTED = "; none was collected"


def in_sight(name: str, distance: float, *, already: bool) -> str:
    return f"{name} {'was in sight already' if already else 'is in sight'}, {distance:.0f} blocks away"


def listed(items: Mapping[str, int]) -> str:
    """Return counts as in "3 planks, 1 coal and 2 stick"."""
    *first, last = (f"{count} {item}" for item, count in items.items())
    return f"{', '.join(first)} and {last}" if first else last


def station_lacking(name: str) -> str:
    return f"it takes {'an' if name[0] in 'aeiou' else 'a'} {name}, and none is held or near"


def tool_lacking(facts: GameFacts, block: str, tool: str, inventory: Mapping[str, int]) -> str:
    """Return the least tool that a block takes, against the held tools of its kind."""
    kind = facts.items[tool].tool
    held = [item for item in inventory if kind and facts.items[item].tool == kind]
    article = "an" if tool[0] in "aeiou" else "a"
    return f"{block} takes {article} {tool} or better; you hold {' and '.join(held) or f'no {kind or tool}'}"
