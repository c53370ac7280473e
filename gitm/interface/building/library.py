"""Finds blueprints by name: gitm's own, those in the user's folder, and files that were given by their path."""

import hashlib
import re
import unicodedata
from pathlib import Path

from gitm import paths
from gitm.game.facts import GameFacts
from gitm.interface.building import files
from gitm.interface.building.schematic import Schematic
from gitm.records.errors import InputError
from gitm.records.wording import first_few

FOLDER = "blueprints"
_SUFFIXES = "|".join(map(re.escape, (*files.READERS, *files.UNSUPPORTED)))
_BUILD_FILE = re.compile(rf"""\s*(?:build|construct)\s+["']?(.+(?:{_SUFFIXES}))["']?\s*""", re.IGNORECASE)


def blueprint_names() -> list[str]:
    """List gitm's own blueprints and the user's."""
    return sorted(_files(paths.shipped("knowledge_base", FOLDER), paths.home(FOLDER)))


def blueprint_files() -> dict[str, Path]:
    """Return the file of every name that can be built. A user's blueprint takes the place of gitm's own."""
    return _files(paths.shipped("knowledge_base", FOLDER), paths.home(FOLDER), paths.home("cache", FOLDER))


def load_schematic(facts: GameFacts, name: str) -> Schematic:
    """Read the blueprint of that name, or raise InputError."""
    if (path := blueprint_files().get(name)) is None:
        raise InputError(f"There is no blueprint {name[:60]!r}. There are: {first_few(blueprint_names(), 12)}.")
    return read_schematic(facts, path)


def read_schematic(facts: GameFacts, path: Path) -> Schematic:
    """Read a blueprint file, or raise InputError."""
    return _parse(facts, _name_of(path), path, files.read_bytes(path))


def file_to_build(text: str) -> Path | None:
    """Return the path in a goal such as "build ~/tower.schem"."""
    return paths.expanded(match[1]) if (match := _BUILD_FILE.fullmatch(text)) else None


def with_files(facts: GameFacts, text: str) -> str:
    """Turn "build FILE" into "build NAME", and return any other goal as it is.

    This opens any path, so it is only for text typed on this machine, and never for chat.
    """
    return f"build {import_file(facts, path)}" if (path := file_to_build(text)) else text


def import_file(facts: GameFacts, path: Path) -> str:
    """Check a file, copy it into the cache, and return its name, which changes whenever its content does."""
    content = files.read_bytes(path)
    stem = re.sub(r"[^a-z]", "", _name_of(path))[:30] or "blueprint"
    name = f"{stem}_{hashlib.sha256(content).hexdigest()[:8]}"
    _parse(facts, name, path, content)
    paths.write_whole(paths.home("cache", FOLDER, name + path.suffix.lower()), content)
    return name


def _parse(facts: GameFacts, name: str, path: Path, content: bytes) -> Schematic:
    schematic = Schematic(facts, name, files.read_cells(path, content))
    if not (schematic.pieces or schematic.left_out):
        raise InputError(f"{path} holds no blocks.")
    return schematic


def _files(*folders: Path) -> dict[str, Path]:
    found = (path for folder in folders for path in sorted(folder.glob("[!.]*")))
    return {name: path for path in found if path.suffix.lower() in files.READERS and (name := _name_of(path))}


def _name_of(path: Path) -> str:
    """Return a file's name as the parser spells it: `my_tower` for `My Tower.schem`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", path.stem).lower()))
