"""Readers of blueprint files. To add a format, write its reader in a file here and list it in `READERS`."""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path

from gitm import paths
from gitm.interface.building.files import litematic, mindcraft, sponge, structure
from gitm.interface.building.files.cells import LARGEST_FILE, Cells, FormatError
from gitm.records.errors import InputError
from gitm.records.wording import printable

READERS: dict[str, tuple[str, Callable[[bytes], Cells]]] = {
    ".schem": ("Sponge schematic", sponge.read),
    ".litematic": ("Litematica schematic", litematic.read),
    ".nbt": ("structure file", structure.read),
    ".json": ("Mindcraft blueprint", mindcraft.read),
}
UNSUPPORTED = (".schematic", ".mcstructure")
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, struct.error, zlib.error)


def read_bytes(path: Path) -> bytes:
    """Return the content of a blueprint file, or raise InputError."""
    if path.suffix.lower() not in READERS:
        raise InputError(
            f"gitm cannot read {path}. It reads {', '.join(READERS)} files; WorldEdit and Amulet convert others to"
            " .schem."
        )
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. {paths.advice(error)}") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE:,} bytes. Split the building into parts.")
    return content


def read_cells(path: Path, content: bytes) -> Cells:
    """Parse a file's content by its suffix, or raise InputError."""
    what, read = READERS[path.suffix.lower()]
    try:
        return read(content)
    except FormatError as error:
        fault = str(error)
    except RecursionError:
        fault = "it is nested too deeply"
    except KeyError as error:
        fault = f"it has no {error}" if isinstance(error.args[0], str) else "it is damaged, or of another format"
    except _MALFORMED:
        fault = "it is damaged, or of another format"
    raise InputError(f"{path} cannot be read as a {what}: {printable(fault[:300])}.")
