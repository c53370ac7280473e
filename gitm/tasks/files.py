"""Finds the task files in a folder, and opens them."""

import itertools
from collections.abc import Callable, Iterable
from pathlib import Path

from gitm.records.errors import InputError
from gitm.tasks.documents import UserFile, read_large_document

SUFFIXES = (".yaml", ".yml", ".json")
SCHEMATICS = (".schem", ".schematic", ".litematic", ".nbt", ".mcstructure")
MOST_FILES = 5000
LARGEST_FOLDER = 20_000_000  # bytes


def task_files(folder: Path, pattern: str) -> list[Path]:
    """List the YAML and JSON files that match a glob, less hidden files and an evaluation's results."""
    paths: Iterable[Path] = (path for path in folder.glob(pattern) if path.suffix.lower() in SUFFIXES)
    paths = (path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts))
    paths = (path for path in paths if path.is_file() and not any(map(_holds_results, path.parents[:2])))
    files = list(itertools.islice(paths, MOST_FILES + 1))
    if len(files) > MOST_FILES or sum(file.stat().st_size for file in files) > LARGEST_FOLDER:
        raise InputError(f"{folder} holds more than {MOST_FILES:,} task files or {LARGEST_FOLDER:,} bytes. Split it.")
    return sorted(files)


def read_task_file(path: Path, may_be_large: Callable[[UserFile], bool] = lambda document: False) -> UserFile:
    """Parse a task file, refusing a schematic or an empty file."""
    if path.suffix.lower() in SCHEMATICS:
        raise InputError(f'{path} is a schematic, and no file of tasks. To have it built: gitm solve "build FILE"')
    if (document := read_large_document(path, may_be_large)).content is None:
        raise InputError(f"{path} is empty. Write a task into it, or move the file.")
    return document


def _holds_results(folder: Path) -> bool:
    return (folder / "run.json").is_file() and (folder / "result.json").is_file()
