"""Reads one layer of a task's settings: the defaults, a template, or the task's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gitm.game.dimensions.feats import FEATS
from gitm.game.rows import SILK_TOUCH
from gitm.objectives.grammar import FreeRequestError
from gitm.records.errors import InputError
from gitm.tasks.documents import UserFile
from gitm.tasks.formats.native.forms import MobForm, SetbackForm, TaskForm
from gitm.tasks.formats.native.objectives import read_constraint, read_entries, read_goal
from gitm.tasks.formats.native.rules import read_rules
from gitm.tasks.task import MobSpawn, Setback
from gitm.tasks.vocabulary import Vocabulary
from gitm.world.commands import CommandError, read_command

# The keys that need no more than their form's check, with their fields of `Task`.
PLAIN = {
    "instruction": "text",
    "ordered": "is_ordered",
    "open_ended": "is_open_ended",
    "benchmark": "track",
    "paper_success": "paper",
    **{key: key for key in ("one_life", "seed", "dimension", "difficulty", "time_limit", "max_calls")},
    **{key: key for key in ("scenario", "unsupported")},
}
GOAL_TEXT = "goal_text"  # no field of `Task`: the words of its goal, which an instruction replaces


@dataclass(frozen=True, eq=False)
class Layer:
    """The fields of a `Task` that one table of a file sets, and the names of those that it extends."""

    fields: dict[str, Any]
    extends: Sequence[str]


class LayerReader:
    """Checks the tables of one file against the game's facts."""

    def __init__(self, document: UserFile, vocabulary: Vocabulary) -> None:
        self._document, self._vocabulary, self._facts = document, vocabulary, vocabulary.facts

    def read(self, table: object, field: str) -> Layer:
        form = self._document.read(TaskForm, table, field)
        given = form.model_fields_set
        if {"goal", "objectives"} <= given:
            raise self._document.fault(field, "it has both goal and objectives; keep one")
        fields = {name: getattr(form, key) for key, name in PLAIN.items() if key in given}
        for key in sorted(given - {*PLAIN, "extends"}):
            fields |= getattr(self, f"_{key}")(getattr(form, key), f"{field}.{key}")
        return Layer(fields, form.extends)

    def _goal(self, text: str, field: str) -> dict[str, object]:
        with self._document.at(field):
            try:
                return {"wants": read_goal(self._facts, text), GOAL_TEXT: text}
            except FreeRequestError as error:
                raise InputError(f"{error} Words that only a judge can score go under `instruction`.") from None

    def _objectives(self, entries: Sequence[object], field: str) -> dict[str, object]:
        return {"wants": read_entries(self._document, self._vocabulary, entries, field), GOAL_TEXT: ""}

    def _constraints(self, entries: Sequence[object], field: str) -> dict[str, object]:
        return {"checks": [read_constraint(self._document, self._vocabulary, *one) for one in _placed(entries, field)]}

    def _world(self, name: str, field: str) -> dict[str, object]:
        return {"is_flat": name == "flat"}

    def _biome(self, name: str, field: str) -> dict[str, object]:
        with self._document.at(field):
            return {"biome": self._vocabulary.among(name, self._facts.biomes, "biome")}

    def _milestones(self, names: Sequence[str], field: str) -> dict[str, object]:
        with self._document.at(field):
            known, what = {*self._facts.items, *FEATS}, f"item, nor one of {', '.join(FEATS)}"
            items = (self._vocabulary.among(name, known, what) for name in names)
            return {"milestones": tuple(dict.fromkeys(items))}

    def _inventory(self, counts: dict[str, int], field: str) -> dict[str, object]:
        held = Counter[str]()
        with self._document.at(field):
            for name, count in counts.items():
                if (item := self._vocabulary.among(name, self._facts.items, "single item")) == SILK_TOUCH:
                    raise InputError(f"{item} is no item to start with. Leave it out.")
                held[item] += count
        return {"inventory": dict(held)}

    def _commands(self, texts: Sequence[str], field: str) -> dict[str, Any]:
        for text, place in _placed(texts, field):
            try:
                read_command(self._facts, text)
            except CommandError as error:
                raise self._document.fault(place, str(error)) from None
        return {"commands": list(texts)}

    def _mobs(self, entries: Sequence[object], field: str) -> dict[str, object]:
        spawns = []
        for entry, place in _placed(entries, field):
            form = self._document.read(MobForm, {"name": entry} if isinstance(entry, str) else entry, place)
            with self._document.at(place):
                mob = self._vocabulary.among(form.name, self._facts.mobs, "mob")
                if not self._facts.mobs[mob].can_be_summoned:
                    raise InputError(f"{mob} comes only with its fight, and cannot be summoned. Leave it out.")
            box = {"low": tuple(map(min, *form.between)), "high": tuple(map(max, *form.between))}
            spawns += [MobSpawn.model_validate(box | {"mob": mob})] * form.count
        return {"company": spawns}

    def _rules(self, form: Any, field: str) -> dict[str, object]:
        return {"rules": read_rules(self._document, self._vocabulary, form, field)}

    def _setbacks(self, forms: Sequence[SetbackForm], field: str) -> dict[str, object]:
        return {"setbacks": [self._setback(*one) for one in _placed(forms, field)]}

    def _setback(self, form: SetbackForm, field: str) -> Setback:
        document, vocabulary = self._document, self._vocabulary
        when = read_entries(document, vocabulary, form.when, f"{field}.when")
        if not all(leaf.is_item for one in when for leaf in one.leaves):
            raise document.fault(f"{field}.when", "it takes only items to hold, as in { stick = 1 }")
        if not (form.lose or form.commands or form.new_goal):
            raise document.fault(field, "it does nothing; add lose, commands or new_goal")
        with document.at(f"{field}.lose"):
            loses = tuple(map(vocabulary.item, form.lose))
        return Setback(
            what=form.description,
            once_held=when,
            loses=loses,
            commands=self._commands(form.commands, f"{field}.commands")["commands"],
            new_goal=read_entries(document, vocabulary, form.new_goal or (), f"{field}.new_goal"),
        )


def _placed(entries: Sequence[Any], field: str) -> Iterator[tuple[Any, str]]:
    """Pair each entry of a list with its place in the file."""
    return ((entry, f"{field}[{number}]") for number, entry in enumerate(entries))
