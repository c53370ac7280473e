"""What every kind of objective has: its wording, its prerequisites, its rule plan and its check."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

from gitm.game import digging
from gitm.game.facts import GameFacts
from gitm.game.rows import Dimension
from gitm.objectives.nouns import Context, VerbPhrase
from gitm.records.plans import Action, Goal, Objective, Query, State


class Observed(Protocol):
    """What progress is read from: a body's `Status`, or the agent's `State`."""

    @property
    def holdings(self) -> Mapping[str, int]: ...

    @property
    def position(self) -> tuple[int, int, int]: ...

    @property
    def dimension(self) -> Dimension: ...

    @property
    def deeds(self) -> Mapping[str, int]: ...


class Prerequisites(NamedTuple):
    """The items to hold first, and then the goal that does the rest, if holding them is not all."""

    needs: list[Objective]
    goal: Goal | None
    reason: str | None = None  # why it cannot be done from this state, if so
    # Gives them anew, less the items that cannot be had by a test; for a goal that can be met in part.
    narrowed: Callable[[Callable[[Sequence[Objective]], bool]], "Prerequisites"] | None = None


class Complement(NamedTuple):
    """A clause without the words that say for whom or where, and with the verb that these words call for."""

    verb: str
    rest: str
    player: str | None = None


class ObjectiveKind:
    """A kind of objective. The defaults suit one that the world's statistics count, and that one action does."""

    name: ClassVar[str | None]  # stored as an objective's `deed`
    verbs: ClassVar[tuple[str, ...]] = ()  # that ask for it; kinds that share one are asked in the order listed
    limits: ClassVar[Mapping[str, str]] = {}  # by verb, for `limit`
    seconds_each: ClassVar[int] = 0  # of waiting, for which a default time limit is extended
    is_momentary: ClassVar[bool] = False  # it may cease to hold, so it is crossed off when it is reached in its turn
    action: ClassVar[str] = ""  # that the rule plan ends with
    hint: ClassVar[str] = ""  # the goal's info, for a model that the facts assist
    takes_knowledge: ClassVar[bool] = False  # its prerequisites come from the facts, and not just from its wording
    caption: ClassVar[str] = "{verb} {count} {target}"  # how its goal is shown to users
    one_at_a_time: ClassVar[bool] = False  # a rule plan does one, and the next is planned anew
    ends_in_items: ClassVar[bool] = False  # when it is met, its items are held
    shows_progress: ClassVar[bool] = True  # if not, its goal is met when a plan for it has run through
    ends_with_plan: ClassVar[bool] = False  # and the objective too, if that plan says that it is done
    is_fight: ClassVar[bool] = False  # no errand interrupts it, and a reflex may meet it
    is_long: ClassVar[bool] = False  # it lasts into the night, so the agent gets food and a weapon
    needs_owner: ClassVar[bool] = False  # it is done for a player
    gathers_first: ClassVar[bool] = False  # several in a row get all their prerequisites before the first is done

    def complement(self, context: Context, verb: str, rest: str) -> Complement | None:
        """A typed clause as it is to be read, if words such as "to me" or "in the chest" make it one of this kind."""
        return None

    def read(self, phrase: VerbPhrase) -> Objective | None:
        """The objective that one of its verbs asks for with this object, or None if it is not for this kind."""
        return phrase.objective(self.name, phrase.item)

    def read_idiom(self, sentence: str) -> Objective | None:
        """The objective of a whole sentence that is not made of verbs and their objects."""
        return None

    def limit(self, verb: str, noun: str) -> str | None:
        """What to tell a user of this kind's limits, when no kind can read the verb with the noun."""
        return self.limits.get(verb)

    def targets(self, facts: GameFacts, name: str) -> tuple[str, ...]:
        """The items, blocks, mobs or shapes that count for the name."""
        return facts.members(name)

    def known_targets(self, facts: GameFacts) -> Container[str]:
        """All that `targets` may give for a valid name."""
        return facts.items

    def progress(self, facts: GameFacts, name: str, seen: Observed) -> int:
        """The count that has been reached."""
        return sum(seen.deeds.get(f"{self.name} {target}", 0) for target in self.targets(facts, name))

    def at_start(self, facts: GameFacts, objective: Objective, seen: Observed) -> Objective:
        """The objective as it is scored from this moment, so that what was done before does not count."""
        done = 0 if objective.is_item or self.is_momentary else self.progress(facts, objective.name, seen)
        return objective.model_copy(update={"count": objective.count + done})

    def is_endless(self, objective: Objective) -> bool:
        """Whether it is never met, and goes on until it is called off."""
        return False

    def prerequisites(self, facts: GameFacts, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        """The prerequisites, and the goal filled in for this kind. `goal.count` is how much is left to do."""
        return Prerequisites([], goal)

    def place(self, state: State) -> Dimension | None:
        """The other dimension to which the agent must return for it, as to its owner or its home."""
        return state.owner_in if self.needs_owner else None

    def unbroken_seconds(self, goal: Goal) -> float:
        """Roughly how long the goal's one action takes, if that can be minutes."""
        return 0

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        """The rule planner's actions. Those in `search` bring the goal's source into sight."""
        count = 1 if self.one_at_a_time else query.goal.count
        return [*search, Action(name=self.action, args={"object": query.goal.object, "count": count})]

    def dead_end(self, query: Query) -> str | None:
        """Why the rule planner tries no more, as a sentence for the user, if the last failure leaves no hope."""
        return None


def for_its_player(objective: Objective, goal: Goal) -> Goal:
    """The goal with the player whom the objective is for, in words too, as a model reads only those."""
    if not objective.player:
        return goal
    return goal.model_copy(
        update={"player": objective.player, "info": f"{goal.info} It is for {objective.player}.".strip()}
    )


def last_failure(query: Query, *phrases: str) -> str | None:
    """The message that the last plan failed with, as a sentence, if it has one of these phrases in it."""
    last = query.history[-1].feedback[-1] if query.history else None
    if not last or last.ok or not any(phrase in last.message for phrase in phrases):
        return None
    is_name = any(last.message.partition(" ")[2].startswith(phrase) for phrase in phrases)
    sentence = last.message if is_name else last.message[0].upper() + last.message[1:]
    return sentence if sentence.endswith("?") else f"{sentence}."


def pickaxe_to_tunnel(facts: GameFacts, state: State) -> list[Objective]:
    """Ask for one more stone pickaxe, unless one that is held will tunnel."""
    another = Objective(name="stone_pickaxe", count=state.inventory.get("stone_pickaxe", 0) + 1)
    return [] if digging.tunnelling_uses(facts, state.uses) else [another]


def count_held(facts: GameFacts, name: str, held: Mapping[str, int]) -> int:
    return sum(held.get(item, 0) for item in facts.members(name))
