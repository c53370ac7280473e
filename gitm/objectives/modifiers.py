"""Tells whether the words after an object only give its means, source or purpose. Any other word may be a demand."""

import re

from gitm.game import names
from gitm.game.facts import GameFacts
from gitm.objectives.kinds import kind_of
from gitm.records.plans import Objective


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PLAIN = _words(
    "a an and any appropriate area armor armour as available block blocks building choice chosen collection correct"
    " crafting damage decoration decorative enchantment entrance equipment equipped food gathered gear given hostile"
    " ingredients item items materials mobs necessary of or proper protection protective provided purposes ranged"
    " required resources right smelting sources strategy suitable the tool tools various weapon weapons your yourself"
)
# These say how a thing is come by, and so would be a demand on any other deed.
_OF_GETTING = _words(
    "areas breaking carving dust finding it layers locations over placing pouring raw shearing slimeball slimeballs"
    " source underground underwater"
)
_BEFORE_THINGS = ("using", "with", "from", "by", "like")
_ANYWHERE = re.compile(
    r"\b(?:(?:in|on|from|of) (?:minecraft|tilled soil|a crafting table"
    r"|(?:the|your) (?:(?:minecraft )?world|environment|ground|surroundings))"
    r"|to (?:secure|protect|use as|enchant|smelt|skip the night|(?:eat|wear|sleep in|survive)$)"
    r"|nearby$|(?<=your )hands? or)\b"
)
_BELOW = re.compile(r"\b(?:deep|in the) underground\b")
_GETTING = (None, "gain", "craft", "mine", "give")
_USUAL = ("stick", "shears", "crafting_table", "furnace", "enchanting_table")


def adds_nothing(facts: GameFacts, objective: Objective, modifiers: str) -> bool:
    """Whether meeting the objective also meets these words, such as "using sticks" or "for food"."""
    gets = objective.deed in _GETTING
    modifiers = _ANYWHERE.sub("for", _BELOW.sub("from underground", modifiers) if gets else modifiers)
    words, opener = modifiers.replace(",", " ").split(), ""
    while words:
        if words[0] in (*_BEFORE_THINGS, "for") and (gets or words[0] != "by"):
            opener = words.pop(0)
            continue
        length, thing = _thing(facts, words)
        is_plain = length < 2 and (words[0] in _PLAIN or (gets and words[0] in _OF_GETTING))
        if not (opener and (is_plain or (thing and _is_means(facts, objective, opener, thing)))):
            return False
        del words[: max(1, length)]
    return True


def _thing(facts: GameFacts, words: list[str]) -> tuple[int, str | None]:
    """The longest name that the words start with, after its length in words."""
    for length in range(min(3, len(words)), 0, -1):
        for known in (facts.groups, facts.items, facts.blocks, facts.mobs):
            if name := names.exactly(facts, " ".join(words[:length]), known):
                return length, name
    return 0, None


def _is_means(facts: GameFacts, objective: Objective, opener: str, thing: str) -> bool:
    """Whether the thing is only a means. A weapon, a tool of some metal and the material of a wall are demands."""
    if opener == "like":
        return True
    shapes = kind_of(objective).targets(facts, objective.name) if objective.deed == "build" else ()
    if opener == "for" or not (objective.deed in (*_GETTING, "enchant") or shapes):
        return False
    if shapes:
        parts = {name for layer in facts.builds[shapes[0]].layers for name in layer}
        return len(shapes) == 1 and (thing in parts or f"carved_{thing}" in parts)
    if thing in _USUAL or thing in facts.mobs:
        return True
    if thing in facts.groups:
        return not (objective.name in facts.groups and facts.items[facts.members(objective.name)[0]].tool)
    is_tool = thing in facts.items and facts.items[thing].tool
    return not (is_tool or opener == "with" or objective.name in facts.groups)
