"""The list of materials that `gitm plan` gives for a blueprint file."""

from contextlib import suppress
from pathlib import Path

from gitm import paths
from gitm.decomposer.objectives import goal_tree
from gitm.game.palette import Position
from gitm.interface.building import files
from gitm.interface.building.files.mindcraft import is_blueprint
from gitm.interface.building.library import file_to_build, read_schematic
from gitm.interface.building.schematic import total
from gitm.objectives.kinds.kind import count_held
from gitm.records.errors import InputError
from gitm.records.plans import Objective, Record, State
from gitm.runtime.resources import Resources


class MaterialList(Record):
    """What a blueprint takes, and what of that the agent cannot get or place."""

    blueprint: str
    size: Position  # along x, y and z
    blocks: int
    materials: dict[str, int]
    unobtainable: dict[str, int]  # those of the materials that have to be given to it
    unplaceable: dict[str, int]  # blocks
    feasible: bool
    reason: str | None  # why none of it is built, if so


def blueprint_file(text: str) -> Path | None:
    """Return the blueprint file that `gitm plan` was given, if any. Other JSON is a file of tasks."""
    if built := file_to_build(text):
        return built
    if (path := paths.expanded(text.strip())).suffix.lower() != ".json":
        return path if path.suffix.lower() in (*files.READERS, *files.UNSUPPORTED) else None
    with suppress(InputError):
        return path if is_blueprint(files.read_bytes(path)) else None
    return None


def list_materials(resources: Resources, path: Path, state: State, *, gather: bool = True) -> MaterialList:
    """Count a file's materials, and ask the rule Decomposer for a route to one more of each than is held."""
    facts = resources.facts
    schematic = read_schematic(facts, path)
    materials, unobtainable = dict(total(schematic.materials()).most_common()), {}
    for item, count in materials.items():
        held = count_held(facts, item, state.inventory)
        more = [Objective(name=item, count=held + 1 if gather else count)]
        if held < count and not goal_tree(facts, resources.decomposer, more, state, gather=gather).feasible:
            unobtainable[item] = count - held
    return MaterialList(
        blueprint=path.name,
        size=schematic.size,
        blocks=len(schematic.pieces) + schematic.left_out.total(),
        materials=materials,
        unobtainable=unobtainable,
        unplaceable=dict(schematic.left_out.most_common()),
        feasible=not (unobtainable or schematic.left_out or schematic.why_too_large()),
        reason=schematic.why_too_large(),
    )
