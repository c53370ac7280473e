"""Loads the game facts, and regenerates them from the npm package minecraft-data."""

import hashlib
import json
import re
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from gitm import __version__, paths
from gitm.game.facts import GameFacts
from gitm.game.facts_builder.build import DATA_FILES, build_facts
from gitm.game.facts_builder.eras import in_todays_names, tables_for
from gitm.records.errors import InfrastructureError, InputError

GAME_VERSION = "1.21.4"
OLDEST_VERSION = "1.12.2"
PACKAGE = "minecraft-data@3.119.0"
LEGACY_IDS = "pc/common/legacy"
CREDIT = f"Derived from {PACKAGE} (PrismarineJS contributors, MIT) and gitm's own tables."


def load_facts(version: str = GAME_VERSION) -> GameFacts:
    """The facts that were built from today's tables, or else the shipped ones, or else newly built ones."""
    if not re.fullmatch(r"\d{1,2}(\.\d{1,2}){1,2}", version):
        raise InputError(f"{version[:40]!r} is no game version. Write it as in 1.20.4.")
    known = (_built_folder() / f"{version}.json", paths.shipped("knowledge_base", "facts", f"{version}.json"))
    path = next((path for path in known if path.exists()), None) or rebuild_facts(version)
    return GameFacts.model_validate_json(path.read_bytes())


def rebuild_facts(version: str = GAME_VERSION, folder: Path | None = None) -> Path:
    data, today, legacy = _download(version)
    tables = tables_for(version, _merged_tables())
    facts = build_facts(version, CREDIT, in_todays_names(data, today, legacy, tables), tables)
    path = (folder or _built_folder()) / f"{version}.json"
    paths.write_whole(path, _one_record_a_line(facts).encode())
    return path


def _tables() -> list[Path]:
    """The files of `tables`, and after them those of its folders, which add the other dimensions."""
    folder = paths.shipped("knowledge_base", "tables")
    return [*sorted(folder.glob("*.toml")), *sorted(folder.glob("*/*.toml"))]


def _merged_tables() -> dict[str, Any]:
    """Read the tables. A later file adds its rows to an earlier one's table or list of the same name."""
    tables: dict[str, Any] = {}
    for path in _tables():
        for key, value in tomllib.loads(path.read_text("utf-8")).items():
            if key in tables:
                tables[key] = tables[key] | value if isinstance(value, dict) else tables[key] + value
            else:
                tables[key] = value
    return tables


def _built_folder() -> Path:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in _tables())).hexdigest()[:12]
    return paths.home("cache", f"facts-{__version__}-{digest}")


def _download(version: str) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
    """Download minecraft-data's files for that version and for today's, and its table of numeric ids."""
    npm = shutil.which("npm")
    if npm is None:
        raise InfrastructureError("Rebuilding the game facts needs npm. Install Node.js, or keep the shipped facts.")
    with tempfile.TemporaryDirectory() as folder:
        packed = subprocess.run([npm, "pack", PACKAGE], cwd=folder, capture_output=True, text=True, check=False)
        if packed.returncode:
            raise InfrastructureError(f"npm could not fetch {PACKAGE}; check the network.\n{packed.stderr.strip()}")
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:

            def find(name: str) -> tarfile.TarInfo:
                return archive.getmember(f"package/minecraft-data/data/{name}.json")

            def read(name: str) -> Any:
                member = archive.extractfile(find(name))
                assert member is not None
                return json.load(member)

            folders = read("dataPaths")["pc"]
            releases = [name for name in folders if re.fullmatch(r"[\d.]+", name)]
            if version not in (supported := releases[releases.index(OLDEST_VERSION) :]):
                raise InputError(
                    f"There are no facts for version {version[:40]}. There are for {', '.join(supported)}."
                )
            wanted = [{name: f"{folders[v][name]}/{name}" for name in DATA_FILES} for v in (version, GAME_VERSION)]
            members = {LEGACY_IDS, *(member for names in wanted for member in names.values())}
            # In the archive's order, since each step back would decompress it from the start.
            files = {name: read(name) for name in sorted(members, key=lambda name: find(name).offset)}
    data, today = ({name: files[member] for name, member in names.items()} for names in wanted)
    return data, today, files[LEGACY_IDS]


def _one_record_a_line(facts: GameFacts) -> str:
    """JSON in which a change to one item is a change to one line."""
    sections = []
    for key, value in ({"format": facts.format} | facts.model_dump(exclude_defaults=True)).items():
        if isinstance(value, dict):
            text = "{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in value.items()) + "\n}"
        elif isinstance(value, tuple):
            text = "[\n" + ",\n".join(json.dumps(row) for row in value) + "\n]"
        else:
            text = json.dumps(value)
        sections.append(f'"{key}": {text}')
    return "{\n" + ",\n".join(sections) + "\n}\n"
