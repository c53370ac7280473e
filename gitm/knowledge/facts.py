"""Loads the game facts, and regenerates them from the npm package minecraft-data."""

import hashlib
import json
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from gitm import __version__, paths
from gitm.game.build import DATA_FILES, build_facts
from gitm.game.facts import GameFacts
from gitm.records.errors import InfrastructureError

GAME_VERSION = "1.21.4"
PACKAGE = "minecraft-data@3.119.0"
CREDIT = f"Derived from {PACKAGE} (PrismarineJS contributors, MIT) and gitm's own tables."


def load_facts() -> GameFacts:
    """The facts that `gitm kb build` made from today's tables, or else the shipped ones."""
    built = _built_folder() / f"{GAME_VERSION}.json"
    path = built if built.exists() else paths.shipped("knowledge_base", "facts", built.name)
    return GameFacts.model_validate_json(path.read_bytes())


def rebuild_facts(folder: Path | None = None) -> Path:
    tables = {key: value for path in _tables() for key, value in tomllib.loads(path.read_text("utf-8")).items()}
    facts = build_facts(GAME_VERSION, CREDIT, _download(GAME_VERSION), tables)
    path = (folder or _built_folder()) / f"{GAME_VERSION}.json"
    paths.write_whole(path, _one_record_a_line(facts).encode())
    return path


def _tables() -> list[Path]:
    return sorted(paths.shipped("knowledge_base", "tables").glob("*.toml"))


def _built_folder() -> Path:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in _tables())).hexdigest()[:12]
    return paths.home("cache", f"facts-{__version__}-{digest}")


def _download(version: str) -> dict[str, Any]:
    npm = shutil.which("npm")
    if npm is None:
        raise InfrastructureError("Rebuilding the game facts needs npm. Install Node.js, or keep the shipped facts.")
    with tempfile.TemporaryDirectory() as folder:
        packed = subprocess.run([npm, "pack", PACKAGE], cwd=folder, capture_output=True, text=True, check=False)
        if packed.returncode:
            raise InfrastructureError(f"npm could not fetch {PACKAGE}; check the network.\n{packed.stderr.strip()}")
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:

            def read(name: str) -> Any:
                member = archive.extractfile(f"package/minecraft-data/data/{name}.json")
                assert member is not None
                return json.load(member)

            folders = read("dataPaths")["pc"][version]
            return {name: read(f"{folders[name]}/{name}") for name in DATA_FILES}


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
