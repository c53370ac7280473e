"""Building and lighting a Nether portal, without going through it."""

import re
from collections.abc import Container

from gitm.game.dimensions.portals import LIGHTER, NETHER_PORTAL
from gitm.game.facts import GameFacts
from gitm.game.rows import END, NETHER
from gitm.objectives.kinds.enter import way_to_build
from gitm.objectives.kinds.kind import ObjectiveKind, Prerequisites, count_held, pickaxe_to_tunnel
from gitm.objectives.nouns import VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State

FOR_A_MOULD, FOR_A_FRAME = 48, 6  # blocks to build with, which are topped up when under half are held
_MAKING = ("build", "construct", "erect", "make", "create", "craft")
_PORTAL = r"(?:nether portal|portal(?: (?:in)?to the nether)?)"
_LIGHT = r"(?:light|activate|ignite)"
_AND_LIGHT_IT = re.compile(
    rf"{_LIGHT} an? {_PORTAL}|(?:{'|'.join(_MAKING)})(?: and {_LIGHT} (?:an? |the )?{_PORTAL}"
    rf"| (?:me |us )?(?:an? |the )?{_PORTAL}(?: ,)?(?: and)?(?: then)? {_LIGHT} it(?: up)?)"
)


class PortalKind(ObjectiveKind):
    """Light a Nether portal, which the rules first build. One that was lit before does not count."""

    name, action = "light", "build_portal"
    caption = "build and light a {target}"
    verbs = ("", *_MAKING)
    seconds_each = 2400  # most of it is the search for iron and lava
    takes_knowledge = True

    def read(self, phrase: VerbPhrase) -> Objective | None:
        is_named = re.fullmatch(_PORTAL, phrase.noun) and phrase.amount.count(64) == 1
        return Objective(name=NETHER_PORTAL, deed=self.name) if is_named else None

    def read_idiom(self, sentence: str) -> Objective | None:
        return Objective(name=NETHER_PORTAL, deed=self.name) if _AND_LIGHT_IT.fullmatch(sentence) else None

    def limit(self, verb: str, noun: str) -> str | None:
        if verb in self.verbs and re.fullmatch(r"(?:\w+ )?portals?", noun):
            return 'It builds one Nether portal at a time. For the End\'s, say "go to the end".'
        return None

    def known_targets(self, facts: GameFacts) -> Container[str]:
        return (NETHER_PORTAL,)

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        if state.dimension == END:
            return Prerequisites([], goal, "No portal lights in the End.")
        way = way_to_build(facts, facts.passages[NETHER], state)
        needs = [Objective(name=item, count=count) for item, count in way.needs.items()]
        needs = [*pickaxe_to_tunnel(facts, state), *needs] if way.at else needs
        if all(count_held(facts, need.name, state.inventory) >= need.count for need in needs):
            needs += _blocks(facts, state, is_cast=bool(way.at))  # last, since the digging for the rest gives many
        info = f"Explore for {way.at}, where build_portal casts one." if way.at else "build_portal makes one."
        update = {"info": info, "tool": LIGHTER, "source": (way.at,) if way.at else ()}
        return Prerequisites(needs, goal.model_copy(update=update))

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        return [*search, Action(name=self.action)]


def _blocks(facts: GameFacts, state: State, *, is_cast: bool) -> list[Objective]:
    """Return the blocks to get for the mould, or for the corners of a frame of held obsidian."""
    wanted, held = FOR_A_MOULD if is_cast else FOR_A_FRAME, sum(state.inventory.get(it, 0) for it in facts.scaffolds)
    item = "any_cobblestone" if is_cast else "netherrack" if state.dimension == NETHER else "dirt"
    more = Objective(name=item, count=count_held(facts, item, state.inventory) + max(1, wanted - held))
    return [more] if 2 * held < wanted else []
