"""From a file's entries to tasks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from gitm.game import names
from gitm.game.facts import GameFacts
from gitm.objectives.scoring import are_met
from gitm.records.plans import Objective, State
from gitm.records.teams import Flaw, Team
from gitm.tasks.arena import Arena
from gitm.tasks.documents import UserFile, has_key
from gitm.tasks.formats.format import TaskFormat
from gitm.tasks.formats.minecollab import forms
from gitm.tasks.formats.minecollab.cooking_field import CookingField
from gitm.tasks.formats.minecollab.feasibility import HIDDEN, FeasibilityChecker
from gitm.tasks.formats.minecollab.forms import ALL, HELLS_KITCHEN, LONGEST_ID, WIDEST, MineCollabEntry
from gitm.tasks.formats.minecollab.levels import cells_of, span
from gitm.tasks.formats.minecollab.name_resolver import NameResolver
from gitm.tasks.formats.minecollab.published import fixed_causes
from gitm.tasks.formats.minecollab.roles import roles_of, without_recipes
from gitm.tasks.task import LONGEST_TEXT, MET_AT_START, Task

MOST_TASKS = 5000
SETTINGS: dict[str, str] = {"cooking": "field", HELLS_KITCHEN: "field", "construction": "flat"}


class MineCollab(TaskFormat):
    """Reads a file that maps ids to the tasks of teams."""

    marker, may_be_large, arenas = "maps ids to a `goal`", True, (Arena, CookingField)

    def __init__(self, facts: GameFacts) -> None:
        self._checker = FeasibilityChecker(facts)

    @staticmethod
    def recognises(document: UserFile) -> bool:
        entries = document.content.values() if isinstance(document.content, dict) else ()
        telling = ("goal", "agent_count", "target", "blueprint", "conversation")
        return any(has_key(entry, *telling) and not has_key(entry, "prompt", "__cls__") for entry in entries)

    def read(self, document: UserFile) -> Iterator[Task]:
        if len(document.content) > MOST_TASKS:
            raise document.fault("the top level", f"it holds more than {MOST_TASKS:,} tasks; split the file")
        fixed = fixed_causes(document)
        for number, (key, given) in enumerate(document.content.items(), 1):
            if not ((id_ := str(key).strip()) and id_.isprintable() and len(id_) <= LONGEST_ID):
                raise document.fault(ascii(id_[:80]), f"an id has 1 to {LONGEST_ID} printable characters; rename it")
            if kind := forms.unknown_type(given):
                reason = f"Its type is {kind!r}, and gitm plays {', '.join(get_args(forms.KnownType))}."
                yield Task(id=id_, wants=(), track="minecollab", scenario="unknown", unsupported=reason)
                continue
            entry = document.read(MineCollabEntry, given, id_)
            if not entry.agent_count + entry.human_count:
                raise document.fault(f"{id_}.agent_count", "it must be at least 1")
            if not (any(entry.goal.values()) or entry.target or entry.blueprint):
                raise document.fault(f"{id_}.goal", "it is missing; add it, a target or a blueprint")
            if entry.blueprint and span(entry.blueprint.levels) > WIDEST:
                raise document.fault(f"{id_}.blueprint.levels", f"keep their coordinates within {WIDEST} of each other")
            task = _task(self._checker, id_, entry)
            yield task if fixed is None else _with_cause(task, fixed.get(number))


def _with_cause(task: Task, cause: str | None) -> Task:
    """Give a published task the flaw that the data names, or none. The Decomposer only supplies the detail."""
    assert task.team
    if task.flaw and task.flaw.cause == cause:
        return task
    flaw = Flaw(cause=cause, detail="See benchmarks/minecollab.toml.", for_rules=cause == HIDDEN) if cause else None
    return task.model_copy(update={"team": task.team.model_copy(update={"flaw": flaw})})


def _task(checker: FeasibilityChecker, id_: str, entry: MineCollabEntry) -> Task:
    facts, scenario = checker.facts, _scenario(id_, entry)
    resolver, warnings = NameResolver(facts), list[str]()
    targets = [] if scenario in ("construction", "debug") else list(_targets(facts, entry, resolver, warnings))
    levels = entry.blueprint.levels if entry.blueprint and scenario == "construction" else []
    team = Team(
        roles=tuple(roles_of(facts, entry, resolver, targets if scenario == HELLS_KITCHEN else (), warnings)),
        opening=entry.conversation,
        setting=SETTINGS.get(scenario, "wild"),
        blueprint=cells_of(levels, resolver, warnings),
        restrict_to_inventory=entry.restrict_to_inventory,
    )
    objectives, flaw = _summed(targets), _miswritten(entry, resolver, len(targets) * (scenario == HELLS_KITCHEN))
    if team.setting == "field" and not entry.initial_inventory and (chest := checker.chest_contents(objectives, team)):
        warnings.append(f"The task hands out nothing, so a chest on the field holds {names.counts(chest)}.")
        team = team.model_copy(update={"chest": chest})
    warnings += [f"{old} is read as {new}." for old, new in resolver.changed.items()]
    is_scored = bool(targets or levels)
    unsupported = (
        "It needs people." if entry.human_count else MET_AT_START if _is_met(facts, objectives, team) else None
    )
    flaw = None if entry.human_count else flaw or (None if unsupported else checker.flaw(objectives, team))
    goals = dict.fromkeys(without_recipes(entry, goal, entry.recipes) for goal in entry.goal.values())
    text = " ".join(" / ".join(goals).split())[:LONGEST_TEXT] if len(goals) == 1 or not objectives else ""
    return Task(
        id=id_,
        wants=objectives if is_scored else (Objective(name=text or id_, deed="free"),),
        text=text,
        track="minecollab",
        scenario=scenario,
        unsupported=None if flaw else unsupported,
        team=team.model_copy(update={"flaw": flaw, "warnings": tuple(warnings)}),
        biome="forest" if scenario == "crafting" else None,
        time_limit=entry.timeout,
    )


def _scenario(id_: str, entry: MineCollabEntry) -> str:
    """Return the task's kind, from its type or, without one, from its other fields."""
    if entry.type in (None, "cooking") and id_.lower().endswith(HELLS_KITCHEN):
        return HELLS_KITCHEN
    if entry.type:
        return "crafting" if entry.type == "techtree" else entry.type
    return (
        "construction" if entry.blueprint else "cooking" if entry.recipes else "crafting" if entry.target else "debug"
    )


def _targets(
    facts: GameFacts, entry: MineCollabEntry, resolver: NameResolver, warnings: list[str]
) -> Iterator[Objective | None]:
    """Yield the task's targets, with None for an unknown name."""
    counts = entry.target if isinstance(entry.target, dict) else entry.number_of_target
    ids = {text: names.exactly(facts, text, facts.items) or text for text in (*entry.target, *counts)}
    by_id, meant = {ids[text]: count for text, count in counts.items()}, {ids[text] for text in entry.target}
    if spare := [text for text in counts if text != ALL and ids[text] not in meant]:
        warnings.append(f"number_of_target counts what is no target: {', '.join(spare)}.")
    for text in entry.target:
        count = counts.get(text) or by_id.get(ids[text]) or counts.get(ALL, 1)
        yield Objective(name=name, count=count) if (name := resolver.item(text)) else None


def _summed(targets: Sequence[Objective | None]) -> tuple[Objective, ...]:
    total = Counter[str]()
    for objective in filter(None, targets):
        total[objective.name] += objective.count
    return tuple(Objective(name=name, count=count) for name, count in sorted(total.items()))


def _miswritten(entry: MineCollabEntry, resolver: NameResolver, dishes: int) -> Flaw | None:
    """Return the flaw of a task that contradicts itself or names something unknown."""
    agents = entry.agent_count
    if spare := {
        key: held for key, held in entry.initial_inventory.items() if key != ALL and int(key) >= agents and held
    }:
        lost = "; ".join(f"agent {key} would hold {names.counts(held)}" for key, held in spare.items())
        return Flaw(cause="more inventories than agents", detail=f"agent_count is {agents}, and {lost}.")
    if resolver.unknown:
        return Flaw(cause="unknown name", detail=f"No one item or block is called {', '.join(resolver.unknown)}.")
    if dishes > agents:
        return Flaw(cause="more dishes than agents", detail=f"agent_count is {agents}, for {dishes} dishes.")
    return None


def _is_met(facts: GameFacts, objectives: Sequence[Objective], team: Team) -> bool:
    if cooks := [role for role in team.roles if role.wants]:
        return all(are_met(facts, role.wants, State(inventory=role.inventory)) for role in cooks)
    return any(are_met(facts, objectives, State(inventory=role.inventory)) for role in team.roles)
